import unittest

from kit import Node, Page, VerifyRequest
from plugin import effect


def page(value):
    return Page(nodes=[Node(ref="@e1", parent=-1, role="document"), Node(ref="@e2", role="textbox", value=value)])


class VerifyTest(unittest.TestCase):
    def test_sees_a_new_value(self):
        for value, want in [("", "no_effect"), ("Ida", "changed")]:
            self.assertEqual(effect(VerifyRequest(before=page(""), page=page(value))).effect, want)
