"""Runs of consecutive sentences: how alike two are, and where the text divides into tight ones."""

import numpy as np
from scipy.sparse import csr_array

from ..text.arrays import product
from ..util import kernel

ROWS_AT_ONCE = 256
NEGLIGIBLE = 20.0  # In log odds.


class Runs:
    """The squared length of the sum of every run of up to `longest` vectors.

    All dot products between neighbouring runs follow from it, in time and memory that grow with
    n x `longest`.
    """

    def __init__(self, vectors: np.ndarray | csr_array, longest: int) -> None:
        self.n = vectors.shape[0]
        self.squares = np.zeros((self.n + 1, min(longest, self.n) + 1))
        for start in reversed(range(0, self.n, ROWS_AT_ONCE)):
            end = start + ROWS_AT_ONCE
            rows, columns = vectors[start:end], vectors[start : min(self.n, end + longest)].T
            is_dense = isinstance(rows, np.ndarray)
            dense = product(rows, columns) if is_dense else (rows @ columns).toarray()
            _add_squares(self.squares, np.ascontiguousarray(dense, dtype=np.float64), start)

    def square(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return self.squares[start, end - start]

    def dot(self, start: np.ndarray, middle: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Between the sums of [start, middle) and [middle, end)."""
        parts = self.square(start, middle) + self.square(middle, end)
        return (self.square(start, end) - parts) / 2

    def windows(self, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each gap: where the run before it starts, the gap, and where the run after ends."""
        gaps = np.arange(1, self.n)
        return np.maximum(gaps - width, 0), gaps, np.minimum(gaps + width, self.n)

    def cosine_across(self, width: int) -> np.ndarray:
        start, gaps, end = self.windows(width)
        lengths = np.sqrt((self.square(start, gaps) * self.square(gaps, end)).clip(0) + 1e-6)
        return self.dot(start, gaps, end) / lengths

    def boundary_probabilities(self, penalty: float, sharpness: float) -> np.ndarray:
        """For each gap, over all divisions of the text into runs.

        A division weighs exp(-sharpness x (the squared distances of the vectors to their runs'
        means + penalty x the number of runs)).
        """
        return _marginals(self.squares, float(penalty), float(sharpness))


@kernel
def _add_squares(squares: np.ndarray, dots: np.ndarray, start: int) -> None:
    for row in range(len(dots) - 1, -1, -1):
        added = -dots[row, row]
        for length in range(1, min(squares.shape[1], dots.shape[1] - row + 1)):
            added += 2 * dots[row, row + length - 1]
            squares[start + row, length] = squares[start + row + 1, length - 1] + added


@kernel
def _marginals(squares: np.ndarray, penalty: float, sharpness: float) -> np.ndarray:
    n, longest = squares.shape[0] - 1, squares.shape[1] - 1
    before, after, terms = np.zeros(n + 1), np.zeros(n + 1), np.empty(longest)
    for done in range(1, n + 1):
        count, rest = min(done, longest), n - done
        for length in range(1, count + 1):
            fit = squares[done - length, length] / length - penalty
            terms[length - 1] = before[done - length] + sharpness * fit
        before[done] = _log_sum(terms, count)
        for length in range(1, count + 1):
            fit = squares[rest, length] / length - penalty
            terms[length - 1] = after[rest + length] + sharpness * fit
        after[rest] = _log_sum(terms, count)
    return np.minimum(np.exp(before + after - before[n])[1:n], 1.0)


@kernel
def _log_sum(terms: np.ndarray, count: int) -> float:
    highest, total = -np.inf, 0.0
    for index in range(count):
        highest = max(highest, terms[index])
    for index in range(count):
        if terms[index] > highest - NEGLIGIBLE:
            total += np.exp(terms[index] - highest)
    return highest + np.log(total)
