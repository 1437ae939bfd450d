// How the contract's types cross to and from the host's JSON.

import { FIELDS, STATES } from "./contract.js";
import { Node, Page } from "./page.js";

/** @type {Record<string, () => any>} */
const ZEROS = { string: () => "", number: () => 0, boolean: () => false, attrs: () => ({}), states: () => new Set() };

/**
 * Makes one of the contract's types from parsed JSON, such as a "Page" from a line of `harness export`. An absent field gets its empty value.
 * @param {string} kind @param {any} json @returns {any}
 */
export function fromJSON(kind, json) {
  if (kind.startsWith("?")) return json == null ? undefined : fromJSON(kind.slice(1), json);
  if (kind.startsWith("[]")) return FIELDS[kind.slice(2)] ? (json ?? []).map((/** @type {any} */ item) => fromJSON(kind.slice(2), item)) : (json ?? []);
  if (json == null && ZEROS[kind]) return ZEROS[kind]();
  if (kind === "attrs") return Object.fromEntries(json.map((/** @type {any} */ attr) => [attr.key, attr.value]));
  if (kind === "states") return new Set(json);
  if (!FIELDS[kind]) return json;
  /** @type {any} */
  const value = kind === "Page" ? new Page() : kind === "Node" ? new Node() : {};
  for (const [name, key, of] of FIELDS[kind]) value[name] = fromJSON(of, json?.[key]);
  return value;
}

/**
 * Turns one of the contract's types into what the host reads. It throws for a field that the type lacks, or a value of the wrong kind.
 * @param {string} kind @param {any} value @returns {any}
 */
export function toJSON(kind, value, place = kind) {
  if (kind.startsWith("?")) return value == null ? undefined : toJSON(kind.slice(1), value, place);
  value ??= fromJSON(kind, null);
  if (kind === "any") return value;
  if (kind === "attrs") return Object.entries(value).map(([key, value]) => ({ key, value }));
  if (kind === "states") return STATES.filter((state) => value.has(state));
  if (kind.startsWith("[]") && Array.isArray(value)) return value.map((item) => toJSON(kind.slice(2), item, place));
  if (FIELDS[kind] && typeof value === "object" && !Array.isArray(value)) return fieldsToJSON(kind, value);
  if (typeof value === kind && (kind !== "number" || Number.isFinite(value))) return value;
  throw new TypeError(`${place} takes a ${kind.replace("[]", "list of ")}, not ${typeof value === "number" ? value : JSON.stringify(value)?.slice(0, 60)}`);
}

/** @param {string} kind @param {any} value */
function fieldsToJSON(kind, value) {
  const names = FIELDS[kind].map(([name]) => name);
  const unknown = value instanceof Node || value instanceof Page ? undefined : Object.keys(value).find((name) => !names.includes(name));
  if (unknown) throw new TypeError(`${kind} has no field ${unknown}; it has ${names.join(", ")}`);
  /** @type {Record<string, any>} */
  const json = {};
  for (const [name, key, of, omit] of FIELDS[kind]) {
    if (omit && value[name] == null) continue;
    const written = toJSON(of, value[name], `${kind}.${name}`);
    if (!omit || of.startsWith("?") || !isEmpty(written)) json[key] = written;
  }
  return json;
}

/** @param {any} json @returns {boolean} */
const isEmpty = (json) => (Array.isArray(json) ? !json.length : typeof json === "object" ? Object.values(json).every(isEmpty) : !json);
