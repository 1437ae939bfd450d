// The packed encoding, as sdk/packed.go describes it.

import { Box, Node, Page } from "./page";
import { Attr } from "./types";

const MIN_NODE_SIZE = 14;
const MIN_ATTR_SIZE = 2;

/** A request as it arrives: its JSON, and the pages beside it. */
export class Frame {
  request: string = "";
  page: Page | null = null;
  before: Page | null = null;
}

/** Returns null if the bytes are cut short or corrupt. */
export function unpackFrame(bytes: ArrayBuffer): Frame | null {
  const reader = new Reader(bytes);
  const frame: Frame = { request: reader.string(), page: reader.page(), before: reader.page() };
  return reader.failed ? null : frame;
}

/** After a fault it sets `failed` and yields zeros, so the caller checks once. */
class Reader {
  failed: bool = false;
  private at: i32 = 0;
  private size: i32;
  private symbols: string[] = [];

  constructor(private bytes: ArrayBuffer) {
    this.size = bytes.byteLength;
  }

  page(): Page | null {
    const end = this.record();
    if (end == this.at) return null;
    const page = this.head();
    this.symbols = this.strings();
    for (let i = 0, count = this.count(MIN_NODE_SIZE); i < count && !this.failed; i++) page.nodes.push(this.node(i));
    this.skipTo(end);
    return page;
  }

  string(): string {
    const size = this.count(1);
    if (size == 0) return "";
    this.at += size;
    return String.UTF8.decodeUnsafe(changetype<usize>(this.bytes) + this.at - size, size);
  }

  private head(): Page {
    const end = this.record();
    const page = new Page();
    page.url = this.string();
    page.title = this.string();
    page.tab = this.int();
    page.document = this.int();
    page.status = this.int();
    this.box(page.viewport);
    page.errors = this.int();
    page.cut = this.string();
    page.partial = this.int() != 0;
    page.frames = this.strings();
    this.skipTo(end);
    return page;
  }

  private node(index: i32): Node {
    const end = this.record();
    const node = new Node();
    node.ref = <u32>this.uint();
    node.parent = index - this.int();
    if (node.parent >= index || node.parent < min(index - 1, 0)) this.fail();
    node.role = this.symbol();
    node.tag = this.symbol();
    node.states = this.uint();
    node.frame = this.int();
    this.box(node.box);
    node.name = this.string();
    node.value = this.string();
    for (let left = this.count(MIN_ATTR_SIZE); left > 0; left--) {
      const attr: Attr = { key: this.symbol(), value: this.string() };
      node.attrs.push(attr);
    }
    this.skipTo(end);
    return node;
  }

  private box(box: Box): void {
    box.x = this.signed();
    box.y = this.signed();
    box.w = this.signed();
    box.h = this.signed();
  }

  private strings(): string[] {
    const list: string[] = [];
    for (let left = this.count(1); left > 0; left--) list.push(this.string());
    return list;
  }

  private symbol(): string {
    const index = this.int();
    if (index < this.symbols.length) return this.symbols[index];
    this.fail();
    return "";
  }

  private uint(): u64 {
    let n: u64 = 0;
    for (let shift: u64 = 0; this.at < this.size && shift < 64; shift += 7) {
      const byte = load<u8>(changetype<usize>(this.bytes) + this.at++);
      n |= (<u64>(byte & 0x7f)) << shift;
      if (byte < 0x80) return n;
    }
    return this.fail();
  }

  private signed(): i32 {
    const zigzag = this.uint();
    return (<i32>(zigzag >> 1)) ^ -(<i32>(zigzag & 1));
  }

  private int(): i32 {
    const n = this.uint();
    return n > <u64>i32.MAX_VALUE ? this.fail() : <i32>n;
  }

  /** Reads the length of a list whose items take at least `itemSize` bytes each. */
  private count(itemSize: i32): i32 {
    const n = this.int();
    return n > (this.size - this.at) / itemSize ? this.fail() : n;
  }

  /** Reads a record's length, and returns where it ends. */
  private record(): i32 {
    const size = this.count(1);
    return this.at + size;
  }

  private skipTo(end: i32): void {
    if (this.at > end) this.fail();
    else this.at = end;
  }

  private fail(): i32 {
    this.at = this.size;
    this.failed = true;
    return 0;
  }
}
