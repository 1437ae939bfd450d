import { TextBuilder } from "./builder";
import { NODE_BREAK, fold, indexOfWhole, partWords } from "./fold";
import { quote } from "./quote";
import { Ref } from "./ref";
import { States } from "./states";
import { BoxFields, NodeFields, PageFields, State } from "./types";
import { trimSpace } from "./unicode";

/** One capture of a tab. See `PageFields` for what it holds. */
export class Page extends PageFields {
  /** Returns the position in `nodes` of the node with the ref, or -1. */
  index(ref: Ref): i32 {
    const nodes = this.nodes;
    for (let i = 0; i < nodes.length; i++) {
      if (nodes[i].ref == ref) return i;
    }
    return -1;
  }

  /** Returns the index after the last descendant of node i. */
  end(i: i32): i32 {
    const nodes = this.nodes;
    let end = i + 1;
    while (end < nodes.length && nodes[end].parent >= i) end++;
    return end;
  }

  /**
   * Returns what a person can read in node i and below, a line for each block.
   * It leaves out what is unseen and what is typed into fields.
   */
  text(i: i32): string {
    return this.markedText(i, "");
  }

  /**
   * Reports whether a person can read the text on the page, even if it runs over
   * several nodes. A word or number does not match inside a longer one. Each
   * call reads the whole page.
   */
  shows(text: string): bool {
    if (this.nodes.length == 0) return false;
    const all = fold(this.text(0));
    const want = fold(text);
    if (want == "" || indexOfWhole(all, want) >= 0) return true;
    // Words that only the layout parts, such as those of two buttons, touch in the text.
    return all.includes(want) && indexOfWhole(fold(partWords(this.markedText(0, NODE_BREAK))), fold(partWords(text))) >= 0;
  }

  private markedText(i: i32, mark: string): string {
    const out = new TextBuilder();
    const openBlocks: i32[] = [];
    let breakLine = false;
    for (let j = i, end = min(this.end(i), this.nodes.length); j < end; j++) {
      const node = this.nodes[j];
      while (openBlocks.length > 0 && openBlocks[openBlocks.length - 1] > node.parent) {
        openBlocks.pop();
        breakLine = true;
      }
      if (!node.is(State.Inline) && node.role != "text") {
        openBlocks.push(j);
        breakLine = true;
      }
      if (node.is(State.Editable) && j > i) {
        j = this.end(j) - 1;
        continue;
      }
      const text = shownBy(node);
      if (text == "") continue;
      if (breakLine && out.length > 0) out.add("\n");
      out.add(text).add(mark);
      breakLine = false;
    }
    return trimSpace(out.toString());
  }
}

/** An element, or a run of text. See `NodeFields` for what it holds. */
export class Node extends NodeFields {
  /** Reports whether the node has any of the states: `State.Checked | State.Mixed`. */
  is(states: States): bool {
    return (this.states & states) != 0;
  }

  /** Returns an attribute's value, or "" if the node has none. */
  attr(key: string): string {
    const attrs = this.attrs;
    for (let i = 0; i < attrs.length; i++) {
      if (attrs[i].key == key) return attrs[i].value;
    }
    return "";
  }

  /** Describes the node by role and name: `button "Sign up"`. */
  label(): string {
    const name = trimSpace(this.name);
    return name == "" ? this.role : this.role + " " + quote(name);
  }
}

/** A rectangle, in CSS pixels. */
export class Box extends BoxFields {
  /** Reports whether the boxes touch. */
  overlaps(other: Box): bool {
    return this.x <= other.x + other.w && other.x <= this.x + this.w && this.y <= other.y + other.h && other.y <= this.y + this.h;
  }
}

function shownBy(node: Node): string {
  if (node.is(State.Unseen)) return "";
  if (node.role == "text") return node.name;
  if (node.tag == "input" && node.role == "button") return " " + node.name + " ";
  if (node.tag == "select") return " " + node.value + " ";
  return "";
}
