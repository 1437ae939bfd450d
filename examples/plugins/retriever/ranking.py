"""Okapi BM25."""

import math
import re
from collections.abc import Sequence

WORD = re.compile(r"\w+")


def bm25(query: str, documents: Sequence[str], k1: float = 1.2, b: float = 0.75) -> list[float]:
    """Returns each document's score for the query."""
    texts = [document.casefold() for document in documents]
    lengths = [text.count(" ") + 1 for text in texts]
    mean, scores = sum(lengths) / max(len(texts), 1), [0.0] * len(texts)
    for term in sorted(set(WORD.findall(query.casefold()))):
        whole = re.compile(rf"\b{term}\b")
        # The plain test comes first, since it is many times faster.
        counts = {i: count for i, text in enumerate(texts) if term in text and (count := len(whole.findall(text)))}
        rarity = math.log(1 + (len(texts) - len(counts) + 0.5) / (len(counts) + 0.5))
        for i, count in counts.items():
            scores[i] += rarity * count * (k1 + 1) / (count + k1 * (1 - b + b * lengths[i] / mean))
    return scores


def ranked(scores: Sequence[float]) -> list[int]:
    """Returns the positions of the scores, the highest first."""
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
