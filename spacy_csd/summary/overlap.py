"""The word-overlap summarizer: the best-connected sentence of each paragraph."""

from collections.abc import Sequence

import numpy as np

from ..text.arrays import sparse_incidence


def overlap_scores(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """Summed over all other sentences: the words that two share, over their mean length."""
    incidence = sparse_incidence(sentences)
    lengths = np.array([len(words) for words in sentences])
    scores = -incidence.sum(axis=1) / lengths
    # Sentences of one length share a divisor, which spares the n x n table.
    for length in np.unique(lengths):
        holders = incidence[np.flatnonzero(lengths == length)].sum(axis=0)
        scores += incidence @ holders / ((lengths + length) / 2)
    return scores


def overlap_summary(
    sentences: Sequence[Sequence[str]], paragraph_starts: Sequence[int], count: int | None
) -> list[int]:
    """One sentence for each paragraph, or `count`: the paragraphs' best, then their runners-up."""
    costs = -overlap_scores(sentences).round(9)
    paragraphs = np.split(costs, list(paragraph_starts[1:]))
    places = np.concatenate([part.argsort(kind="stable").argsort() for part in paragraphs])
    return sorted(np.lexsort((costs, places))[: count or len(paragraphs)].tolist())
