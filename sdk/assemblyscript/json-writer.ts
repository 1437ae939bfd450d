import { TextBuilder } from "./builder";

const ESCAPED = '"\\\b\f\n\r\t';
const ESCAPES = '"\\bfnrt';

/** Writes JSON byte for byte as Go does, and puts in the commas. */
export class JsonWriter {
  private out: TextBuilder = new TextBuilder();
  private afterValue: bool = false;

  value<T>(value: T): void {
    if (isBoolean<T>()) {
      this.literal(value ? "true" : "false");
    } else if (isInteger<T>()) {
      // @ts-ignore: T is a number
      this.literal(value.toString());
    } else if (isFloat<T>()) {
      this.float(<f64>value);
    } else if (changetype<usize>(value) == 0) {
      this.literal("null");
    } else if (isString<T>()) {
      this.string(changetype<string>(value));
    } else if (isArray<T>()) {
      // @ts-ignore: T is an array
      this.array(changetype<nonnull<T>>(value));
    } else {
      // @ts-ignore: T is Json, or a type of the contract
      changetype<nonnull<T>>(value).write(this);
    }
  }

  key(name: string): JsonWriter {
    this.string(name);
    this.out.add(":");
    this.afterValue = false;
    return this;
  }

  open(bracket: string): void {
    this.literal(bracket);
    this.afterValue = false;
  }

  close(bracket: string): void {
    this.out.add(bracket);
    this.afterValue = true;
  }

  literal(text: string): void {
    if (this.afterValue) this.out.add(",");
    this.out.add(text);
    this.afterValue = true;
  }

  toString(): string {
    return this.out.toString();
  }

  private array<T>(items: T[]): void {
    this.open("[");
    for (let i = 0; i < items.length; i++) this.value<T>(items[i]);
    this.close("]");
  }

  private float(n: f64): void {
    assert(isFinite(n), "JSON has no NaN or Infinity");
    const text = n.toString();
    this.literal(text.endsWith(".0") ? text.slice(0, -2) : text);
  }

  private string(text: string): void {
    this.literal('"');
    let plain = 0;
    for (let i = 0, length = text.length; i < length; i++) {
      const c = text.charCodeAt(i);
      if (c >= 0x20 && c != 0x22 && c != 0x5c && c != 0x2028 && c != 0x2029) continue;
      const short = ESCAPED.indexOf(text.charAt(i));
      this.out.addSlice(text, plain, i).add("\\");
      this.out.add(short >= 0 ? ESCAPES.charAt(short) : "u" + c.toString(16).padStart(4, "0"));
      plain = i + 1;
    }
    this.out.addSlice(text, plain, text.length).add('"');
  }
}
