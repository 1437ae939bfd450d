import { TextBuilder } from "../../../sdk/assemblyscript";
import { Table } from "./table";

/** Reads CSV with a header. So that prose is no table, each record needs the same two or more fields. */
export function readCsv(text: string): Table | null {
  const records = recordsOf(text);
  if (records.length < 2 || records[0].length < 2) return null;
  for (let i = 1; i < records.length; i++) {
    if (records[i].length != records[0].length) return null;
  }
  return { columns: records[0], rows: records.slice(1) };
}

function recordsOf(text: string): string[][] {
  const records: string[][] = [];
  let record: string[] = [];
  let field = new TextBuilder();
  let quoted = false;
  for (let i = 0; i <= text.length; i++) {
    const c = i < text.length ? text.charAt(i) : "\n";
    if (quoted && text.startsWith('""', i)) {
      field.add('"');
      i++;
    } else if (c == '"' && (quoted || field.length == 0)) {
      quoted = !quoted;
    } else if (!quoted && (c == "," || c == "\n")) {
      record.push(field.toString().trim());
      field = new TextBuilder();
      if (c == ",") continue;
      records.push(record);
      record = [];
    } else if (quoted || c != " " || field.length > 0) {
      field.add(c);
    }
  }
  return quoted ? [] : records;
}
