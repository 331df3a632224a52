"""Searching for the block of sentences with the best MoverScore."""

import math

import numpy as np

from ..significance.blocks import choose_blocks
from ..significance.transport import Cloud, Problem, Solver

MAX_EDGES = 250_000  # Of one block's transportation problem.
WORK_FOR_ALL, WORK_PER_ROUND = 20_000_000, 10_000_000
MIN_TRIES, MAX_ROUNDS = 30, 40


def best_block(vectors: np.ndarray, mass: np.ndarray, size: int, solve: Solver) -> list[int]:
    """The best of all blocks where they are few, and else a good one, improved by exchanges."""
    n = len(mass)
    if size >= n:
        return list(range(n))
    edges = size * (n - size)
    if edges > MAX_EDGES:
        raise ValueError(
            f'method="block" cannot search for {size:,} of {n:,} sentences: those kept times those '
            f"left out may be {MAX_EDGES:,}. Ask for fewer, or use the default method."
        )
    # Solving a block takes time with its edges, and with the square of the longer side.
    cloud, work = Cloud(vectors, mass), edges + n * n // 4
    if size == 1:
        return [int((cloud.distances @ cloud.mass).round(9).argmin())]
    if math.comb(n, size) <= WORK_FOR_ALL // work:
        blocks = choose_blocks(n, size, None, seed=0)
        return np.flatnonzero(blocks[solve([Problem(cloud, blocks)])[0].argmin()]).tolist()
    block = _covering(cloud, size)
    distance = solve([Problem(cloud, block[None])])[0][0]
    for _ in range(MAX_ROUNDS):
        bounds = _bounds_after_exchange(cloud, block).ravel()
        tried = bounds.argsort(kind="stable")[: max(MIN_TRIES, WORK_PER_ROUND // work)]
        leaving, entering = np.divmod(tried[bounds[tried] < distance], n)
        if not len(leaving):
            break
        blocks, rows = np.tile(block, (len(leaving), 1)), np.arange(len(leaving))
        blocks[rows, np.flatnonzero(block)[leaving]], blocks[rows, entering] = False, True
        [distances] = solve([Problem(cloud, blocks)])
        if distances.min() > distance - 1e-12:
            break
        block, distance = blocks[distances.argmin()], distances.min()
    return np.flatnonzero(block).tolist()


def _bounds_after_exchange(cloud: Cloud, block: np.ndarray) -> np.ndarray:
    """Leaving x entering: the cost of moving each sentence to its nearest, a bound on EMD."""
    members, share = cloud.distances[block], cloud.mass / cloud.mass.sum()
    owners = members.argmin(axis=0)
    nearest, second = np.partition(members, 1, axis=0)[:2]
    bounds = np.full(members.shape, np.inf)
    for entering in np.flatnonzero(~block):
        kept, orphaned = (np.minimum(cloud.distances[entering], cost) for cost in (nearest, second))
        extra = np.bincount(owners, share * (orphaned - kept), len(members))
        bounds[:, entering] = share @ kept + extra
    return bounds


def _covering(cloud: Cloud, size: int) -> np.ndarray:
    """Greedily, the block that has a sentence near each of the text's."""
    block, nearest = np.zeros(len(cloud), dtype=bool), np.full(len(cloud), cloud.diameter)
    for _ in range(size):
        costs = np.array([np.minimum(row, nearest) @ cloud.mass for row in cloud.distances])
        chosen = np.where(block, np.inf, costs).argmin()
        block[chosen], nearest = True, np.minimum(nearest, cloud.distances[chosen])
    return block
