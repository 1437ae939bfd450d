// This plugin plans: it decides what to do next. The guard rules on each proposal.

import { fold, plan } from "./kit/index.js";

// Users set these under [plugins.plan.my-plugin] in harness.toml.
const settings = { role: "link" };

export const nextAction = plan({ name: "my-plugin", summary: "Follows the link that the goal names.", settings }, (request, { role }) => {
  const last = request.history.at(-1);
  if (last?.failure) return { giveUp: `${last.failure.code}: ${last.failure.message}` };
  if (last) return { done: { answer: request.title } };
  // To get something, reply with an ask; the host calls again with it.
  // askModel() puts a question to a model in the same way.
  if (!request.page) return { ask: { page: true } };
  const goal = fold(request.goal);
  const named = request.page.nodes.find((node) => node.role === role && fold(node.name) && goal.includes(fold(node.name)));
  if (!named) return { giveUp: `the goal names no ${role} on this page` };
  console.log("the goal names", named.label());
  return { calls: [{ name: "click", arguments: { ref: named.ref } }] };
});
