// When the planner claims to be done, a judge plugin says whether the goal is
// reached. Only "complete" is success; any other reason goes back to the planner.

import { JudgeReply, JudgeRequest, Setting, Verdict, quote, register } from "./kit";
export * from "./kit/exports";

// A user overrides this under [plugins.judge.my-plugin] in harness.toml.
export const mustShow = new Setting<string[]>("must_show", []);

export function judge(request: JudgeRequest): JudgeReply {
  const page = request.page!;
  const evidence: string[] = [];

  // The planner's word is not enough: what can be checked is checked again.
  const expectations = request.done.expectations;
  for (let i = 0; i < expectations.length; i++) {
    const claim = quote(expectations[i].claim);
    const final = expectations[i].final;
    if (!expectations[i].held || (final && !final.holds(page))) return incomplete(claim + " does not hold");
    evidence.push(claim + " held");
  }

  const texts = mustShow.value;
  for (let i = 0; i < texts.length; i++) {
    if (!page.shows(texts[i])) return incomplete("the page does not show " + quote(texts[i]));
    evidence.push("the page shows " + quote(texts[i]));
  }

  if (evidence.length == 0) return { verdict: Verdict.Uncertain, reason: "there is nothing to check; expect something, or set must_show" };
  return { verdict: Verdict.Complete, reason: "every check passed", evidence };
}

function incomplete(reason: string): JudgeReply {
  return { verdict: Verdict.Incomplete, reason };
}

// With `wholePage`, every request comes with the page.
register.judge({ name: "my-plugin", summary: "Checks the final page for what was expected.", wholePage: true }, [mustShow], judge);
