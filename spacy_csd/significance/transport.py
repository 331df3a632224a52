"""Solving many blocks exactly, on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from ..batching import batch_by_weight
from .cloud import Problem
from .simplex import solve_blocks

Solver = Callable[[Sequence[Problem]], list[np.ndarray]]

# About a millisecond of work: enough to hide a task's overhead, little enough to share evenly.
EDGES_PER_TASK = 150_000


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
