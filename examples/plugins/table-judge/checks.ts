import { Page, fold, quote, stringify } from "../../../sdk/assemblyscript";
import { PageText } from "./page-text";
import { Table } from "./table";

/** The most faults that a check names. It stops there. */
const MAX_FAULTS = 5;
const MAX_QUOTED = 80;

/** What the checks found, in words for a verdict. */
export class Report {
  readonly faults: string[] = [];
  readonly passed: string[] = [];

  columns(table: Table, required: string[]): void {
    if (required.length == 0) return;
    const faults: string[] = [];
    for (let i = 0; i < required.length; i++) {
      if (table.column(required[i]) < 0) faults.push(`there is no column ${quote(required[i])} among ${list(table.columns)}`);
    }
    this.add(faults, "it has the columns " + list(required));
  }

  rowCount(count: i32, fewest: i32): void {
    const rows = count == 1 ? "1 row" : `${count} rows`;
    this.add(count < fewest ? [`it has ${rows}, and needs ${fewest}`] : [], `it has ${rows}`);
  }

  wholeness(table: Table): void {
    if (table.leftOut > 0) this.faults.push(`the answer leaves out ${table.leftOut} of its rows; extract the other parts, or set an output file`);
  }

  emptyCells(table: Table): void {
    const faults: string[] = [];
    for (let row = 0; row < table.rows.length; row++) {
      for (let column = 0; column < table.columns.length && faults.length < MAX_FAULTS; column++) {
        if (fold(table.cell(row, column)) == "") faults.push(`row ${row + 1} has nothing under ${excerpt(table.columns[column])}`);
      }
    }
    this.add(faults, "no cell is empty");
  }

  duplicateRows(table: Table): void {
    const faults: string[] = [];
    const firstAt = new Map<string, i32>();
    for (let row = 0; row < table.rows.length && faults.length < MAX_FAULTS; row++) {
      const key = stringify(table.rows[row].map<string>((cell: string): string => fold(cell)));
      if (firstAt.has(key)) faults.push(`row ${row + 1} repeats row ${firstAt.get(key) + 1}`);
      else firstAt.set(key, row);
    }
    this.add(faults, "no row is repeated");
  }

  inventedCells(table: Table, page: Page): void {
    const faults: string[] = [];
    const text = new PageText(page);
    for (let row = 0; row < table.rows.length; row++) {
      const cells = table.rows[row];
      for (let i = 0; i < cells.length && faults.length < MAX_FAULTS; i++) {
        if (!text.has(cells[i])) faults.push(`${excerpt(cells[i])} in row ${row + 1} is not on the page`);
      }
    }
    this.add(faults, "every cell is on the final page");
  }

  private add(faults: string[], otherwise: string): void {
    if (faults.length == 0) this.passed.push(otherwise);
    for (let i = 0; i < faults.length; i++) this.faults.push(faults[i]);
  }
}

function excerpt(text: string): string {
  return quote(text.length > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "…" : text);
}

function list(names: string[]): string {
  return names.map<string>((name: string): string => excerpt(name)).join(", ");
}
