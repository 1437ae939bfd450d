// The same plugin as ../go/main.go.

import * as kit from "./kit/index.js";

const { fold, quote, tokens } = kit;

for (const title of ["Settle", "Inject", "Distill", "Plan", "Verify", "Judge"]) {
  kit[title.toLowerCase()]({ name: "mirror" }, (request) => ({
    ...kit.fromJSON(title + "Reply", request.state),
    state: kit.toJSON(title + "Request", { ...request, state: undefined }),
  }));
}

kit.distill({ name: "text" }, ({ page, goal }) => {
  const lines = page.nodes.map(
    (node, i) =>
      `${node.ref} ${node.label()} index=${page.index(node.ref)} end=${page.end(i)} interactive=${node.states.has("interactive")}` +
      ` href=${node.attrs.href ?? ""} text=${quote(page.text(i))}`,
  );
  for (const line of goal.split("\n")) {
    const holds = ["url_equals", "url_contains", "title_contains", "text_contains", "text_absent"].map((type) => page.holds({ type, url: line, text: line }));
    lines.push(`${quote(line)} fold=${quote(fold(line))} tokens=${tokens(line)} shows=${page.shows(line)} holds=${holds},`);
  }
  return { text: [...lines, `tokens=${tokens(goal)}`].join("\n") };
});

function explode(message) {
  throw new Error(message);
}

const settings = { count: 3, name: "plain", on: false, ratio: 0.5, words: ["a", "b"] };
const about = { name: "obey", summary: "Does what the goal says.", settings, model: true, wholePage: true, preflight: true, omit: ["view"], history: true, observations: true };

kit.judge(about, ({ goal, title }, { count, name, on, ratio, words }) => {
  switch (goal) {
    case "model":
      return { ask: kit.askModel("Be brief.", title) };
    case "page":
      return { ask: { page: true } };
    case "log":
      console.log(title);
      break;
    case "fail":
      return { error: title };
    case "panic":
      explode(title);
      break;
    case "read":
      try {
        return { reason: kit.readText(title) };
      } catch {
        return { reason: "none" };
      }
  }
  return { verdict: "complete", reason: `${count} ${name} ${on} ${Math.trunc(ratio * 100)}`, evidence: words };
});
