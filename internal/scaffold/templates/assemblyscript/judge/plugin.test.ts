import { ConditionType, Done, Verdict } from "./kit";
import { addNode, expectEqual, newPage } from "./kit/testing";
import { judge, mustShow } from "./plugin";

export function testNeedsTheTextOnThePage(): void {
  mustShow.value = ["order placed"];
  const page = newPage("Shop");
  expectEqual(judge({ page }).verdict, Verdict.Incomplete);

  addNode(page, "text", "Order placed. Thank you!");
  expectEqual(judge({ page }).verdict, Verdict.Complete);
}

export function testChecksAClaimAgain(): void {
  const done: Done = { expectations: [{ claim: "saved", held: true, final: { type: ConditionType.TextContains, text: "Saved" } }] };
  expectEqual(judge({ page: newPage("Form"), done }).reason, '"saved" does not hold');
}
