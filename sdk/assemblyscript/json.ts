import { JsonParser } from "./json-parser";
import { JsonWriter } from "./json-writer";

export enum JsonKind {
  Null,
  Bool,
  Number,
  String,
  Array,
  Object,
}

/**
 * Any JSON value: a plugin's state, a tool's arguments or its schema.
 *
 *     const state = Json.object().set("tries", 2).set("seen", ["a", "b"]);
 *     state.get("tries").to<i32>(); // 2
 *
 * Reading never fails: what is absent is null, and what is of another kind
 * converts to the zero value.
 */
export class Json {
  private list: Json[] | null = null;
  private members: Map<string, Json> | null = null;

  /** `scalar` is a string's value, or the literal of anything else, so that no digit is lost. */
  constructor(
    readonly kind: JsonKind = JsonKind.Null,
    readonly scalar: string = "null",
  ) {
    if (kind == JsonKind.Array) this.list = [];
    if (kind == JsonKind.Object) this.members = new Map<string, Json>();
  }

  static object(): Json {
    return new Json(JsonKind.Object);
  }

  static array(): Json {
    return new Json(JsonKind.Array);
  }

  /** The null that stands for no value at all. A field that holds it is left out. */
  static absent(): Json {
    return ABSENT;
  }

  /** Returns null if the text is not JSON. */
  static parse(text: string): Json | null {
    return new JsonParser(text).document();
  }

  /** Converts a string, bool, number, type of the contract, or array of those. */
  static from<T>(value: T): Json {
    if (value instanceof Json) return changetype<Json>(value);
    else if (isString<T>() && !isNullable<T>()) return new Json(JsonKind.String, changetype<string>(value));
    else return Json.parse(stringify<T>(value))!;
  }

  get isAbsent(): bool {
    return this == ABSENT;
  }

  /** An array's items. */
  get items(): Json[] {
    const list = this.list;
    return list ? list : [];
  }

  /** An object's keys, in order. */
  get keys(): string[] {
    const members = this.members;
    return members ? members.keys() : [];
  }

  has(key: string): bool {
    const members = this.members;
    return members != null && members.has(key);
  }

  get(key: string): Json {
    return this.has(key) ? this.members!.get(key) : ABSENT;
  }

  set<T>(key: string, value: T): Json {
    assert(this.kind == JsonKind.Object, "set needs a JSON object");
    this.members!.set(key, Json.from<T>(value));
    return this;
  }

  push<T>(value: T): Json {
    assert(this.kind == JsonKind.Array, "push needs a JSON array");
    this.list!.push(Json.from<T>(value));
    return this;
  }

  /** The inverse of `from`. */
  to<T>(): T {
    if (isBoolean<T>()) {
      return <T>(this.kind == JsonKind.Bool && this.scalar == "true");
    } else if (isInteger<T>() || isFloat<T>()) {
      return <T>(this.kind == JsonKind.Number ? parseFloat(this.scalar) : 0);
    } else if (isString<T>()) {
      return changetype<T>(this.kind == JsonKind.String ? this.scalar : "");
    } else if (isArray<T>()) {
      // @ts-ignore: T is an array
      return this.toArray<valueof<T>>();
    } else if (idof<T>() == idof<Json>()) {
      return changetype<T>(this);
    } else {
      const value = instantiate<T>();
      // @ts-ignore: T is a type of the contract
      value.read(this);
      return value;
    }
  }

  toFloatOr(fallback: f64): f64 {
    return this.kind == JsonKind.Number ? this.to<f64>() : fallback;
  }

  /** Like `to`, but null stays null. */
  toOptional<T>(): T | null {
    return this.kind == JsonKind.Null ? null : this.to<T>();
  }

  write(out: JsonWriter): void {
    if (this.kind == JsonKind.Object) {
      const keys = this.keys;
      out.open("{");
      for (let i = 0; i < keys.length; i++) out.key(keys[i]).value(this.get(keys[i]));
      out.close("}");
    } else if (this.kind == JsonKind.Array) {
      out.value(this.items);
    } else if (this.kind == JsonKind.String) {
      out.value(this.scalar);
    } else {
      out.literal(this.scalar);
    }
  }

  toString(): string {
    return stringify<Json>(this);
  }

  private toArray<Item>(): Item[] {
    const items = this.items;
    const converted: Item[] = [];
    for (let i = 0; i < items.length; i++) converted.push(items[i].to<Item>());
    return converted;
  }
}

// @ts-ignore: decorator
@lazy const ABSENT = new Json();

/** Returns the JSON text of anything that `Json.from` takes. */
export function stringify<T>(value: T): string {
  const out = new JsonWriter();
  out.value<T>(value);
  return out.toString();
}
