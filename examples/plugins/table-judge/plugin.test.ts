import { JudgeReply, Page, State, Step, Verdict } from "../../../sdk/assemblyscript";
import { addNode, expectEqual, newPage } from "../../../sdk/assemblyscript/testing";
import { cellsOnPage, columns, judge, minRows, noDuplicateRows, noEmptyCells } from "./plugin";

function menu(): Page {
  const page = newPage("Menu");
  const cells = ["Green tea", "14 €", "Apple pie", "6 €"];
  for (let i = 0; i < cells.length; i++) {
    addNode(page, "cell", "");
    addNode(page, "text", cells[i], 0, page.nodes.length - 1);
  }
  addNode(page, "text", "Secret stew", State.Unseen);
  addNode(page, "link", "Order").attrs.push({ key: "href", value: "https://example.com/order" });
  return page;
}

function judgeAnswer(answer: string): JudgeReply {
  return judge({ page: menu(), done: { answer } });
}

export function testPassesASoundTable(): void {
  columns.value = ["price"];
  noEmptyCells.value = noDuplicateRows.value = true;
  expectEqual(judgeAnswer("Item,Price\ngreen TEA,14\nApple p…,https://example.com/order"), {
    verdict: Verdict.Complete,
    reason: "the table passes every check",
    evidence: ['it has the columns "price"', "it has 2 rows", "no cell is empty", "no row is repeated", "every cell is on the final page"],
  });
}

export function testNamesEachFault(): void {
  columns.value = ["Size"];
  minRows.value = 4;
  noEmptyCells.value = noDuplicateRows.value = true;
  const reply = judgeAnswer("Item,Price\nApple pie,\nGreen tea,14 €\ngreen tea,14 €");
  expectEqual(reply.verdict, Verdict.Incomplete);
  expectEqual(reply.evidence, [
    'there is no column "Size" among "Item", "Price"',
    "it has 3 rows, and needs 4",
    'row 1 has nothing under "Price"',
    "row 3 repeats row 2",
  ]);
}

export function testCatchesInventedCells(): void {
  const answer = "Item,Price\nGreen tea,4 €\nSecret stew,6 €";
  expectEqual(judgeAnswer(answer).evidence, ['"4 €" in row 1 is not on the page', '"Secret stew" in row 2 is not on the page']);
  cellsOnPage.value = false;
  expectEqual(judgeAnswer(answer).verdict, Verdict.Complete);
}

export function testFindsCellsInAnyOrder(): void {
  const page = newPage("Stock");
  for (let i = 1; i <= 500; i++) addNode(page, "text", `Shelf ${i} holds ${3 * i} jars. `);
  const answer = "Shelf,Stock\nShelf 500,1500 jars\nShelf 1,3 jars\nShelf 2,7 jars";
  expectEqual(judge({ page, done: { answer } }).evidence, ['"7 jars" in row 3 is not on the page']);
}

export function testRefusesAPartOfATable(): void {
  expectEqual(judgeAnswer('2 rows\n"Item"\n"Green tea"\n[Part 1 of 2. For the next, add part=2]').verdict, Verdict.Incomplete);
}

export function testRefusesAnUnmetExpectation(): void {
  const reply = judge({ page: menu(), done: { answer: "Item,Price\nGreen tea,14 €", expectations: [{ claim: "sorted" }] } });
  expectEqual(reply, { verdict: Verdict.Incomplete, reason: '"sorted" did not hold' });
}

export function testTakesOnlyTheHostsWordForAFile(): void {
  const note = '2 rows of "Item", "Price" written to out.csv, which now has 12';
  const history: Step[] = [{ call: { name: "extract" }, output: note }];
  columns.value = ["Price"];
  minRows.value = 12;
  expectEqual(judgeAnswer(note).verdict, Verdict.Incomplete);
  expectEqual(judge({ history }).verdict, Verdict.Complete);

  noEmptyCells.value = true;
  expectEqual(judge({ history }).verdict, Verdict.Uncertain);
  minRows.value = 13;
  expectEqual(judge({ history }).verdict, Verdict.Incomplete);
}
