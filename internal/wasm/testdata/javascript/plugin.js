// Tries what its goal says, and tells how that went.

import { distill, judge, readText } from "./kit/index.js";

const kept = [];
const descend = (depth) => descend(depth + 1) + 1;

function readOrRefuse(path) {
  try {
    return readText(path);
  } catch {
    return "refused";
  }
}

/** It has no function for these at all. */
const anyOf = (...names) => names.filter((name) => name in globalThis).join() || "refused";

const attempts = {
  read: readOrRefuse,
  write: () => anyOf("std", "os", "require", "process", "Deno"),
  environment: () => globalThis.process?.env ?? "",
  clock: () => new Date().toISOString().slice(0, 10),
  random: () => Math.random(),
  connect: () => anyOf("fetch", "XMLHttpRequest", "WebSocket"),
  keep: (text) => kept.push(text),
  recall: () => kept.join(""),
  loop() {
    for (;;);
  },
  hog() {
    for (;;) kept.push(new Uint8Array(1 << 20));
  },
  recurse: () => descend(0),
};

judge({ name: "probe" }, ({ goal, title }) => ({ verdict: "complete", reason: String(attempts[goal](title)) }));

distill({ name: "controls" }, ({ page }) => ({
  text: page.nodes.filter((node) => node.states.has("interactive")).map((node) => `${node.ref} ${node.label()}`).join("\n"),
}));
