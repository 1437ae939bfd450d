import { Json, JsonKind } from "./json";

/** What a strategy needs of its settings, whatever their types. */
export abstract class AnySetting {
  constructor(
    readonly name: string,
    readonly fallback: Json,
  ) {}

  /** Takes the value for one call. Returns what is wrong with it, or "". */
  abstract assign(value: Json): string;
}

/**
 * A setting with its default, which the user may override in harness.toml. `T`
 * is string, bool, a number, `Json`, or an array of one of those.
 *
 *     const maxRows = new Setting<i32>("max_rows", 100);
 */
export class Setting<T> extends AnySetting {
  /** The value for the call that is being served. */
  value: T;

  constructor(name: string, fallback: T) {
    super(name, Json.from<T>(fallback));
    this.value = fallback;
  }

  assign(value: Json): string {
    if (!fits<T>(value)) return `${this.name} must be ${describe<T>()}, not ${value.toString()}`;
    this.value = value.to<T>();
    return "";
  }
}

function fits<T>(value: Json): bool {
  if (isBoolean<T>()) return value.kind == JsonKind.Bool;
  else if (isInteger<T>()) return value.kind == JsonKind.Number && <f64>value.to<T>() == value.to<f64>();
  else if (isFloat<T>()) return value.kind == JsonKind.Number;
  else if (isString<T>()) return value.kind == JsonKind.String;
  // @ts-ignore: T is an array
  else if (isArray<T>()) return value.kind == JsonKind.Array && value.items.every((item: Json): bool => fits<valueof<T>>(item));
  else return true;
}

function describe<T>(): string {
  if (isBoolean<T>()) return "true or false";
  else if (isInteger<T>()) return "a whole number that fits in " + nameof<T>();
  else if (isFloat<T>()) return "a number";
  else if (isString<T>()) return "a string";
  // @ts-ignore: T is an array
  else if (isArray<T>()) return "a list in which each item is " + describe<valueof<T>>();
  else return "JSON";
}
