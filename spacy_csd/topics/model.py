"""A fitted topic model, and the complexity of a text in its terms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import entr

from ..storage import Store
from .em import infer
from .quality import QUALITIES, TOP_COUNTS, TOPIC_MEASURES
from .settings import TopicSettings


def top_terms(phi: np.ndarray, terms: list[str]) -> list[list[str]]:
    orders = np.argsort(-phi.T, axis=1, kind="stable")[:, : TOP_COUNTS[-1]]
    return [[terms[i] for i in order if topic[i] > 0] for topic, order in zip(phi.T, orders)]


@dataclass(frozen=True, eq=False)
class TopicModel:
    lang: str
    stop_words: list[str]
    settings: TopicSettings
    terms: list[str]
    phi: np.ndarray  # terms x topics, the corpus's largest topic first
    prior: np.ndarray
    qualities: np.ndarray  # QUALITIES x topics

    @cached_property
    def top_terms(self) -> list[list[str]]:
        return top_terms(self.phi, self.terms)

    @property
    def mean_qualities(self) -> dict[str, float]:
        return dict(zip(QUALITIES, self.qualities.mean(axis=1).tolist()))

    @cached_property
    def _rows(self) -> dict[str, int]:
        """A term that ARTM has taken out of every topic is as good as unknown."""
        return {self.terms[row]: row for row in np.flatnonzero(self.phi.any(axis=1)).tolist()}

    def distribution(self, terms: Iterable[str]) -> np.ndarray | None:
        """None if the model knows none of the terms."""
        counts = Counter(self._rows[term] for term in terms if term in self._rows)
        if not counts:
            return None
        rows, uses = np.array(sorted(counts.items())).T
        return infer(rows, uses, self.phi, self.prior)

    def measure(self, terms: Iterable[str]) -> dict[str, Any]:
        shares = self.distribution(terms)
        if shares is None:
            return {"distribution": None, **dict.fromkeys(TOPIC_MEASURES), "n_topics": 0}
        main = shares > 1 / len(shares) + 1e-12
        values: list[float | None] = [float(entr(shares).sum()), int(main.sum())]
        for scores in self.qualities:
            size = np.linalg.norm(shares) * np.linalg.norm(scores)
            values.append(float(scores[main].mean()) if main.any() else None)
            values.append(float(1 - shares @ scores / size) if size else None)
        return {"distribution": shares.tolist(), **dict(zip(TOPIC_MEASURES, values))}


STORE = Store(TopicModel, 1, {"settings": TopicSettings})
