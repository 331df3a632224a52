"""Which blocks of sentences to score: all of them where they are few, else a sample."""

import math
import warnings
from fractions import Fraction

import numpy as np

from ..util import ForkSafeLock, kernel

MAX_BLOCK_CELLS = 150_000_000

_FILTERING = ForkSafeLock()  # All threads share one list of warning filters.


def block_size(share: float, n: int) -> int:
    """max(1, floor(share * n)) in exact arithmetic; in floats, 0.7 * 90 is 62.99..."""
    return max(1, math.floor(Fraction(str(round(share, 6))) * n))


def choose_blocks(
    n: int, size: int, n_blocks: int | None, seed: int, clusters: np.ndarray | None = None
) -> np.ndarray:
    """Blocks of `size` out of n sentences, as a boolean array of blocks x sentences.

    With `clusters` (a label per sentence), half of a sample is stratified by them, as in section
    4.1 of the paper. The draw depends on the arguments alone.
    """
    possible = math.comb(n, size)
    count = possible if n_blocks is None else min(possible, n_blocks)
    if count * n > MAX_BLOCK_CELLS:
        raise ValueError(
            f"n_blocks={n_blocks} asks for too many blocks of {size} out of {n} sentences. "
            f"Set n_blocks to {MAX_BLOCK_CELLS // n:,} or fewer for a text of this length."
        )
    if count == possible:
        return _enumerate(n, size, count)
    rng = np.random.default_rng([seed, n, size])
    n_stratified = 0 if clusters is None else count // 2
    uniform = _draw(rng, np.arange(n), np.array([0, n]), np.full((count - n_stratified, 1), size))
    if clusters is None:
        return uniform
    counts = np.bincount(clusters)
    quotas = _quotas(rng, counts, size, n_stratified)
    edges = np.concatenate([[0], counts.cumsum()])
    return np.vstack([uniform, _draw(rng, np.argsort(clusters, kind="stable"), edges, quotas)])


def cluster_sentences(distances: np.ndarray, seed: int) -> np.ndarray:
    """Labels from affinity propagation; one cluster (so a uniform draw) if it never converges."""
    from sklearn.cluster import affinity_propagation
    from sklearn.exceptions import ConvergenceWarning

    for damping in (0.5, 0.9):
        with _FILTERING, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All samples have mutually equal similarities")
            warnings.simplefilter("error", ConvergenceWarning)
            try:
                return affinity_propagation(-(distances**2), damping=damping, random_state=seed)[1]
            except ConvergenceWarning:
                continue
    return np.zeros(len(distances), dtype=np.int64)


def _quotas(rng: np.random.Generator, counts: np.ndarray, size: int, n_blocks: int) -> np.ndarray:
    """Each cluster's proportional share of a block, rounded at random so that it sums to `size`."""
    n = counts.sum()
    offsets = rng.integers(n, size=(n_blocks, 1))
    return np.diff((size * counts.cumsum() + offsets) // n, axis=1, prepend=0)


@kernel
def _draw(
    rng: np.random.Generator, members: np.ndarray, edges: np.ndarray, quotas: np.ndarray
) -> np.ndarray:
    """Draw quotas[block, s] of members[edges[s]:edges[s + 1]], by partial shuffles in place."""
    blocks = np.zeros((len(quotas), len(members)), dtype=np.bool_)
    for block in range(len(quotas)):
        for stratum in range(len(edges) - 1):
            start, end = edges[stratum], edges[stratum + 1]
            for taken in range(start, start + quotas[block, stratum]):
                pick = taken + int(rng.random() * (end - taken))
                members[taken], members[pick] = members[pick], members[taken]
                blocks[block, members[taken]] = True
    return blocks


@kernel
def _enumerate(n: int, size: int, count: int) -> np.ndarray:
    blocks = np.zeros((count, n), dtype=np.bool_)
    chosen = np.arange(size)
    for block in range(count):
        for sentence in chosen:
            blocks[block, sentence] = True
        last = size - 1
        while last > 0 and chosen[last] == n - size + last:
            last -= 1
        chosen[last] += 1
        for later in range(last + 1, size):
            chosen[later] = chosen[later - 1] + 1
    return blocks
