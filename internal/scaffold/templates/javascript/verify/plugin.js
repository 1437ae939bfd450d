// This plugin verifies an action: it says what came of it.

import { Node, quote, verify } from "./kit/index.js";

// Users set these under [plugins.verify.my-plugin] in harness.toml.
const settings = { max_changes: 10 };

/** A click moves the focus even when it does nothing. @param {Node} node */
const statesOf = (node) => [...node.states].filter((state) => state !== "focused").join();

/** @param {Node | undefined} was @param {Node} now */
const differs = (was, now) => !was || was.name !== now.name || was.value !== now.value || statesOf(was) !== statesOf(now);

// Both pages hold only the part that differs, with its ancestors.
export const effect = verify({ name: "my-plugin", summary: "Lists the nodes that changed.", settings }, (request, { max_changes }) => {
  const { before, page: after } = request;
  if (before.document !== after.document || before.url !== after.url) return { effect: "changed", changes: [`now at ${quote(after.url)}`] };
  const old = new Map(before.nodes.map((node) => [node.ref, node]));
  const changed = after.nodes.filter((node) => differs(old.get(node.ref), node));
  for (const node of after.nodes) old.delete(node.ref);
  console.log(changed.length, "nodes changed, and", old.size, "went");
  if (!changed.length && !old.size && !request.activity.scrolled) return { effect: "no_effect" };
  return { effect: "changed", changes: changed.slice(0, max_changes).map((node) => `${node.ref} ${node.label()}`) };
});
