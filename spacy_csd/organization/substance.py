"""How much each sentence counts: one that repeats another, or is off the topic, earns nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from .essay import Essay

# Similarities are on a scale where two typical sentences of one essay are 0, and equal ones 1.
NEW_BELOW, REPEATED_ABOVE = 0.65, 0.85
OFF_TOPIC_PERCENTILES = (0.5, 5)


@dataclass(frozen=True)
class Substance:
    """Per sentence, from 0 to 1."""

    novelty: np.ndarray
    relevance: np.ndarray  # Of the sentence itself.
    belonging: np.ndarray  # Of the passage around it.

    @property
    def weights(self) -> np.ndarray:
        return np.maximum(self.novelty * self.relevance * self.belonging, 1e-3)


@dataclass(frozen=True)
class SubstanceModel:
    """Thresholds come from the training essays, because each encoder has its own range."""

    typical_similarity: float
    off_topic_below: float
    on_topic_above: float

    def read(self, essay: Essay, foreignness: np.ndarray) -> Substance:
        similarities = essay.similarities()
        earlier = np.tril(similarities, -1).max(axis=1)
        earlier = (earlier - self.typical_similarity) / (1 - self.typical_similarity)
        novelty = np.interp(earlier, [NEW_BELOW, REPEATED_ABOVE], [1, 0])
        thresholds = [self.off_topic_below, self.on_topic_above]
        attachment = _attachment(similarities) if len(essay) > 1 else np.ones(1)
        relevance = np.interp(attachment, thresholds, [0, 1])
        return Substance(novelty, relevance, expit(-1.5 * foreignness))


def fit_substance(essays: Sequence[Essay]) -> SubstanceModel:
    attachments = [_attachment(essay.similarities()) for essay in essays if len(essay) > 1]
    if not attachments:
        return SubstanceModel(0.25, -1.0, -0.5)
    pooled = np.concatenate(attachments)
    low, high = np.percentile(pooled, OFF_TOPIC_PERCENTILES).tolist()
    return SubstanceModel(min(float(pooled.mean()), 0.99), low - 1e-3, high)


def _attachment(similarities: np.ndarray) -> np.ndarray:
    """Each sentence's mean similarity to the others."""
    return (similarities.sum(axis=1) - 1) / (len(similarities) - 1)
