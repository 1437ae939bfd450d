"""Plans by best-of-N: an actor draws several next actions, a critic scores each, and the best is taken."""

import json
import math
from collections.abc import Sequence
from typing import Any

import prompts
from kit import Ask, Completion, Done, Message, Metric, PlanReply, PlanRequest, Question, ToolCall, plan

Candidate = dict[str, Any]
"""A tool's name and arguments, or an answer, with its votes. It is plain JSON, since it waits in the state."""


@plan("best-of-n", model=True)
def next_action(request: PlanRequest, *, samples: int = 4, temperature: float = 1.0, critic: str = "") -> PlanReply:
    """Draws several next actions, and takes the one that a critic likes best.

    One decision is up to three calls. Each ask ends a call, and its answer comes in the next.
    """
    if not request.completions:
        return PlanReply(ask=Ask(model=actors_question(request, samples, temperature)), state={})
    if candidates := (request.state or {}).get("candidates"):
        return take_best(candidates, [approval(reply) for reply in request.completions])
    candidates = distinct(request.completions)
    if not candidates:
        return PlanReply(give_up=f"none of the model's {samples} replies was a call or an answer")
    if len(candidates) == 1:  # they all agree, so the critic has nothing to choose
        return take_best(candidates, [])
    questions = [critics_question(request, candidate, critic) for candidate in candidates]
    return PlanReply(ask=Ask(questions=questions), state={"candidates": candidates})


def actors_question(request: PlanRequest, samples: int, temperature: float) -> Question:
    return Question(
        system=prompts.actor(request), tools=[] if request.last_turn else request.tools,
        messages=[Message(from_="user", text=prompts.situation(request))], samples=max(samples, 1), temperature=temperature,
    )  # fmt: skip


def critics_question(request: PlanRequest, candidate: Candidate, critic: str) -> Question:
    text = f"{prompts.situation(request)}\n\nProposal: {json.dumps(candidate['action'], ensure_ascii=False)}\n{prompts.CRITICS_QUESTION}"
    return Question(model=critic, system=prompts.CRITIC, messages=[Message(from_="user", text=text)], temperature=0, max_tokens=16, top_logprobs=5)


def distinct(replies: Sequence[Completion]) -> list[Candidate]:
    """Counts replies that would do the same as one candidate."""
    found: dict[str, Candidate] = {}
    for reply in replies:
        if reply.calls:
            action = {"tool": reply.calls[0].name, "arguments": reply.calls[0].arguments}
        elif reply.text.strip() and not reply.malformed and not reply.cut_off:
            action = {"answer": reply.text.strip()}
        else:
            continue
        found.setdefault(json.dumps(action, sort_keys=True), {"action": action, "votes": 0})["votes"] += 1
    return list(found.values())


def approval(reply: Completion) -> float:
    """Returns the probability of "yes" against "no". If the server gives none, the word itself counts."""
    for token in reply.logprobs:
        odds = {"yes": 0.0, "no": 0.0}
        if token.token.strip().lower() in odds:
            for other in token.top_logprobs:
                if (word := other.token.strip().lower()) in odds:
                    odds[word] += math.exp(other.logprob)
            if total := odds["yes"] + odds["no"]:
                return odds["yes"] / total
    return float(reply.text.strip().lower().startswith("yes"))


def take_best(candidates: Sequence[Candidate], scores: Sequence[float]) -> PlanReply:
    best, reply = candidates[0], PlanReply(state={}, metrics=[Metric(name="distinct", value=len(candidates))])
    if scores:
        print(*(f"{score:.2f} {candidate}" for score, candidate in zip(scores, candidates, strict=True)), sep="\n")
        score, best = max(zip(scores, candidates, strict=True), key=lambda scored: (scored[0], scored[1]["votes"]))
        overruled = best["votes"] < max(candidate["votes"] for candidate in candidates)
        reply.metrics += [Metric(name="best_score", value=score), Metric(name="overruled", value=int(overruled))]
    action = best["action"]
    if "tool" in action:
        reply.calls = [ToolCall(name=action["tool"], arguments=action["arguments"])]
    else:
        reply.done = Done(answer=action["answer"])
    return reply
