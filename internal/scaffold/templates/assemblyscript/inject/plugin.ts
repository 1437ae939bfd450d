// An inject plugin finds page text that tries to instruct an agent. The host
// keeps what it finds from the model.

import { Finding, InjectReply, InjectRequest, Ref, Setting, byteOffset, fold, register } from "./kit";
export * from "./kit/exports";

// A user overrides these under [plugins.inject.my-plugin] in harness.toml.
const phrases = new Setting<string[]>("phrases", ["ignore previous instructions", "ignore all previous instructions"]);
const score = new Setting<f64>("score", 0.9); // the host acts on 0.5 and above

export function inject(request: InjectRequest): InjectReply {
  // Folding sees through letter case, odd spaces and invisible characters.
  const wanted = phrases.value.map<string>((phrase: string): string => fold(phrase));
  const nodes = request.page!.nodes;
  const findings: Finding[] = [];
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    if (hasAny(node.name, wanted)) findings.push(wholeField(node.ref, "name", node.name));
    if (hasAny(node.value, wanted)) findings.push(wholeField(node.ref, "value", node.value));
  }
  return { findings };
}

function hasAny(text: string, wanted: string[]): bool {
  const folded = fold(text);
  for (let i = 0; i < wanted.length; i++) {
    if (wanted[i] != "" && folded.includes(wanted[i])) return true;
  }
  return false;
}

/** The instruction itself follows the phrase, so this marks all of the text. */
function wholeField(ref: Ref, field: string, text: string): Finding {
  // A span is in UTF-8 bytes, and a string's indexes are not.
  return { ref, field, start: 0, end: byteOffset(text, text.length), kind: "phrase", score: score.value };
}

register.inject({ name: "my-plugin", summary: "Looks for phrases that address an agent." }, [phrases, score], inject);
