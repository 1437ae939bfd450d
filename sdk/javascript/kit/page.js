// A page and its nodes, with the ways to read them.

import { fold, quote } from "./text.js";

/** @import { Condition, NodeFields, PageFields, Ref, State } from "./types.js" */

/** A base class that has the fields of a type, and leaves setting them to its subclass. @type {<T>() => new () => T} */
const having = () => /** @type {any} */ (Object);

/** An element, or a run of text. Test a state with `node.states.has("interactive")`. */
export class Node extends /** @type {new () => NodeFields} */ (having()) {
  /** Makes a node for a test. @param {Partial<Omit<NodeFields, "states">> & {states?: Iterable<State>}} fields */
  static of(fields) {
    const blank = { ref: "", parent: 0, role: "", name: "", value: "", tag: "", attrs: {}, box: { x: 0, y: 0, w: 0, h: 0 }, frame: 0 };
    return /** @type {Node} */ (Object.assign(new Node(), blank, fields, { states: new Set(fields.states) }));
  }

  /** Describes the node by role and name: `button "Sign up"`. */
  label() {
    const name = this.name.trim();
    return name ? `${this.role} ${quote(name)}` : this.role;
  }
}

/** What a node itself puts on screen. @param {Node} node */
function shownBy(node) {
  if (node.states.has("unseen")) return "";
  if (node.role === "text") return node.name;
  if (node.tag === "input" && node.role === "button") return ` ${node.name} `;
  return node.tag === "select" ? ` ${node.value} ` : "";
}

/** One capture of a tab. Its nodes are in document order, each before its children. */
export class Page extends /** @type {new () => PageFields} */ (having()) {
  /** Makes a page for a test. @param {Partial<Omit<PageFields, "nodes">> & {nodes?: Parameters<typeof Node.of>[0][]}} fields */
  static of(fields) {
    const blank = { url: "", title: "", tab: 0, document: 0, status: 0, viewport: { x: 0, y: 0, w: 0, h: 0 }, errors: 0, cut: "", partial: false, frames: [] };
    return /** @type {Page} */ (Object.assign(new Page(), blank, fields, { nodes: (fields.nodes ?? []).map(Node.of) }));
  }

  /** Returns the position of the node with the ref, or -1. @param {Ref} ref */
  index(ref) {
    return this.nodes.findIndex((node) => node.ref === ref);
  }

  /** Returns the position after the last descendant of node i. @param {number} i */
  end(i) {
    const { nodes } = this;
    let end = i + 1;
    while (end < nodes.length && nodes[end].parent >= i) end++;
    return end;
  }

  /** Returns the node with the ref and its descendants. With no such node, it returns all. @param {Ref} ref @returns {Node[]} */
  subtree(ref) {
    const i = ref ? this.index(ref) : -1;
    return i < 0 ? this.nodes : this.nodes.slice(i, this.end(i));
  }

  /** Returns what a person can read in node i and below, a line for each block. What is typed into fields is left out. */
  text(i = 0) {
    return textOf(this, i, "");
  }

  /** Reports whether a person can read the text on the page. "saved" is not in "unsaved", nor "1 item" in "11 items". @param {string} text */
  shows(text) {
    if (!this.nodes.length) return false;
    const [shown, wanted] = [fold(this.text()), fold(text)];
    if (!wanted || hasWhole(shown, wanted)) return true;
    // Words that only the layout parts, such as those of two buttons, touch in the text.
    return shown.includes(wanted) && hasWhole(fold(partWords(textOf(this, 0, "\0"))), fold(partWords(text)));
  }

  /** Reports whether a condition is true of a whole page. One of an unknown type is not. @param {Partial<Condition>} condition */
  holds({ type, url = "", text = "" }) {
    switch (type) {
      case "url_equals":
        return this.url === url;
      case "url_contains":
        return this.url.includes(url);
      case "title_contains":
        return fold(this.title).includes(fold(text));
      case "text_contains":
        return this.shows(text);
      case "text_absent":
        return !this.cut && !this.shows(text);
    }
    return false;
  }
}

/** Puts the mark after what each node shows. @param {Page} page @param {number} i @param {string} mark @returns {string} */
function textOf(page, i, mark) {
  const { nodes } = page;
  const parts = [];
  /** The open nodes that are not inline. @type {number[]} */
  const blocks = [];
  let breakLine = false;
  for (let j = i, end = Math.min(page.end(i), nodes.length); j < end; j++) {
    const node = nodes[j];
    for (; blocks.length && blocks[blocks.length - 1] > node.parent; breakLine = true) blocks.pop();
    if (!node.states.has("inline") && node.role !== "text") {
      blocks.push(j);
      breakLine = true;
    }
    if (node.states.has("editable") && j > i) {
      j = page.end(j) - 1;
    } else if (shownBy(node)) {
      parts.push((breakLine ? "\n" : "") + shownBy(node) + mark);
      breakLine = false;
    }
  }
  return parts.join("").trim();
}

/** @param {string} text @param {string} wanted */
function hasWhole(text, wanted) {
  const splitsWord = (/** @type {number} */ at) => at > 0 && /^(\p{Nd}{2}|\p{Ll}{2})$/u.test(text.slice(at - 1, at + 1));
  let at = text.indexOf(wanted);
  while (at >= 0 && (splitsWord(at) || splitsWord(at + wanted.length))) at = text.indexOf(wanted, at + 1);
  return at >= 0;
}

/** Puts a space between two letters where a node, marked by a zero, or a capital begins. @param {string} text */
const partWords = (text) => text.replace(/(\p{L})\0+(?=\p{L})/gu, "$1 ").replaceAll("\0", "").replace(/(\p{Ll})(?=\p{Lu})/gu, "$1 ");
