import { Page, State, fold, indexOfWhole } from "../../../sdk/assemblyscript";

/** How far before one cell another of its row may be, in characters. */
const ROW_REACH = 1000;

/** All that a cell can be taken from, gathered once, since `Page.shows` reads the page anew for each text. */
export class PageText {
  private readonly all: string;
  /** Lines, names, values and links. Most cells are one of these, which saves a search. */
  private readonly pieces: Set<string> = new Set<string>();
  private lastFound: i32 = 0;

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
    if (wanted == "" || this.pieces.has(wanted) || this.search(wanted)) return true;
    // `extract` cuts a long cell short, even in a word.
    return wanted.length > 1 && wanted.endsWith("…") && this.all.includes(wanted.slice(0, -1));
  }

  /** Rows mostly come in the page's order, so a search begins near the last find. */
  private search(wanted: string): bool {
    let at = indexOfWhole(this.all, wanted, this.lastFound - ROW_REACH);
    if (at < 0) at = indexOfWhole(this.all, wanted);
    if (at >= 0) this.lastFound = at;
    return at >= 0;
  }
}
