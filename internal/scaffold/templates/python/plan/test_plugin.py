import unittest

from kit import Node, Page, PlanRequest, ToolCall
from plugin import next_action


class PlanTest(unittest.TestCase):
    def test_clicks_the_link_that_the_goal_names(self):
        nodes = [
            Node(ref="@e1", parent=-1, role="document"),
            Node(ref="@e2", role="link", name="Home"),
            Node(ref="@e3", role="link", name="Prices"),
        ]
        reply = next_action(PlanRequest(page=Page(nodes=nodes), goal="Open the prices"))
        self.assertEqual(reply.calls, [ToolCall(name="click", arguments={"ref": "@e3"})])
