// After each action, a settle plugin says whether the page has finished reacting.
// The host asks again after each wait, until the answer is "settled" or "gave_up".

import { Setting, SettleReply, SettleRequest, SettleStatus, Signals, WorkKind, register } from "./kit";
export * from "./kit/exports";

// A user overrides these under [plugins.settle.my-plugin] in harness.toml.
const pollMs = new Setting<i32>("poll_ms", 50);
const limitMs = new Setting<i32>("limit_ms", 5000);

const LONGEST_REACTION_MS = 1000;

export function settle(request: SettleRequest): SettleReply {
  const awaited = unfinished(request.signals);
  if (awaited == "") return { status: SettleStatus.Settled };
  // Some pages never rest, so every wait needs an end.
  if (request.signals.elapsedMs >= limitMs.value) return { status: SettleStatus.GaveUp, reason: "still waiting for " + awaited };
  return { status: SettleStatus.Waiting, waitMs: max(pollMs.value, 1), orSignal: true };
}

/** Names something that is worth waiting for, or returns "". */
function unfinished(signals: Signals): string {
  if (signals.load == "navigating" || signals.load == "loading") return "the document";
  if (signals.busy || signals.reacting) return "the page's update";
  for (let i = 0; i < signals.work.length; i++) {
    const work = signals.work[i];
    const isBackground = work.kind == WorkKind.IntervalWork || work.repeats > 0 || work.durationMs > LONGEST_REACTION_MS;
    if (!isBackground) return "the page's " + work.kind;
  }
  return "";
}

register.settle({ name: "my-plugin", summary: "Waits for the work that an action started." }, [pollMs, limitMs], settle);
