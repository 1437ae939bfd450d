// The packed encoding of requests. A page's nodes are read when they are first used, and so are a node's box and attributes.

import { STATES } from "./contract.js";
import { Node, Page } from "./page.js";

/** @import { State } from "./types.js" */

/** A request that the kit cannot hand to a strategy. */
export class Refusal extends Error {}

const damaged = () => new Refusal("packed data is cut short or corrupt");

export class Reader {
  /** @param {ArrayBufferLike} data */
  constructor(data, at = 0) {
    this.bytes = new Uint8Array(data);
    this.at = at;
  }

  number() {
    for (let value = 0, scale = 1; this.at < this.bytes.length; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw damaged();
  }

  sized() {
    const size = this.number();
    this.at += size;
    if (this.at > this.bytes.length) throw damaged();
    return this.bytes.buffer.slice(this.at - size, this.at);
  }

  text() {
    return harnessSandbox.decode(this.sized());
  }

  /** @template T @param {() => T} read */
  list(read) {
    return Array.from({ length: this.number() }, read);
  }

  box() {
    const [x, y, w, h] = [0, 0, 0, 0].map(() => this.number()).map((n) => (n % 2 ? -(n + 1) / 2 : n / 2));
    return { x, y, w, h };
  }
}

/** Gives a class a field that is read once, when it is first used. @param {Function} owner @param {string} name @param {(self: any) => unknown} read */
function lazily(owner, name, read) {
  /** @this {any} @param {unknown} value */
  function set(value) {
    Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  }
  Object.defineProperty(owner.prototype, name, {
    get() {
      set.call(this, read(this));
      return this[name];
    },
    set,
  });
}

/** @type {Map<number, ReadonlySet<State>>} */
const stateSets = new Map();

/** @param {number} bits */
function statesOf(bits) {
  let states = stateSets.get(bits);
  if (!states) stateSets.set(bits, (states = new Set(STATES.filter((_, bit) => Math.floor(bits / 2 ** bit) % 2))));
  return states;
}

// These are symbols, so that they stay out of a node's keys and its JSON.
const SOURCE = Symbol("source");
const INDEX = Symbol("index");

class PackedNode extends Node {}
lazily(PackedNode, "box", (node) => new Reader(node[SOURCE].data, node[SOURCE].boxes[node[INDEX]]).box());
lazily(PackedNode, "attrs", (node) => {
  const { data, attrs, symbols } = node[SOURCE];
  const r = new Reader(data, attrs[node[INDEX]]);
  return Object.fromEntries(r.list(() => [symbols[r.number()], r.text()]));
});

class PackedPage extends Page {}
lazily(PackedPage, "nodes", (page) => {
  const data = page[SOURCE];
  const r = new Reader(data, page[INDEX]);
  const symbols = r.list(() => r.text());
  const count = r.number();
  const cells = harnessSandbox.columns(data, r.at, count, "uuuuuu@----ss@");
  if (!cells) throw damaged();
  const [refs, ups, roles, tags, states, frames, boxes, , , , , names, values, attrs] = cells;
  const source = { data, symbols, boxes, attrs };
  const { prototype } = PackedNode;
  return refs.map((ref, i) => ({
    __proto__: prototype, ref: "@e" + ref, parent: i - ups[i], role: symbols[roles[i]], name: names[i], value: values[i],
    tag: symbols[tags[i]], states: statesOf(states[i]), frame: frames[i], [SOURCE]: source, [INDEX]: i,
  }));
});

/** @param {ArrayBufferLike} data @returns {Page | undefined} */
export function readPage(data) {
  if (!data.byteLength) return undefined;
  const rest = new Reader(data);
  const r = new Reader(rest.sized());
  return Object.assign(new PackedPage(), {
    url: r.text(), title: r.text(), tab: r.number(), document: r.number(), status: r.number(), viewport: r.box(), errors: r.number(),
    cut: r.text(), partial: r.number() !== 0, frames: r.list(() => r.text()), [SOURCE]: data, [INDEX]: rest.at,
  });
}
