"""The same solver on a CUDA device: a thread per block, across problems and documents."""

from collections.abc import Sequence

import numpy as np
from numba import cuda

from .simplex import carve_workspace, solve_block, workspace_length
from .transport import Problem, solve_on_cpu

THREADS_PER_GROUP = 64
WORKSPACE_BYTES = 2_000_000_000
# A GPU thread is far slower than a core, so few blocks, or very large ones, stay on the CPU.
MIN_BLOCKS = 1000
MAX_SENTENCES = 500


def solve_where_best(problems: Sequence[Problem], device_index: int) -> list[np.ndarray]:
    small = [problem for problem in problems if len(problem.cloud) <= MAX_SENTENCES]
    if sum(len(problem.blocks) for problem in small) < MIN_BLOCKS:
        return solve_on_cpu(problems)
    large = [problem for problem in problems if len(problem.cloud) > MAX_SENTENCES]
    on_gpu, on_cpu = iter(solve_on_gpu(small, device_index)), iter(solve_on_cpu(large))
    return [next(on_gpu if len(p.cloud) <= MAX_SENTENCES else on_cpu) for p in problems]


def solve_on_gpu(problems: Sequence[Problem], device_index: int = 0) -> list[np.ndarray]:
    """EMD(block, text) for every block of every problem, in one launch."""
    clouds = list(dict.fromkeys(problem.cloud for problem in problems))
    slots = {cloud: slot for slot, cloud in enumerate(clouds)}
    n = max(len(cloud) for cloud in clouds)
    # Every cloud is stored in the first rows of its own band of one n-column array.
    starts = np.cumsum([0, *map(len, clouds)])
    distances = np.zeros((starts[-1], n))
    for start, cloud in zip(starts, clouds):
        distances[start : start + len(cloud), : len(cloud)] = cloud.distances
    counts = [len(problem.blocks) for problem in problems]
    owners = np.repeat([slots[problem.cloud] for problem in problems], counts)
    inputs = (
        distances,
        np.array([cloud.diameter for cloud in clouds]),
        np.concatenate([cloud.mass for cloud in clouds]),
        starts,
        owners,
        np.concatenate([problem.blocks.ravel() for problem in problems]),
        np.concatenate([[0], np.diff(starts)[owners].cumsum()]),
    )
    n_threads = min(len(owners), WORKSPACE_BYTES // (8 * workspace_length(n) + 12 * n))
    n_groups = -(-n_threads // THREADS_PER_GROUP)
    with cuda.gpus[device_index]:
        indices = cuda.device_array((n_threads, 3 * n), np.uint32)
        numbers = cuda.device_array((n_threads, workspace_length(n)), np.int64)
        result = cuda.device_array(len(owners), np.float64)
        arguments = [cuda.to_device(array) for array in inputs]
        solve_blocks_kernel[n_groups, THREADS_PER_GROUP](*arguments, indices, numbers, result)
        return np.split(result.copy_to_host(), np.cumsum(counts)[:-1])


@cuda.jit
def solve_blocks_kernel(
    distances: np.ndarray,
    diameters: np.ndarray,
    masses: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    cells: np.ndarray,
    offsets: np.ndarray,
    indices: np.ndarray,
    numbers: np.ndarray,
    result: np.ndarray,
) -> None:
    thread = cuda.grid(1)
    if thread >= len(indices):
        return
    for block in range(thread, len(result), len(indices)):
        owner = owners[block]
        start, end = starts[owner], starts[owner + 1]
        work = carve_workspace(indices[thread], numbers[thread], end - start)
        members = cells[offsets[block] : offsets[block + 1]]
        result[block] = solve_block(
            distances[start:end], diameters[owner], masses[start:end], members, work
        )
