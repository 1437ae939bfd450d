"""Distills a page by retrieval: its elements are the documents, and the goal with the last steps is the query."""

import math
from collections.abc import Sequence

from candidates import Candidate, candidates_in
from kit import Ask, DistillReply, DistillRequest, Embed, Metric, distill, tokens
from ranking import bm25, ranked

NOTE_TOKENS = 25  # kept free, to say what is left out


@distill("bm25", history=True, omit=["previous"])
def sparse(request: DistillRequest, *, top_k: int = 100, steps: int = 3) -> DistillReply:
    """Shows the elements that BM25 ranks highest for the goal."""
    found = candidates_in(request.page, request.scope)
    return show(request, found, by_words(request, found, steps)[:top_k])


@distill("dense", model=True, history=True, omit=["previous"])
def dense(request: DistillRequest, *, top_k: int = 50, shortlist: int = 200, steps: int = 3, embedder: str = "") -> DistillReply:
    """Ranks BM25's best elements again, by their embeddings."""
    found = candidates_in(request.page, request.scope)
    best = by_words(request, found, steps)[:shortlist]
    if not best:
        return show(request, found, best)
    if not request.embeddings:  # the host calls again, with the same request and the answer
        texts = [query_of(request, steps), *(found[i].description for i in best)]
        return DistillReply(ask=Ask(embed=Embed(model=embedder, texts=texts)))
    query, *vectors = (embedding.vector for embedding in request.embeddings)
    order = ranked([cosine(query, vector) for vector in vectors])
    return show(request, found, [best[i] for i in order[:top_k]])


def query_of(request: DistillRequest, steps: int) -> str:
    recent = request.history[-steps:] if steps > 0 else []
    return request.search or " ".join([request.goal, *(step.target for step in recent)])


def by_words(request: DistillRequest, found: Sequence[Candidate], steps: int) -> list[int]:
    """A goal seldom names the button that ends it, so each element has a score to start from."""
    scores = bm25(query_of(request, steps), [candidate.description for candidate in found])
    return ranked([score + candidate.prior for score, candidate in zip(scores, found, strict=True)])


def cosine(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True)) / (math.hypot(*a) * math.hypot(*b) or 1)


def show(request: DistillRequest, found: Sequence[Candidate], best: Sequence[int]) -> DistillReply:
    """Takes the best that fit the budget, and lists them in the page's order."""
    lines, room = {}, (request.budget or math.inf) - NOTE_TOKENS
    for i in best:
        line = found[i].line()
        if (cost := tokens(line + "\n")) <= room:
            lines[i], room = line, room - cost
    text = [lines[i] for i in sorted(lines)]
    if left_out := len(found) - len(lines):
        text.append(f"[{left_out} more left out; search to find them.]")
    return DistillReply(text="\n".join(text), metrics=[Metric(name="candidates", value=len(found)), Metric(name="shown", value=len(lines))])
