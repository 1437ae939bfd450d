import { Effect, State } from "./kit";
import { addNode, expectEqual, newPage } from "./kit/testing";
import { verify } from "./plugin";

export function testListsChanges(): void {
  const before = newPage("Form");
  addNode(before, "checkbox", "Terms");
  const page = newPage("Form");
  addNode(page, "checkbox", "Terms", State.Checked);
  addNode(page, "status", "Saved");

  expectEqual(verify({ before, page }), { effect: Effect.Changed, changes: ['~ @e2 checkbox "Terms"', '+ @e3 status "Saved"'] });
}

export function testFocusAloneIsNoEffect(): void {
  const before = newPage("Form");
  addNode(before, "button", "Save");
  const page = newPage("Form");
  addNode(page, "button", "Save", State.Focused);

  expectEqual(verify({ before, page }).effect, Effect.NoEffect);
}
