import assert from "node:assert/strict";
import { test } from "node:test";

import { Page } from "./kit/index.js";
import { verdict } from "./plugin.js";

test("an error on the page is not success", () => {
  for (const [name, want] of [["Table held", "complete"], ["Something went wrong.", "incomplete"]]) {
    const page = Page.of({ nodes: [{ ref: "@e1", parent: -1, role: "document" }, { ref: "@e2", role: "text", name }] });
    assert.equal(verdict({ page }).verdict, want);
  }
});
