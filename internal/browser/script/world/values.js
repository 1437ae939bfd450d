// Values that JSON cannot hold, in Playwright's tagged form.

/** Thrown for what that form has no tag for, such as a file or a key that cannot be exported. */
class Unsavable extends Error {}

/** @type {Record<string, unknown>} */
const NAMED_VALUES = { undefined: undefined, null: null, NaN: NaN, Infinity: Infinity, '-Infinity': -Infinity, '-0': -0 };
/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const TYPED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** @type {(value: any) => boolean} */
const isPlainObject = (value) => Object.getPrototypeOf(value) === Object.prototype;

/** @type {(value: any, seen?: Set<unknown>) => boolean} */
function isJSON(value, seen = new Set()) {
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean' || (Number.isFinite(value) && !Object.is(value, -0));
  if (value === null) return true;
  if (seen.has(value) || !(Array.isArray(value) || isPlainObject(value))) return false;
  seen.add(value);
  return Object.values(value).every((inner) => isJSON(inner, seen));
}

/** A record's key or value: as it is if JSON holds it. Playwright tags the falsy ones too. @type {(field: string, value: unknown) => object} */
const savedAs = (field, value) => (value && isJSON(value) ? { [field]: value } : { [`${field}Encoded`]: encodeValue(value) });

/** @type {(buffer: ArrayBufferLike, offset?: number, length?: number) => string} */
const toBase64 = (buffer, offset, length) => btoa(Array.from(new Uint8Array(buffer, offset, length), (byte) => String.fromCharCode(byte)).join(''));
/** @type {(text: string) => ArrayBuffer} */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

/** @type {(value: any, ids?: Map<unknown, number>) => unknown} */
function encodeValue(value, ids = new Map()) {
  const named = Object.keys(NAMED_VALUES).find((name) => Object.is(NAMED_VALUES[name], value));
  if (named) return { v: named };
  if (typeof value === 'bigint') return { bi: `${value}` };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(value) } };
  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (kind) return { ta: { b: toBase64(value.buffer, value.byteOffset, value.byteLength), k: kind } };

  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1;
  ids.set(value, id);
  /** @type {(item: unknown) => unknown} */
  const inner = (item) => encodeValue(item, ids);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })), id };
  if (isPlainObject(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
  throw new Unsavable();
}

/** @type {(tagged: any, byId?: Map<number, unknown>) => any} */
function decodeValue(tagged, byId = new Map()) {
  if (typeof tagged !== 'object' || tagged === null) return tagged;
  if ('v' in tagged) return NAMED_VALUES[tagged.v];
  if ('ref' in tagged) return byId.get(tagged.ref);
  if ('bi' in tagged) return BigInt(tagged.bi);
  if ('d' in tagged) return new Date(tagged.d ?? NaN);
  if ('r' in tagged) return new RegExp(tagged.r.p, tagged.r.f);
  if ('e' in tagged) return Object.assign(new Error(tagged.e.m), { name: tagged.e.n, stack: tagged.e.s });
  if ('ab' in tagged) return fromBase64(tagged.ab.b);
  if ('ta' in tagged) return new TYPED_ARRAYS[tagged.ta.k](fromBase64(tagged.ta.b));

  /** @type {any} */
  const made = tagged.a ? [] : tagged.s ? new Set() : tagged.m ? new Map() : {};
  byId.set(tagged.id, made); // before its content, which may refer to it
  for (const item of tagged.a ?? []) made.push(decodeValue(item, byId));
  for (const item of tagged.s ?? []) made.add(decodeValue(item, byId));
  for (const { k, v } of tagged.m ?? []) made.set(decodeValue(k, byId), decodeValue(v, byId));
  for (const { k, v } of tagged.o ?? []) Object.defineProperty(made, k, { value: decodeValue(v, byId), enumerable: true });
  return made;
}
