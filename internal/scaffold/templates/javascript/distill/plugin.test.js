import assert from "node:assert/strict";
import { test } from "node:test";

import { Page } from "./kit/index.js";
import { view } from "./plugin.js";

test("it shows controls and headings", () => {
  const nodes = [
    { ref: "@e1", parent: -1, role: "document" },
    { ref: "@e2", role: "heading", name: "Welcome" },
    { ref: "@e3", role: "text", name: "Some prose." },
    { ref: "@e4", role: "button", name: "Sign up", states: ["interactive"] },
  ];
  assert.equal(view({ page: Page.of({ nodes }) }).text, '@e2 heading "Welcome"\n@e4 button "Sign up"');
});
