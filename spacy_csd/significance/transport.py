"""A text as a cloud of weighted points, and solving many blocks of it exactly, on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from scipy.spatial.distance import pdist, squareform

from ..util import batch_by_weight
from .simplex import solve_blocks

MAX_SENTENCES = 10_000

# About a millisecond of work: enough to hide a task's overhead, little enough to share evenly.
EDGES_PER_TASK = 150_000


def check_sentence_count(n: int) -> None:
    if n > MAX_SENTENCES:
        raise ValueError(
            f"This text has {n:,} sentences, and the limit is {MAX_SENTENCES:,}. "
            "Split it, for example into chapters, and analyse each part."
        )


class Cloud:
    """n > 0 vectors with positive masses, and the Euclidean distances between them."""

    def __init__(self, vectors: np.ndarray, mass: np.ndarray) -> None:
        check_sentence_count(len(vectors))
        # Fresh float64 copies: a kernel compiles again for read-only or float32 arrays.
        self.vectors = np.array(vectors, dtype=np.float64)
        self.mass = np.array(mass, dtype=np.float64)
        if self.vectors.ndim != 2 or self.mass.shape != self.vectors.shape[:1] or not len(self):
            raise ValueError("A cloud needs an n x d array of vectors and n masses, with n > 0.")
        if not (np.isfinite(self.vectors).all() and np.isfinite(self.mass).all()):
            raise ValueError("Vectors and masses must be finite.")
        if self.mass.min() <= 0:
            raise ValueError("Masses must be positive.")
        # From differences rather than cosines, so that duplicates are exactly 0 apart.
        self.distances = squareform(pdist(self.vectors))
        self.diameter = float(self.distances.max())

    def __len__(self) -> int:
        return len(self.mass)


class Problem(NamedTuple):
    """Blocks of one cloud, as a boolean array of blocks x sentences with no empty row."""

    cloud: Cloud
    blocks: np.ndarray

    @property
    def edges(self) -> int:
        """The size of the first block's transportation problem."""
        size = int(self.blocks[0].sum())
        return size * (len(self.cloud) - size)


Solver = Callable[[Sequence[Problem]], list[np.ndarray]]


def solve_on_cpu(problems: Sequence[Problem]) -> list[np.ndarray]:
    """EMD(block, text) for every block of every problem."""
    results = [np.empty(len(problem.blocks)) for problem in problems]
    pieces = []
    for problem, result in zip(problems, results):
        edges = problem.edges + 1
        length = max(1, EDGES_PER_TASK // edges)
        for start in range(0, len(result), length):
            part = slice(start, start + length)
            pieces.append((problem.cloud, problem.blocks[part], result[part], edges))

    def solve(task: list) -> None:
        for cloud, blocks, result, _ in task:
            result[:] = solve_blocks(cloud.distances, cloud.diameter, cloud.mass, blocks)

    tasks = batch_by_weight(pieces, lambda piece: len(piece[1]) * piece[3], EDGES_PER_TASK)
    # A pool that outlived the call would hang in a forked child.
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        list(pool.map(solve, tasks))
    return results
