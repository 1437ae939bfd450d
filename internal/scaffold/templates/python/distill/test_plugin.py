import unittest

from kit import DistillRequest, Node, Page
from plugin import view


class ViewTest(unittest.TestCase):
    def test_shows_controls_and_headings(self):
        nodes = [
            Node(ref="@e1", parent=-1, role="document"),
            Node(ref="@e2", role="heading", name="Welcome"),
            Node(ref="@e3", role="text", name="Some prose."),
            Node(ref="@e4", role="button", name="Sign up", states={"interactive"}),
        ]
        reply = view(DistillRequest(page=Page(nodes=nodes)))
        self.assertEqual(reply.text, '@e2 heading "Welcome"\n@e4 button "Sign up"')
