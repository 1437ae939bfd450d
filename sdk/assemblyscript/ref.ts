import { Json } from "./json";
import { JsonWriter } from "./json-writer";
import { trimSpace } from "./unicode";

/** Names a node for as long as it lives, and is written "@e3". Zero is no node. */
export type Ref = u32;

/** Writes a ref as views and tools have it: "@e3". */
export function formatRef(ref: Ref): string {
  return "@e" + ref.toString();
}

/** Reads "@e3", or "e3" as models often write it. Anything else gives zero. */
export function parseRef(text: string): Ref {
  const ref = trimSpace(text);
  const start = ref.startsWith("@") ? 1 : 0;
  if (!ref.startsWith("e", start)) return 0;
  let n: u64 = 0;
  for (let i = start + 1; i < ref.length; i++) {
    const digit = <u32>(ref.charCodeAt(i) - 0x30);
    n = 10 * n + digit;
    if (digit > 9 || n > u32.MAX_VALUE) return 0;
  }
  return <Ref>n;
}

export function readRef(json: Json): Ref {
  return parseRef(json.to<string>());
}

export function readRefs(json: Json): Ref[] {
  return json.items.map<Ref>((item: Json): Ref => readRef(item));
}

export function writeRef(out: JsonWriter, ref: Ref): void {
  out.value(ref == 0 ? "" : formatRef(ref));
}

export function writeRefs(out: JsonWriter, refs: Ref[]): void {
  out.open("[");
  for (let i = 0; i < refs.length; i++) writeRef(out, refs[i]);
  out.close("]");
}
