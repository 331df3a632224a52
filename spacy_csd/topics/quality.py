"""How good a topic is. Each measure is a mean over its top 5, 10, 15 and 20 terms."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import sparray

from .corpus import Counts

QUALITIES = ("weight", "npmi", "coherence")
TOPIC_MEASURES = (
    "entropy",
    "n_topics",
    *(f"{quality}_{form}" for quality in QUALITIES for form in ("threshold", "cosine")),
)


TOP_COUNTS = (5, 10, 15, 20)


class Reference:
    """The corpus that frequencies and co-occurrences come from."""

    def __init__(self, counts: Counts) -> None:
        self.columns = {term: index for index, term in enumerate(counts.terms)}
        self.matrix, self.n_words = counts.matrix.tocsc(), max(1, counts.n_words)

    def weight(self, terms: Sequence[str]) -> float:
        """The terms' mean frequency, per million words."""
        frequencies = self._counts(terms).sum(axis=0) * 1e6 / self.n_words
        return float(np.mean([frequencies[:count].mean() for count in TOP_COUNTS]))

    def npmi(self, terms: Sequence[str]) -> float:
        """ln(p(a, b) / p(a) p(b)) / -ln p(a, b) over pairs, where p is a share of the units.

        Terms that never meet have -1. A term that the corpus lacks says nothing, and has 0.
        """
        present = self._counts(terms).sign()
        together = (present.T @ present).toarray() / present.shape[0]
        apart = np.outer(together.diagonal(), together.diagonal())
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = np.log(together / apart) / -np.log(together)
        limits = [apart == 0, together == 0, together == 1]
        return _over_pairs(np.select(limits, [0, -1, 1], pairs))

    def _counts(self, terms: Sequence[str]) -> sparray:
        known = np.array([term in self.columns for term in terms])
        return self.matrix[:, [self.columns.get(term, 0) for term in terms]] * known


def embedding_distance(vectors: np.ndarray) -> float:
    """The paper's Q: the mean cosine distance between the terms' unit vectors. Lower is tighter."""
    return _over_pairs(1 - vectors @ vectors.T)


def _over_pairs(values: np.ndarray) -> float:
    if len(values) < 2:
        return 0.0
    tops = (values[:count, :count] for count in TOP_COUNTS)
    return float(np.mean([top[np.triu_indices(len(top), 1)].mean() for top in tops]))
