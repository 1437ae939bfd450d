// For a plugin's unit tests: the functions named test… that its *.test.ts files export.

import { stringify } from "./json";
import { Node, Page } from "./page";
import { States } from "./states";

/** Fails the test unless the two values are the same as JSON. */
export function expectEqual<T>(got: T, want: T): void {
  const gotJson = stringify<T>(got);
  const wantJson = stringify<T>(want);
  if (gotJson != wantJson) abort(`got ${gotJson}, want ${wantJson}`);
}

/** Returns a page that holds only its root, which is `@e1`. */
export function newPage(title: string, url: string = "https://example.com/"): Page {
  const root: Node = { ref: 1, parent: -1, role: "document", name: title };
  return { url, title, tab: 1, document: 1, nodes: [root] };
}

/** Appends a node with the next ref, under the root unless `parent` is another index. */
export function addNode(page: Page, role: string, name: string, states: States = 0, parent: i32 = 0): Node {
  const node: Node = { ref: page.nodes.length + 1, parent, role, name, states };
  page.nodes.push(node);
  return node;
}
