import assert from "node:assert/strict";
import { test } from "node:test";

import { Page } from "./kit/index.js";
import { nextAction } from "./plugin.js";

test("it clicks the link that the goal names", () => {
  const nodes = [
    { ref: "@e1", parent: -1, role: "document" },
    { ref: "@e2", role: "link", name: "Home" },
    { ref: "@e3", role: "link", name: "Prices" },
  ];
  assert.deepEqual(nextAction({ page: Page.of({ nodes }), goal: "Open the prices" }), { calls: [{ name: "click", arguments: { ref: "@e3" } }] });
});
