import { Table } from "./table";

/** Reads the first table of pipes, with any words before and after it. */
export function readMarkdown(text: string): Table | null {
  const lines = text.split("\n");
  for (let rule = 1; rule < lines.length; rule++) {
    if (!lines[rule].includes("|") || !cellsOf(lines[rule]).every((cell: string): bool => isRule(cell))) continue;
    const table: Table = { columns: cellsOf(lines[rule - 1]) };
    for (let i = rule + 1; i < lines.length && lines[i].includes("|"); i++) table.rows.push(cellsOf(lines[i]));
    return table;
  }
  return null;
}

function isRule(cell: string): bool {
  return cell.includes("-") && cell.replaceAll("-", "").replaceAll(":", "") == "";
}

const ESCAPED_PIPE = "\n"; // which no line holds

function cellsOf(line: string): string[] {
  const row = line.trim().replaceAll("\\|", ESCAPED_PIPE);
  const inside = row.slice(row.startsWith("|") ? 1 : 0, row.endsWith("|") ? -1 : row.length);
  return inside.split("|").map<string>((cell: string): string => unwrapped(cell.replaceAll(ESCAPED_PIPE, "|").trim()));
}

/** Takes the marks off a cell that is all bold or all code. */
function unwrapped(cell: string): string {
  const mark = cell.startsWith("`") ? "`" : "**";
  const isWrapped = cell.length > 2 * mark.length && cell.startsWith(mark) && cell.endsWith(mark);
  return isWrapped ? cell.slice(mark.length, -mark.length) : cell;
}
