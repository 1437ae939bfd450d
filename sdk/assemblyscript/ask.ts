// What a reply's `ask` can hold. The host calls again with the answer.

import { Ask, Speaker } from "./types";

/** Asks the run's model, whose answer comes in `completion`. The strategy must set `model`. */
export function askModel(system: string, text: string): Ask {
  return { model: { system, messages: [{ from: Speaker.FromUser, text }] } };
}

/** Asks for the whole page, which comes in `page`. */
export function askPage(): Ask {
  return { page: true };
}
