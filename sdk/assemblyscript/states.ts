import { Json } from "./json";
import { JsonWriter } from "./json-writer";
import { STATE_NAMES } from "./types";

/** A set of facts about a node: the bits of `State`, joined with `|`. */
export type States = u64;

/** Lists the states in the set. It skips those of a later contract. */
export function stateNames(states: States): string[] {
  const names: string[] = [];
  for (let bit = 0; bit < STATE_NAMES.length; bit++) {
    if ((states >> bit) & 1) names.push(STATE_NAMES[bit]);
  }
  return names;
}

export function readStates(json: Json): States {
  const names = json.to<string[]>();
  let states: States = 0;
  for (let i = 0; i < names.length; i++) {
    const bit = STATE_NAMES.indexOf(names[i]);
    if (bit >= 0) states |= (<States>1) << bit;
  }
  return states;
}

export function writeStates(out: JsonWriter, states: States): void {
  out.value(stateNames(states));
}
