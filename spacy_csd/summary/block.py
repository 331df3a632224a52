"""Searching for the block of sentences with the best MoverScore."""

import math

import numpy as np

from ..significance.blocks import choose_blocks
from ..significance.cloud import Cloud, Problem
from ..significance.transport import Solver

MAX_EDGES = 250_000  # Of one block's transportation problem.
EDGES_PER_ROUND = 20_000_000
MAX_BLOCKS_PER_ROUND = 50_000
MAX_ROUNDS = 40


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
    cloud, per_round = Cloud(vectors, mass), min(MAX_BLOCKS_PER_ROUND, EDGES_PER_ROUND // edges)
    if math.comb(n, size) <= per_round:
        blocks = choose_blocks(n, size, None, seed=0)
        return np.flatnonzero(blocks[solve([Problem(cloud, blocks)])[0].argmin()]).tolist()
    rng, block = np.random.default_rng(0), _covering(cloud, size)
    distance = solve([Problem(cloud, block[None])])[0][0]
    for _ in range(MAX_ROUNDS):
        leaving, entering = np.divmod(rng.permutation(edges)[:per_round], n - size)
        blocks, rows = np.tile(block, (len(leaving), 1)), np.arange(len(leaving))
        blocks[rows, np.flatnonzero(block)[leaving]] = False
        blocks[rows, np.flatnonzero(~block)[entering]] = True
        [distances] = solve([Problem(cloud, blocks)])
        if distances.min() < distance - 1e-12:
            block, distance = blocks[distances.argmin()], distances.min()
        elif edges <= per_round:  # Every exchange has been tried.
            break
    return np.flatnonzero(block).tolist()


def _covering(cloud: Cloud, size: int) -> np.ndarray:
    """Greedily, the block that has a sentence near each of the text's: a lower bound on EMD."""
    block, nearest = np.zeros(len(cloud), dtype=bool), np.full(len(cloud), cloud.diameter)
    for _ in range(size):
        costs = np.array([np.minimum(row, nearest) @ cloud.mass for row in cloud.distances])
        chosen = np.where(block, np.inf, costs).argmin()
        block[chosen], nearest = True, np.minimum(nearest, cloud.distances[chosen])
    return block
