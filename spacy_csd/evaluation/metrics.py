"""Measures of agreement. None stands for one that the data leaves undefined."""

from collections.abc import Sequence
from typing import Any

import numpy as np

N_RESAMPLES = 1000


def qwk(labels: np.ndarray, scores: np.ndarray) -> float | None:
    """Quadratic weighted kappa, on differences in points, so that absent levels are harmless."""
    by_chance = labels.var() + scores.var() + (labels.mean() - scores.mean()) ** 2
    return float(1 - ((labels - scores) ** 2).mean() / by_chance) if by_chance > 1e-12 else None


def qwk_interval(labels: np.ndarray, scores: np.ndarray) -> list[float] | None:
    """The middle 95% of QWK over bootstrap samples of the essays."""
    rng = np.random.default_rng(0)
    samples = (rng.integers(len(labels), size=len(labels)) for _ in range(N_RESAMPLES))
    kappas = [k for rows in samples if (k := qwk(labels[rows], scores[rows])) is not None]
    return np.percentile(kappas, [2.5, 97.5]).tolist() if kappas else None


def within(labels: np.ndarray, scores: np.ndarray, points: float) -> float:
    return float((np.abs(labels - scores) <= points + 1e-9).mean())


def confusion(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The levels that occur, and counts with a row per label and a column per score."""
    levels, codes = np.unique(np.round([labels, scores], 9).ravel(), return_inverse=True)
    counts = np.zeros((len(levels), len(levels)), dtype=int)
    np.add.at(counts, (codes[: len(labels)], codes[len(labels) :]), 1)
    return levels, counts


def f1_scores(labels: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """The levels' F1 scores, averaged plainly (macro) and by their share of the labels."""
    _, counts = confusion(labels, scores)
    f1 = 2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1))
    return float(f1.mean()), float(f1 @ counts.sum(axis=1) / len(labels))


def correlation(a: np.ndarray, b: np.ndarray, controls: np.ndarray | None = None) -> float | None:
    """Pearson's r, or the partial r after regressing both on the columns of `controls`."""
    design = np.column_stack([np.ones(len(a)), *([] if controls is None else [controls])])
    pair = np.column_stack([a, b])
    residuals = pair - design @ np.linalg.lstsq(design, pair)[0]
    return float(np.corrcoef(residuals.T)[0, 1]) if residuals.std(axis=0).min() > 1e-9 else None


def standardized_difference(labels: np.ndarray, scores: np.ndarray) -> float | None:
    """Mean score less mean label, in pooled standard deviations."""
    pooled = np.sqrt((labels.var() + scores.var()) / 2)
    return float((scores.mean() - labels.mean()) / pooled) if pooled > 0 else None


def prmse(ratings: Sequence[Sequence[float]], estimates: np.ndarray) -> float | None:
    """The share of the true scores' variance that the estimates explain, net of raters' noise."""
    counts = np.array([len(of_essay) for of_essay in ratings])
    means = np.array([np.mean(of_essay) for of_essay in ratings])
    total, n = counts.sum(), len(counts)
    if total == n or n < 2:
        return None
    noise = sum(np.var(of_essay) * len(of_essay) for of_essay in ratings) / (total - n)
    between = counts @ (means - counts @ means / total) ** 2
    true_variance = (between - (n - 1) * noise) / (total - counts @ counts / total)
    error = (counts @ (means - estimates) ** 2 - n * noise) / total
    return float(1 - error / true_variance) if true_variance > 0 else None


def agreement(labels: np.ndarray, scores: np.ndarray) -> dict[str, Any]:
    macro, weighted = f1_scores(labels, scores)
    return {
        "qwk": qwk(labels, scores),
        "exact": within(labels, scores, 0),
        "within_half": within(labels, scores, 0.5),
        "within_one": within(labels, scores, 1),
        "f1_macro": macro,
        "f1_weighted": weighted,
    }
