"""Block distances for texts too long to solve block by block.

A few Sinkhorn iterations give every block a cheap stand-in for its distance: for all blocks at
once they are matrix products. Exact solves of the first blocks then set its level and spread.
"""

import numpy as np
import torch

from .transport import Problem, Solver

# Every block of a text with up to 500 sentences is solved exactly.
MAX_EXACT_EDGES = 250 * 250
MAX_EXACT_WORK = 1000 * MAX_EXACT_EDGES
ITERATIONS = 4
SHARPNESS = 40  # The kernel's smallest entry is exp(-40), which float32 still holds.
BLOCKS_AT_ONCE = 1000
CALIBRATION_ROUNDS = (16, 32, 64, 128)
# The calibrated level's standard error, in standard deviations of the distances.
TOLERANCE = 0.05


def needs_estimate(problem: Problem) -> bool:
    return problem.edges > MAX_EXACT_EDGES and problem.edges * len(problem.blocks) > MAX_EXACT_WORK


def estimate_distances(problem: Problem, solve: Solver, device: str = "cpu") -> np.ndarray:
    """Estimates whose distribution matches that of the exact distances of sampled blocks."""
    cloud, blocks = problem
    if cloud.diameter == 0:
        return np.zeros(len(blocks))
    proxy = _entropic_distances(problem, device)
    exact = np.empty(0)
    for count in CALIBRATION_ROUNDS:
        exact = np.concatenate([exact, *solve([Problem(cloud, blocks[len(exact) : count])])])
        if count >= len(blocks):
            return exact
        known = proxy[:count]
        # Matching spreads, where a regression would shrink the curve towards its mean.
        slope = exact.std() / known.std() if known.std() > 0 else 0.0
        if (exact - slope * known).std() <= TOLERANCE * exact.std() * np.sqrt(count):
            break
    return np.maximum(exact.mean() + slope * (proxy - known.mean()), 0.0)


def _entropic_distances(problem: Problem, device: str) -> np.ndarray:
    """(1 - p) times the dual value of entropic transport from block to rest, up to a factor."""
    cloud, blocks = problem
    kernel = torch.from_numpy(cloud.distances).to(device, torch.float32)
    kernel.mul_(-SHARPNESS / cloud.diameter).exp_()
    mass = torch.from_numpy(cloud.mass / cloud.mass.sum()).to(device, torch.float32)
    values = []
    for chunk in torch.from_numpy(blocks).split(BLOCKS_AT_ONCE):
        inside = chunk.to(device)
        source, target = mass * inside, mass * ~inside
        rest = target.sum(1, keepdim=True)
        source, target = source / source.sum(1, keepdim=True), target / rest
        scaling = source
        for _ in range(ITERATIONS):
            at_target = (scaling / scaling.amax(1, keepdim=True)) @ kernel
            at_source = (target / at_target) @ kernel
            scaling = source / at_source
        dual = (source * at_source.log() + target * at_target.log()).sum(1, dtype=torch.float64)
        values.append(-rest[:, 0] * dual)
    return torch.cat(values).cpu().numpy()
