// What the tool `extract` returns: its rows, or a note that they went to a file.

import { Step, TextBuilder } from "../../../sdk/assemblyscript";
import { Table } from "./table";

/**
 * Reads a count of rows, then quoted columns, then quoted rows. Later tables with
 * the same columns are joined to the first, as the pages of a listing are.
 */
export function readExtracted(text: string): Table | null {
  const lines = text.split("\n");
  let table: Table | null = null;
  for (let i = 0; i + 1 < lines.length; i++) {
    const count = rowCount(lines[i]);
    if (count < 0 || !lines[i + 1].startsWith('"')) continue;
    const columns = quotedCells(lines[++i]);
    if (!table) table = { columns };
    if (columns.join("\n") != table.columns.join("\n")) continue;

    // Each part of a long table begins with the count of the whole.
    if (table.leftOut == 0) table.leftOut = count;
    while (i + 1 < lines.length && lines[i + 1].startsWith('"') && table.leftOut > 0) {
      table.rows.push(quotedCells(lines[++i]));
      table.leftOut--;
    }
  }
  return table;
}

/** A table that the host wrote to the task's output file. A plugin cannot read its rows. */
export class SavedTable extends Table {
  rowCount: i32 = 0;
}

const TOTAL = ", which now has ";

/** Goes by the host's own notes in the history, since a planner can write anything in its answer. */
export function readSaved(history: Step[]): SavedTable | null {
  let saved: SavedTable | null = null;
  for (let i = 0; i < history.length; i++) {
    const step = history[i];
    if (step.call.name != "extract" || step.failure) continue;
    const lines = step.output.split("\n");
    for (let j = 0; j < lines.length; j++) {
      const note = lines[j];
      if (rowCount(note) < 0 || !note.includes(TOTAL) || !note.includes(' of "')) continue;
      if (!saved) saved = new SavedTable();
      const columns = quotedCells(note.substring(note.indexOf(' of "') + " of ".length));
      for (let k = 0; k < columns.length; k++) {
        if (!saved.columns.includes(columns[k])) saved.columns.push(columns[k]);
      }
      saved.rowCount = I32.parseInt(note.substring(note.lastIndexOf(TOTAL) + TOTAL.length));
    }
  }
  return saved;
}

/** Reads the number of a line that begins like "12 rows", or returns -1. */
function rowCount(line: string): i32 {
  const count = I32.parseInt(line, 10);
  return line.startsWith(`${count} rows`) ? count : -1;
}

const ESCAPES = "abfnrtv";
const ESCAPED = "\x07\b\f\n\r\t\v";
const HEX_ESCAPES = "xuU"; // of 2, 4 and 8 digits

/** Undoes `quote` for each of the cells that begin the line, as in `"a", "b"`. */
function quotedCells(line: string): string[] {
  const cells: string[] = [];
  let at = 0;
  while (line.startsWith(cells.length == 0 ? '"' : ', "', at)) {
    const cell = new TextBuilder();
    for (at = line.indexOf('"', at) + 1; at < line.length && line.charAt(at) != '"'; at++) {
      if (line.charAt(at) != "\\" || at + 1 == line.length) {
        cell.addSlice(line, at, at + 1);
        continue;
      }
      const escape = line.charAt(++at);
      if (HEX_ESCAPES.includes(escape)) {
        const digits = 2 << HEX_ESCAPES.indexOf(escape);
        cell.addCodePoint(min<u32>(U32.parseInt(line.substr(at + 1, digits), 16), 0x10ffff));
        at += digits;
      } else {
        cell.add(ESCAPES.includes(escape) ? ESCAPED.charAt(ESCAPES.indexOf(escape)) : escape);
      }
    }
    cells.push(cell.toString());
    if (++at >= line.length) break;
  }
  return cells;
}
