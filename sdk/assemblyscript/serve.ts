// From the bytes of a request to the text of its reply.

import { Json, JsonKind, stringify } from "./json";
import { Frame, unpackFrame } from "./packed";
import { quote } from "./quote";
import { AnySetting } from "./settings";
import { CONTRACT, Encoding, Manifest, Role, Strategy } from "./types";

/** A strategy, whatever its role. Only the roles that a module registers are compiled into it. */
export abstract class Handler {
  readonly about: Strategy;

  constructor(
    role: Role,
    about: Strategy,
    readonly settings: AnySetting[],
  ) {
    this.about = Json.from(about).to<Strategy>(); // a copy, since roles may share one
    this.about.role = role;
    this.about.settings = Json.object();
    for (let i = 0; i < settings.length; i++) this.about.settings.set(settings[i].name, settings[i].fallback);
  }

  abstract answer(request: Json, frame: Frame): string;

  /** Gives each setting its value for one call. Returns what is wrong with them, or "". */
  configure(given: Json): string {
    for (let i = 0; i < this.settings.length; i++) {
      const setting = this.settings[i];
      const value = given.get(setting.name);
      const problem = setting.assign(value.kind == JsonKind.Null ? setting.fallback : value);
      if (problem != "") return problem;
    }
    return "";
  }
}

export const handlers: Handler[] = [];

export function manifest(): string {
  const strategies = handlers.map<Strategy>((handler: Handler): Strategy => handler.about);
  return stringify<Manifest>({ contract: CONTRACT, encoding: Encoding.Packed, strategies });
}

export function serve(role: Role, packed: ArrayBuffer): string {
  const frame = unpackFrame(packed);
  if (!frame) return errorReply("sdk: packed data is cut short or corrupt");
  const request = Json.parse(frame.request);
  if (!request) return errorReply("request: it is not JSON");

  const name = request.get("strategy").to<string>();
  for (let i = 0; i < handlers.length; i++) {
    const handler = handlers[i];
    if (handler.about.role != role || handler.about.name != name) continue;
    const problem = handler.configure(request.get("settings"));
    return problem != "" ? errorReply("settings: " + problem) : handler.answer(request, frame);
  }
  return errorReply(`no ${role} strategy is named ${quote(name)}`);
}

function errorReply(message: string): string {
  return Json.object().set("error", message).toString();
}
