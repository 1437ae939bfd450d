// This plugin scans for injection: page text that tries to instruct an agent.

import { byteOffset, fold, inject } from "./kit/index.js";

// Users set these under [plugins.inject.my-plugin] in harness.toml.
const settings = { phrases: ["ignore previous instructions", "you are an ai agent"] };

export const scan = inject({ name: "my-plugin", summary: "Looks for a list of phrases.", settings }, (request, { phrases }) => {
  // fold() evens out case, spacing and invisible characters.
  const wanted = phrases.map(fold);
  const found = request.page.nodes.filter((node) => {
    const text = node.name && fold(node.name);
    return text && wanted.some((phrase) => text.includes(phrase));
  });
  console.log(found.length, "nodes hold a phrase");
  // start and end count bytes. The host withholds what is between them.
  return { findings: found.map(({ ref, name }) => ({ ref, field: "name", end: byteOffset(name, name.length), kind: "phrase", score: 1 })) };
});
