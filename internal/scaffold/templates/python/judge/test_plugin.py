import unittest

from kit import JudgeRequest, Node, Page
from plugin import verdict


class JudgeTest(unittest.TestCase):
    def test_an_error_on_the_page_is_not_success(self):
        for text, want in [("Table held", "complete"), ("Something went wrong.", "incomplete")]:
            page = Page(nodes=[Node(ref="@e1", parent=-1, role="document"), Node(ref="@e2", role="text", name=text)])
            self.assertEqual(verdict(JudgeRequest(page=page)).verdict, want)
