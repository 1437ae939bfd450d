import assert from "node:assert/strict";
import { test } from "node:test";

import { wait } from "./plugin.js";

test("it waits for work, but not for ever", () => {
  const work = [{ kind: "request" }];
  assert.equal(wait({ signals: { load: "complete" } }).status, "settled");
  assert.equal(wait({ signals: { load: "complete", work } }).status, "wait");
  assert.equal(wait({ signals: { load: "complete", work, elapsedMs: 6000 } }).status, "gave_up");
});
