"""Features of how an essay's sentences are arranged, by group."""

import numpy as np

from ..text.arrays import standardized
from .essay import Essay

SHIFT_WINDOW = 3


def structure_features(essay: Essay) -> dict[str, list[float]]:
    n = len(essay)
    similarities = essay.similarities()
    typical = (similarities.sum() - n) / max(1, n * n - n)
    steps = similarities.diagonal(1) - typical if n > 1 else np.zeros(1)
    salience = standardized(essay.significance)
    x = (np.arange(n) + 0.5) / n
    opening = np.exp(-8 * x) / np.exp(-8 * x).sum()
    closing = opening[::-1]
    shifts = _topic_shifts(similarities, typical)
    # Neighbouring sizes say much the same, so they are averaged in up to three bands.
    curves = essay.csd1_features
    bands = [band.mean(axis=0) for band in np.array_split(curves, min(3, len(curves)))]
    return {
        "csd1": [value for b in bands for value in (b.mean(), np.log(b[0] - b[-1] + 1e-3))],
        "csd2": [
            essay.significance.mean(),
            (salience * (x - 0.5)).mean(),
            (salience * np.cos(2 * np.pi * x)).mean(),
        ],
        "flow": [steps.mean(), steps.std()],
        "opening_closing": [
            opening @ salience,
            closing @ salience,
            opening @ (similarities - typical) @ closing,
        ],
        "topic_shifts": [shifts.mean(), shifts.std()],
        "paragraphs": _paragraph_features(essay, shifts),
    }


def _topic_shifts(similarities: np.ndarray, typical: float) -> np.ndarray:
    """At each gap, how much less alike than usual the few sentences on either side are."""
    n = len(similarities)
    if n < 2:
        return np.zeros(1)
    offset = np.arange(n) - np.arange(1, n)[:, None]
    before = (offset < 0) & (offset >= -SHIFT_WINDOW)
    after = (offset >= 0) & (offset < SHIFT_WINDOW)
    across = ((before @ similarities) * after).sum(axis=1)
    return typical - across / (before.sum(axis=1) * after.sum(axis=1))


def _paragraph_features(essay: Essay, shifts: np.ndarray) -> list[float]:
    starts = np.array(essay.paragraph_starts)
    shares = np.add.reduceat(essay.sentence_words, starts) / essay.n_words
    at_breaks = shifts[starts[1:] - 1].mean() - shifts.mean() if len(starts) > 1 else 0.0
    return [np.log(len(starts)), shares.max(), shares[0], shares[-1], at_breaks]
