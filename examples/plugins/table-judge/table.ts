import { fold } from "../../../sdk/assemblyscript";

/** Rows of text under column names. */
export class Table {
  columns: string[] = [];
  rows: string[][] = [];
  /** How many more rows the page has than the answer shows. */
  leftOut: i32 = 0;

  /** Returns the column's position, whatever its letter case, or -1. */
  column(name: string): i32 {
    const wanted = fold(name);
    for (let i = 0; i < this.columns.length; i++) {
      if (fold(this.columns[i]) == wanted) return i;
    }
    return -1;
  }

  /** A row that stops short has empty cells. */
  cell(row: i32, column: i32): string {
    const cells = this.rows[row];
    return column < cells.length ? cells[column] : "";
  }
}
