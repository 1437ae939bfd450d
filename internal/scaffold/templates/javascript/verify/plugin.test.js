import assert from "node:assert/strict";
import { test } from "node:test";

import { Page } from "./kit/index.js";
import { effect } from "./plugin.js";

const page = (value) => Page.of({ nodes: [{ ref: "@e1", parent: -1, role: "document" }, { ref: "@e2", role: "textbox", value }] });

test("it sees a new value", () => {
  assert.equal(effect({ before: page(""), page: page("") }).effect, "no_effect");
  assert.equal(effect({ before: page(""), page: page("Ida") }).effect, "changed");
});
