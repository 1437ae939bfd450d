// A verify plugin says what an action did. It gets the page before and after,
// each cut down to the nodes that differ and their ancestors.

import { Effect, Node, Page, Ref, Setting, State, VerifyReply, VerifyRequest, askPage, formatRef, quote, register } from "./kit";
export * from "./kit/exports";

// A user overrides this under [plugins.verify.my-plugin] in harness.toml.
const maxChanges = new Setting<i32>("max_changes", 10);

export function verify(request: VerifyRequest): VerifyReply {
  const page = request.page!;
  const postcondition = request.postcondition;
  // A condition is about the whole page. The host calls again with it.
  if (postcondition && page.partial) return { ask: askPage() };

  const all = listChanges(request.before!, page);
  const changes = all.slice(0, max(maxChanges.value, 0));
  if (all.length == 0 && !request.activity.scrolled) return { effect: Effect.NoEffect, surprise: 0.5 };
  if (postcondition && !postcondition.holds(page)) return { effect: Effect.Diverged, changes, surprise: 1 };
  return { effect: Effect.Changed, changes };
}

function listChanges(before: Page, after: Page): string[] {
  if (before.document != after.document || before.url != after.url) return ["now at " + quote(after.url)];

  const unmatched = new Map<Ref, Node>();
  for (let i = 0; i < before.nodes.length; i++) unmatched.set(before.nodes[i].ref, before.nodes[i]);

  const changes: string[] = [];
  for (let i = 0; i < after.nodes.length; i++) {
    const node = after.nodes[i];
    if (!unmatched.has(node.ref)) changes.push(`+ ${formatRef(node.ref)} ${node.label()}`);
    else if (differs(unmatched.get(node.ref), node)) changes.push(`~ ${formatRef(node.ref)} ${node.label()}`);
    unmatched.delete(node.ref);
  }
  const gone = unmatched.values();
  for (let i = 0; i < gone.length; i++) changes.push("- " + gone[i].label());
  return changes;
}

/** Any click moves the focus, and a page's own clock is not the action's doing. */
function differs(old: Node, now: Node): bool {
  if (now.is(State.Ambient)) return false;
  return old.name != now.name || old.value != now.value || ((old.states ^ now.states) & ~State.Focused) != 0;
}

register.verify({ name: "my-plugin", summary: "Lists the elements that came, changed or went." }, [maxChanges], verify);
