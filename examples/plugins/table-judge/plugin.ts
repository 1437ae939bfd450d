// A judge for runs whose result is a table.

import { JudgeReply, JudgeRequest, Setting, Verdict, quote, register } from "../../../sdk/assemblyscript";
import { Report } from "./checks";
import { readTable } from "./read";
import { SavedTable, readSaved } from "./read-extracted";
import { Table } from "./table";
export * from "../../../sdk/assemblyscript/exports";

export const columns = new Setting<string[]>("columns", []);
export const minRows = new Setting<i32>("min_rows", 1);
export const noEmptyCells = new Setting<bool>("no_empty_cells", false);
export const noDuplicateRows = new Setting<bool>("no_duplicate_rows", false);
export const cellsOnPage = new Setting<bool>("cells_on_page", true);

export function judge(request: JudgeRequest): JudgeReply {
  const expectations = request.done.expectations;
  for (let i = 0; i < expectations.length; i++) {
    if (!expectations[i].held) return { verdict: Verdict.Incomplete, reason: quote(expectations[i].claim) + " did not hold" };
  }
  const table = readTable(request.done.answer);
  if (table) return judgeAnswer(table, request);
  const saved = readSaved(request.history);
  if (saved) return judgeFile(saved);
  return { verdict: Verdict.Incomplete, reason: "the answer has no table; extract one last, or give it as JSON rows, Markdown or CSV" };
}

function judgeAnswer(table: Table, request: JudgeRequest): JudgeReply {
  const report = new Report();
  report.columns(table, columns.value);
  report.rowCount(table.rows.length, minRows.value);
  report.wholeness(table);
  if (noEmptyCells.value) report.emptyCells(table);
  if (noDuplicateRows.value) report.duplicateRows(table);
  if (cellsOnPage.value) report.inventedCells(table, request.page!);
  return conclude(report);
}

function judgeFile(saved: SavedTable): JudgeReply {
  const report = new Report();
  report.columns(saved, columns.value);
  report.rowCount(saved.rowCount, minRows.value);
  report.passed.push("the host copied its cells from the page to the output file");
  if (report.faults.length > 0 || !(noEmptyCells.value || noDuplicateRows.value)) return conclude(report);
  const reason = "the rows went to a file, where empty cells and repeated rows cannot be seen; run with no output file";
  return { verdict: Verdict.Uncertain, reason, evidence: report.passed };
}

function conclude(report: Report): JudgeReply {
  if (report.faults.length == 0) return { verdict: Verdict.Complete, reason: "the table passes every check", evidence: report.passed };
  // Only the reason goes back to the planner, so it holds all that is to be mended.
  return { verdict: Verdict.Incomplete, reason: "the table fails: " + report.faults.join("; "), evidence: report.faults };
}

register.judge(
  { name: "table-judge", summary: "Checks an extracted table's columns, rows and cells.", wholePage: true, omit: ["view"] },
  [columns, minRows, noEmptyCells, noDuplicateRows, cellsOnPage],
  judge,
);
