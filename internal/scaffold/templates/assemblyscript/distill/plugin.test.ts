import { State, tokens } from "./kit";
import { addNode, expectEqual, newPage } from "./kit/testing";
import { distill } from "./plugin";

export function testListsWhatAPersonSees(): void {
  const page = newPage("Club");
  addNode(page, "heading", "Join us");
  addNode(page, "button", "Sign up", State.Interactive);
  addNode(page, "text", "Hidden", State.Unseen);

  expectEqual(distill({ page }).text, '@e2 heading "Join us"\n@e3 button "Sign up"');
}

export function testKeepsToTheBudget(): void {
  const page = newPage("Shop");
  for (let i = 0; i < 100; i++) addNode(page, "link", `Product ${i}`, State.Interactive);

  const text = distill({ page, budget: 60 }).text;
  assert(tokens(text) <= 60, "the view is over the budget");
  assert(text.startsWith("@e2 link") && text.endsWith("more elements]"), text);
}
