// This plugin distills a page: it chooses what a model reads of it.

import { distill, fold, tokens } from "./kit/index.js";

// Users set these under [plugins.distill.my-plugin] in harness.toml.
const settings = { roles: ["heading", "alert"] };

const NOTE_TOKENS = 15; // kept free, to say what is left out

// To let a model page through what does not fit, look at request.part too.
export const view = distill({ name: "my-plugin", summary: "Shows the controls and headings.", settings }, (request, { roles }) => {
  const search = fold(request.search);
  const wanted = request.page
    .subtree(request.scope)
    .filter((node) => (node.states.has("interactive") || roles.includes(node.role)) && !node.states.has("unseen"))
    .filter((node) => !search || fold(node.name).includes(search));
  const lines = [];
  let used = NOTE_TOKENS;
  for (const node of wanted) {
    // label() quotes the name, so that a page's text cannot pose as a line of the view.
    const line = `${node.ref} ${node.label()}`;
    if (request.budget && (used += tokens(line)) > request.budget) break;
    lines.push(line);
  }

  const leftOut = wanted.length - lines.length;
  console.log(request.page.nodes.length, "nodes,", leftOut, "left out");
  if (leftOut) lines.push(`[${leftOut} more left out.]`);
  // A metric becomes a column of a study.
  return { text: lines.join("\n"), metrics: [{ name: "left_out", value: leftOut }] };
});
