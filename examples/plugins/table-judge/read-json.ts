import { Json, JsonKind } from "../../../sdk/assemblyscript";
import { Table } from "./table";

/** Reads a list of objects, with any words before and after it. */
export function readJson(text: string): Table | null {
  const list = Json.parse(text.substring(text.indexOf("["), text.lastIndexOf("]") + 1));
  if (!list) return null;
  const objects = list.items;
  if (objects.length == 0 || objects.some((item: Json): bool => item.kind != JsonKind.Object)) return null;

  const names = new Set<string>();
  for (let i = 0; i < objects.length; i++) {
    const keys = objects[i].keys;
    for (let j = 0; j < keys.length; j++) names.add(keys[j]);
  }
  const table: Table = { columns: names.values() };
  for (let i = 0; i < objects.length; i++) {
    const row: string[] = [];
    for (let j = 0; j < table.columns.length; j++) row.push(cellText(objects[i].get(table.columns[j])));
    table.rows.push(row);
  }
  return table;
}

function cellText(value: Json): string {
  if (value.kind == JsonKind.Null) return "";
  return value.kind == JsonKind.String ? value.to<string>() : value.toString();
}
