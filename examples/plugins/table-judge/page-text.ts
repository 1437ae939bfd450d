import { Page, State, fold, hasWhole } from "../../../sdk/assemblyscript";

/** All that a cell can be taken from, gathered once, since `Page.shows` reads the page anew for each text. */
export class PageText {
  private readonly all: string;
  /** Lines, names, values and links. Most cells are one of these, which saves a search. */
  private readonly pieces: Set<string> = new Set<string>();

  constructor(page: Page) {
    const text = page.text(0);
    this.all = fold(text);
    const lines = text.split("\n");
    for (let i = 0; i < lines.length; i++) this.pieces.add(fold(lines[i]));
    for (let i = 0; i < page.nodes.length; i++) {
      const node = page.nodes[i];
      if (node.is(State.Unseen)) continue;
      this.pieces.add(fold(node.name)).add(fold(node.value)).add(fold(node.attr("href")));
      // This is how `extract` writes a box.
      if (node.role == "checkbox" || node.role == "radio" || node.role == "switch") this.pieces.add(`${node.is(State.Checked)}`);
    }
  }

  has(cell: string): bool {
    const wanted = fold(cell);
    if (wanted == "" || this.pieces.has(wanted) || hasWhole(this.all, wanted)) return true;
    // `extract` cuts a long cell short, even in a word.
    return wanted.length > 1 && wanted.endsWith("…") && this.all.includes(wanted.slice(0, -1));
  }
}
