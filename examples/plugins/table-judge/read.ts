// Finding the table in an answer.

import { readCsv } from "./read-csv";
import { readExtracted } from "./read-extracted";
import { readJson } from "./read-json";
import { readMarkdown } from "./read-markdown";
import { Table } from "./table";

/** Tries the formats from the strictest to the loosest. Returns null if none fits. */
export function readTable(answer: string): Table | null {
  const text = answer.replaceAll("\r\n", "\n");
  const block = codeBlock(text);
  return readExtracted(text) || readJson(block) || readMarkdown(text) || readCsv(block);
}

/** Returns what is in the first code fence, or else all of the text. */
function codeBlock(text: string): string {
  const parts = ("\n" + text).split("\n```");
  if (parts.length < 3) return text.trim();
  return parts[1].substring(parts[1].indexOf("\n") + 1).trim();
}
