// This plugin settles a page: it decides how long to wait after an action.

import { settle } from "./kit/index.js";

// Users set these under [plugins.settle.my-plugin] in harness.toml.
const settings = { limit_ms: 5000 };

// A plugin has no clock: the host does the waiting, and then asks again.
export const wait = settle({ name: "my-plugin", summary: "Waits for all that the action started.", settings }, ({ signals }, { limit_ms }) => {
  if (signals.load === "complete" && !signals.work.length && !signals.busy && !signals.reacting) return { status: "settled" };
  if (signals.elapsedMs >= limit_ms) return { status: "gave_up", reason: `it was still at work after ${limit_ms} ms` };
  console.log(`load is ${signals.load}, with ${signals.work.length} things unfinished`);
  return { status: "wait", waitMs: 100, orSignal: true };
});
