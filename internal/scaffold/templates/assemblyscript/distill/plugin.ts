// A distill plugin turns a page into the text that a model reads: an element a
// line, such as `@e3 button "Sign up"`.

import { DistillReply, DistillRequest, Node, Setting, State, fold, formatRef, quote, register, tokens } from "./kit";
export * from "./kit/exports";

// A user overrides this under [plugins.distill.my-plugin] in harness.toml.
const roles = new Setting<string[]>("roles", ["heading", "text"]); // shown beside the controls

export function distill(request: DistillRequest): DistillReply {
  const lines = describePage(request);
  const text = lines.join("\n");
  if (request.budget == 0 || tokens(text) <= request.budget) return { text };

  // The view must keep to the budget, and say what it leaves out.
  let room = request.budget - tokens(note(lines.length));
  if (room < 0) return { omissions: [{ what: "elements", count: lines.length }] };
  const kept: string[] = [];
  for (let i = 0; i < lines.length; i++) {
    const cost = tokens(lines[i]);
    if (cost > room) continue;
    kept.push(lines[i]);
    room -= cost;
  }
  const count = lines.length - kept.length;
  kept.push(note(count));
  return { text: kept.join("\n"), omissions: [{ what: "elements", count }] };
}

function describePage(request: DistillRequest): string[] {
  const page = request.page!;
  const lines: string[] = [];
  if (page.nodes.length == 0) return lines;
  const search = fold(request.search);
  const top = max(page.index(request.scope), 0); // with no scope, the root
  for (let i = top, end = page.end(top); i < end; i++) {
    const node = page.nodes[i];
    const repeatsParent = node.role == "text" && node.parent > 0 && page.nodes[node.parent].name == node.name;
    if (!repeatsParent && isShown(node) && (search == "" || fold(node.name).includes(search))) lines.push(describe(node));
  }
  return lines;
}

function isShown(node: Node): bool {
  if (node.is(State.Unseen)) return false;
  return node.is(State.Interactive) || (roles.value.includes(node.role) && node.name.trim() != "");
}

/** Page text is always quoted, so that it cannot pose as a line or a ref. */
function describe(node: Node): string {
  const line = formatRef(node.ref) + " " + node.label();
  return node.value == "" ? line : line + " = " + quote(node.value);
}

function note(count: i32): string {
  return `[${count} more elements]`;
}

register.distill({ name: "my-plugin", summary: "Lists a page's controls, headings and text." }, [roles], distill);
