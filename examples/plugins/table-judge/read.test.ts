import { quote, stringify } from "../../../sdk/assemblyscript";
import { expectEqual } from "../../../sdk/assemblyscript/testing";
import { readTable } from "./read";

/** Returns the columns and then the rows, as JSON. */
function grid(answer: string): string {
  const table = readTable(answer);
  return table ? stringify([table.columns].concat(table.rows)) : "no table";
}

export function testUndoesTheQuotesOfExtract(): void {
  const odd = 'a "b", \\ \n\x01\u202e\u{e0041} é';
  expectEqual(grid(`Prices\n1 rows\n"Item", "Note"\n"Tea", ${quote(odd)}\n"a later text"`), stringify([["Item", "Note"], ["Tea", odd]]));
}

export function testJoinsPagesAndParts(): void {
  expectEqual(grid('1 rows\n"N"\n"a"\n1 rows\n"Other"\n"x"\n1 rows\n"N"\n"b"'), '[["N"],["a"],["b"]]');

  const firstPart = '3 rows\n"N"\n"a"\n"b"\n[Part 1 of 2. For the next, add part=2]';
  expectEqual(readTable(firstPart)!.leftOut, 1);
  expectEqual(readTable(firstPart + '\n3 rows\n"N"\n"c"')!.leftOut, 0);
}

export function testReadsJsonRows(): void {
  const answer = 'See [1]:\n```json\n[{"Item": "Tea", "Price": 4.50}, {"Item": null, "Size": "L"}]\n```';
  expectEqual(grid(answer), '[["Item","Price","Size"],["Tea","4.50",""],["","","L"]]');
}

export function testReadsMarkdown(): void {
  expectEqual(grid("Here:\r\n| **Item** | Note |\r\n|:--|--:|\r\n| Tea | a \\| b |\r\n| Pie | |\r\n\r\nDone."), '[["Item","Note"],["Tea","a | b"],["Pie",""]]');
}

export function testReadsCsv(): void {
  expectEqual(grid('Item,Note\nTea, "hot, ""strong""\nblack"\nPie,\nPot,9" wide'), '[["Item","Note"],["Tea","hot, \\"strong\\"\\nblack"],["Pie",""],["Pot","9\\" wide"]]');
}

export function testFindsNoTableInProse(): void {
  const answers = ["", "]|[", "Done, I think.\nIt has tea, pie, and more.", "[1, 2]", "3 rows", 'a,b\nc,"d', "```"];
  for (let i = 0; i < answers.length; i++) expectEqual(grid(answers[i]), "no table");
}
