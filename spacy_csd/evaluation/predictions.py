"""A system's predictions for graded essays, and every figure that is reported about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..organization.model import Assessment
from . import metrics


@dataclass(frozen=True)
class Predictions:
    scores: np.ndarray
    estimates: np.ndarray
    intervals: np.ndarray  # essays x 2; NaN where there is none.
    n_refused: int = 0

    @classmethod
    def of(cls, assessments: Sequence[Assessment], commonest: Sequence[float] | float) -> Self:
        """An essay that got no score still counts, with the commonest training label."""
        numbers = np.array([(each.score, each.estimate) for each in assessments], dtype=float).T
        scores, estimates = np.where(np.isnan(numbers), commonest, numbers)
        intervals = np.array([each.interval or (np.nan, np.nan) for each in assessments])
        return cls(scores, estimates, intervals, int(np.isnan(numbers[0]).sum()))

    @classmethod
    def plain(cls, scores: np.ndarray, estimates: np.ndarray) -> Self:
        return cls(scores, estimates, np.full((len(scores), 2), np.nan))


def summarize(
    predictions: Predictions,
    labels: np.ndarray,
    n_words: np.ndarray,
    ratings: Sequence[Sequence[float]] | None = None,
) -> dict[str, Any]:
    """`ratings` holds each essay's two or more whole-point ratings, where they are known."""
    scores, estimates = predictions.scores, predictions.estimates
    low, high = predictions.intervals.T
    covered = ((low - 1e-9 <= labels) & (labels <= high + 1e-9))[~np.isnan(low)]
    levels, counts = metrics.confusion(labels, scores)
    length = np.column_stack([np.log1p(n_words), np.sqrt(n_words)])
    summary = {
        **metrics.agreement(labels, scores),
        "qwk_interval": metrics.qwk_interval(labels, scores),
        "pearson": metrics.correlation(labels, estimates),
        "pearson_beyond_length": metrics.correlation(labels, estimates, length),
        "smd": metrics.standardized_difference(labels, scores),
        "coverage": float(covered.mean()) if covered.size else None,
        "refused": predictions.n_refused,
        "confusion": {"levels": levels.tolist(), "counts": counts.tolist()},
    }
    if ratings is not None:
        singles = np.array([of_essay[:2] for of_essay in ratings]).T.ravel()
        whole_points = np.tile(np.floor(estimates + 0.5), 2)
        summary["one_rater_qwk"] = metrics.qwk(singles, whole_points)
        summary["one_rater_exact"] = metrics.within(singles, whole_points, 0)
        summary["prmse"] = metrics.prmse(ratings, estimates)
    return summary
