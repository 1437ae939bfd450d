import { TextBuilder } from "./builder";
import { Json, JsonKind } from "./json";

const MAX_DEPTH = 1000; // well within the stack
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ESCAPES = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';
const DIGITS = "0123456789";

/** Reads RFC 8259. After a fault it stands at the end, so every loop stops. */
export class JsonParser {
  private at: i32 = 0;
  private failed: bool = false;

  constructor(private text: string) {}

  document(): Json | null {
    const value = this.value(0);
    this.skipSpace();
    return this.failed || this.at < this.text.length ? null : value;
  }

  private value(depth: i32): Json {
    if (depth > MAX_DEPTH) this.fail();
    this.skipSpace();
    if (this.take('"')) return new Json(JsonKind.String, this.restOfString());
    if (this.take("{")) return this.restOfObject(depth + 1);
    if (this.take("[")) return this.restOfArray(depth + 1);
    if (this.take("true")) return new Json(JsonKind.Bool, "true");
    if (this.take("false")) return new Json(JsonKind.Bool, "false");
    if (this.take("null")) return new Json();
    return new Json(JsonKind.Number, this.number());
  }

  private restOfObject(depth: i32): Json {
    const object = Json.object();
    if (this.takeToken("}")) return object;
    do {
      this.expect('"');
      const key = this.restOfString();
      this.expect(":");
      object.set(key, this.value(depth));
    } while (this.takeToken(","));
    this.expect("}");
    return object;
  }

  private restOfArray(depth: i32): Json {
    const array = Json.array();
    if (this.takeToken("]")) return array;
    do {
      array.push(this.value(depth));
    } while (this.takeToken(","));
    this.expect("]");
    return array;
  }

  private restOfString(): string {
    const plain = this.plainRun();
    if (this.take('"')) return plain;
    const out = new TextBuilder().add(plain);
    while (this.take("\\")) out.addCodePoint(this.restOfEscape()).add(this.plainRun());
    if (!this.take('"')) this.fail();
    return out.toString();
  }

  private plainRun(): string {
    const text = this.text;
    const start = this.at;
    let end = start;
    for (let c = text.charCodeAt(end); c >= 0x20 && c != QUOTE && c != BACKSLASH; ) c = text.charCodeAt(++end);
    this.at = end;
    return text.substring(start, end);
  }

  private restOfEscape(): i32 {
    if (!this.take("u")) return ESCAPED.charCodeAt(this.expectOneOf(ESCAPES));
    let unit = 0;
    for (let i = 0; i < 4; i++) {
      const digit = this.expectOneOf("0123456789abcdefABCDEF");
      unit = 16 * unit + (digit < 16 ? digit : digit - 6);
    }
    return unit;
  }

  private number(): string {
    const start = this.at;
    this.take("-");
    if (!this.take("0")) this.digits();
    if (this.take(".")) this.digits();
    if (this.takeOneOf("eE") >= 0) {
      this.takeOneOf("+-");
      this.digits();
    }
    return this.text.substring(start, this.at);
  }

  private digits(): void {
    this.expectOneOf(DIGITS);
    while (this.takeOneOf(DIGITS) >= 0);
  }

  private skipSpace(): void {
    while (this.text.charCodeAt(this.at) <= 0x20 && this.takeOneOf(" \n\r\t") >= 0);
  }

  private take(literal: string): bool {
    if (this.text.charCodeAt(this.at) != literal.charCodeAt(0) || !this.text.startsWith(literal, this.at)) return false;
    this.at += literal.length;
    return true;
  }

  private takeToken(token: string): bool {
    this.skipSpace();
    return this.take(token);
  }

  /** Returns which of the characters came, or -1. */
  private takeOneOf(characters: string): i32 {
    const next = this.text.charCodeAt(this.at);
    for (let i = 0; i < characters.length; i++) {
      if (characters.charCodeAt(i) != next) continue;
      this.at++;
      return i;
    }
    return -1;
  }

  private expect(token: string): void {
    if (!this.takeToken(token)) this.fail();
  }

  private expectOneOf(characters: string): i32 {
    const which = this.takeOneOf(characters);
    if (which < 0) this.fail();
    return max(which, 0);
  }

  private fail(): void {
    this.at = this.text.length;
    this.failed = true;
  }
}
