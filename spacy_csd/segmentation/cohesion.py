"""Segments by the method of Chan et al. (2000): a network of ties, its SVD, and clusters."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import eigsh

from .runs import Runs

LONGEST_SEGMENT = 1000
DENSE_SOLVER_LIMIT = 400
# Per square root of the number of sentences, in units of one coordinate's variance.
PENALTY = 0.6
SHORT_TEXT = 20  # Below this the penalty stays, or a few sentences would each stand alone.
SHARPNESS = 1.0


def lateral_weights(ties: Iterable[np.ndarray]) -> np.ndarray:
    """Equation 7. Ties are on different scales, so each is first brought to a mean of 1."""
    total = np.zeros((), dtype=np.float32)
    for tie in ties:
        weights = tie.astype(np.float32)
        np.fill_diagonal(weights, 0)
        total = total + weights / max(weights.mean(), 1e-9)
    return total


def coordinates(weights: np.ndarray, rank: int) -> np.ndarray:
    """n x `rank`: the columns of B in W = BΣBᵀ with the highest values, each times its value."""
    n = len(weights)
    if not weights.any():
        return np.zeros((n, rank))
    if n > DENSE_SOLVER_LIMIT:
        values, vectors = eigsh(weights, rank, which="LA", v0=np.ones(n))
    else:
        values, vectors = eigh(
            weights.astype(np.float64), subset_by_index=(max(0, n - rank), n - 1)
        )
    points = (vectors * values.clip(0))[:, ::-1].astype(np.float64)
    points *= np.where((points**3).sum(axis=0) < 0, -1, 1)  # A vector's sign is arbitrary.
    return np.pad(points, ((0, 0), (0, rank - len(values))))


def shift_probabilities(points: np.ndarray) -> np.ndarray:
    """For each gap, that the sentences on its two sides belong to different clusters.

    A cluster is a run of sentences that point the same way, as a sentence's distance from the
    origin says little more than how long it is.
    """
    if len(points) < 2:
        return np.empty(0)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    directions = points / lengths.clip(1e-6 * lengths.max() + 1e-12)
    offsets = directions - directions.mean(axis=0)
    scaled = offsets / max(np.sqrt((offsets**2).sum(axis=1).mean()), 1e-3)
    runs = Runs(scaled, LONGEST_SEGMENT)
    return runs.boundary_probabilities(PENALTY * max(len(points), SHORT_TEXT) ** 0.5, SHARPNESS)
