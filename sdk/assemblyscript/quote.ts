import { TextBuilder } from "./builder";
import { width } from "./unicode";

const ESCAPED = '"\\\x07\b\f\n\r\t\v';
const ESCAPES = '"\\abfnrtv';

/**
 * Puts text in double quotes, on one line, so that it cannot pose as anything
 * but text. Quotes, backslashes, control codes and the characters that hide or
 * reorder text are escaped; all other characters stay as they are.
 */
export function quote(text: string): string {
  const out = new TextBuilder().add('"');
  let plain = 0;
  for (let i = 0, length = text.length; i < length; ) {
    const c = text.codePointAt(i);
    if (deceives(c)) {
      out.addSlice(text, plain, i).add("\\").add(escapeOf(c));
      plain = i + width(c);
    }
    i += width(c);
  }
  return out.addSlice(text, plain, text.length).add('"').toString();
}

function deceives(c: i32): bool {
  if (c <= 0x9f) return c < 0x20 || c >= 0x7f || c == 0x22 || c == 0x5c;
  const breaksLine = c == 0x2028 || c == 0x2029;
  const reorders = c == 0x61c || c == 0x200e || c == 0x200f || (0x202a <= c && c <= 0x202e) || (0x2066 <= c && c <= 0x2069);
  const isTag = 0xe0000 <= c && c <= 0xe007f;
  return breaksLine || reorders || isTag;
}

function escapeOf(c: i32): string {
  const short = ESCAPED.indexOf(String.fromCodePoint(c));
  if (short >= 0) return ESCAPES.charAt(short);
  const hex = c.toString(16);
  if (c < 0x80) return "x" + hex.padStart(2, "0");
  return c <= 0xffff ? "u" + hex.padStart(4, "0") : "U" + hex.padStart(8, "0");
}
