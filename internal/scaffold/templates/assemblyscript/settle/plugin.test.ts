import { SettleStatus, Signals, WorkKind } from "./kit";
import { expectEqual } from "./kit/testing";
import { settle } from "./plugin";

export function testWaitsForARequestUntilTheLimit(): void {
  const signals: Signals = { load: "complete", work: [{ kind: WorkKind.RequestWork }] };
  expectEqual(settle({ signals }).status, SettleStatus.Waiting);

  signals.elapsedMs = 5000;
  expectEqual(settle({ signals }), { status: SettleStatus.GaveUp, reason: "still waiting for the page's request" });
}

export function testIgnoresAClock(): void {
  const signals: Signals = { load: "complete", work: [{ kind: WorkKind.IntervalWork }] };
  expectEqual(settle({ signals }).status, SettleStatus.Settled);
}
