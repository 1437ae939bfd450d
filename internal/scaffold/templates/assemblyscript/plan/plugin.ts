// A plan plugin says what to do next. Each reply sets exactly one of `calls`,
// `done`, `handOff` and `giveUp`. This one follows a trail of controls, for a goal
// such as "Products > Kettles > Add to cart".

import { Json, Node, Page, PlanReply, PlanRequest, Setting, State, askPage, fold, formatRef, quote, register } from "./kit";
export * from "./kit/exports";

// A user overrides this under [plugins.plan.my-plugin] in harness.toml.
const separator = new Setting<string>("separator", ">");

export function plan(request: PlanRequest): PlanReply {
  if (request.rejection != "") return { giveUp: request.rejection };
  // The history has a step for each call so far. To remember more, set the reply's `state`.
  const clicks = request.history.length;
  const failure = clicks > 0 ? request.history[clicks - 1].failure : null;
  if (failure) return { giveUp: "a click failed: " + failure.message };

  const trail = request.goal.split(separator.value);
  if (clicks >= trail.length) return { done: { answer: request.title } };

  // The host calls again with what is asked for. `askModel` works the same way.
  const page = request.page;
  if (!page) return { ask: askPage() };

  const name = trail[clicks].trim();
  const control = findControl(page, name);
  if (!control) return { giveUp: "the page has no control named " + quote(name) };
  return { calls: [{ name: "click", arguments: Json.object().set("ref", formatRef(control.ref)) }] };
}

function findControl(page: Page, name: string): Node | null {
  const wanted = fold(name);
  for (let i = 0; i < page.nodes.length && wanted != ""; i++) {
    const node = page.nodes[i];
    if (node.is(State.Interactive) && !node.is(State.Unseen | State.Inert) && fold(node.name) == wanted) return node;
  }
  return null;
}

register.plan({ name: "my-plugin", summary: "Clicks the controls that the goal names, in order." }, [separator], plan);
