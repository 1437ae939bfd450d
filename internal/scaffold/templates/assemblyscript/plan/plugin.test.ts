import { State, Step, askPage } from "./kit";
import { addNode, expectEqual, newPage } from "./kit/testing";
import { plan } from "./plugin";

export function testFollowsTheTrail(): void {
  const goal = "Products > kettles";
  const click: Step = { call: { name: "click" } };
  const page = newPage("Shop");
  addNode(page, "link", "Products", State.Interactive);
  addNode(page, "link", "Kettles", State.Interactive);

  expectEqual(plan({ goal }).ask, askPage());
  expectEqual(plan({ goal, page, history: [click] }).calls[0].arguments.toString(), '{"ref":"@e3"}');
  expectEqual(plan({ goal, title: "Kettles", history: [click, click] }).done!.answer, "Kettles");
}

export function testGivesUpOnAMissingControl(): void {
  expectEqual(plan({ goal: "Cart", page: newPage("Shop") }).giveUp, 'the page has no control named "Cart"');
}
