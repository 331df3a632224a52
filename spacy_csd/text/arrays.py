"""Small array helpers for values that belong to sentences."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array

# A vector that is next to the mean has no direction but rounding noise.
SHORTEST_CENTRED = 0.05
ROWS_AT_ONCE = 256


def count_matrix(bags: Iterable[Iterable[Hashable]]) -> tuple[csr_array, list]:
    """How often each bag holds each item, and the items in order of first appearance."""
    columns, starts, items = _numbered(bags)
    matrix = csr_array((np.ones(len(columns)), columns, starts), (len(starts) - 1, len(items)))
    matrix.sum_duplicates()
    return matrix, items


def sparse_incidence(bags: Iterable[Iterable[Hashable]]) -> csr_array:
    """Which items each bag holds, as 0 and 1."""
    return count_matrix(bags)[0].sign()


def tf_idf(counts: csr_array, idf: np.ndarray) -> csr_array:
    """With rows of unit length, or empty."""
    weighted = csr_array(counts * idf)
    return csr_array(weighted / np.sqrt((weighted**2).sum(axis=1)).clip(1e-9)[:, None])


def incidence(bags: Sequence[Iterable[Hashable]]) -> np.ndarray:
    """`sparse_incidence` as a dense array, which is far quicker for an essay."""
    columns, starts, items = _numbered(bags)
    matrix = np.zeros((len(bags), len(items)), dtype=np.float32)
    matrix[np.repeat(np.arange(len(bags)), np.diff(starts)), columns] = 1
    return matrix


def _numbered(bags: Iterable[Iterable[Hashable]]) -> tuple[np.ndarray, list[int], list]:
    """The items' numbers end to end, where each bag's start, and the items."""
    items: dict[Hashable, int] = {}
    columns: list[int] = []
    starts = [0]
    for bag in bags:
        columns += [items.setdefault(item, len(items)) for item in bag]
        starts.append(len(columns))
    return np.array(columns, dtype=np.int64), starts, list(items)


def standardized(values: np.ndarray) -> np.ndarray:
    """The floor keeps rounding noise from looking like a pattern where all values are equal."""
    return (values - values.mean()) / (values.std() + 1e-3)


def centred(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors without what the whole text shares, at unit length again."""
    offsets = vectors - vectors.mean(axis=0)
    return offsets / np.linalg.norm(offsets, axis=1, keepdims=True).clip(SHORTEST_CENTRED)


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` on torch's threads. NumPy's own would fight the encoder's for the cores."""
    kind = np.result_type(left, right)
    first, second = (torch.from_numpy(np.require(side, kind, "W")) for side in (left, right))
    return (first @ second).numpy()


def cosine_rows(vectors: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """All cosines between unit vectors, a few rows at a time, each with its first row's index."""
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        yield start, product(vectors[start : start + ROWS_AT_ONCE], vectors.T)


def closest_on_each_side(cosines: np.ndarray, start: int, apart: int, floor: float) -> np.ndarray:
    """For rows of `cosine_rows`: the highest at least `apart` sentences before, and after."""
    before = np.tri(len(cosines), cosines.shape[1], start - apart, dtype=bool)
    after = ~np.tri(len(cosines), cosines.shape[1], start + apart - 1, dtype=bool)
    sides = [np.where(side, cosines, np.float32(floor)).max(axis=1) for side in (before, after)]
    return np.column_stack(sides)
