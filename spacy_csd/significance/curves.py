"""CSD-1 and CSD-2, from sections 4 and 7 of the paper, with MSc = 1 / (1 + EMD)."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Self

import numpy as np

from ..util import batch_by_weight
from .blocks import block_size, choose_blocks, cluster_sentences
from .estimate import estimate_distances, needs_estimate
from .measures import Measure
from .settings import CurveSettings
from .transport import Cloud, Problem, Solver, solve_on_cpu

KEY_SENTENCE_SHARE = 0.3
FEATURE_POSITIONS = (0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95)
BYTES_PER_BATCH = 64_000_000


@dataclass
class TextCurves:
    csd1: dict[float, np.ndarray]
    extremes: dict[float, np.ndarray]  # The sentences of the best block, and of the worst.
    significance: np.ndarray
    exact: bool = True

    @classmethod
    def of_nothing(cls, settings: CurveSettings) -> Self:
        extremes = dict.fromkeys(settings.sizes, np.empty((2, 0), dtype=np.int64))
        return cls(dict.fromkeys(settings.sizes, np.empty(0)), extremes, np.empty(0))

    def record(self, sizes: list[float], blocks: np.ndarray, scores: np.ndarray) -> None:
        ends = blocks[[scores.argmax(), scores.argmin()]]
        for size in sizes:
            self.csd1[size] = -np.sort(-scores)
            self.extremes[size] = ends.nonzero()[1].reshape(2, -1)

    @property
    def csd2(self) -> np.ndarray:
        """The key sentences' significance, and 0 elsewhere. Ties go to the earlier sentence."""
        n_key = block_size(KEY_SENTENCE_SHARE, len(self.significance))
        key = np.argsort(-self.significance.round(12), kind="stable")[:n_key]
        profile = np.zeros_like(self.significance)
        profile[key] = self.significance[key]
        return profile

    @property
    def features(self) -> dict[str, float | None]:
        """Each curve read at ten positions."""
        features: dict[str, float | None] = {}
        for size, curve in self.csd1.items():
            names = feature_names(size)
            if len(curve):
                features.update(zip(names, read_curve(curve, FEATURE_POSITIONS).tolist()))
            else:
                features.update(dict.fromkeys(names))
        return features


def feature_names(size: float) -> list[str]:
    return [f"csd1_{size}_at_{x}" for x in FEATURE_POSITIONS]


def read_curve(curve: np.ndarray, positions: Sequence[float] | np.ndarray) -> np.ndarray:
    """Interpolate a CSD-1 curve, whose j-th of N scores stands at x = j / N."""
    return np.interp(positions, np.arange(1, len(curve) + 1) / len(curve), curve)


def binned(profile: np.ndarray, n_bins: int) -> np.ndarray:
    """The mean of a value per sentence over equal parts of the text, which may split one."""
    area = np.concatenate([[0], profile.cumsum()]) / len(profile)
    edges = np.interp(np.linspace(0, 1, n_bins + 1), np.linspace(0, 1, len(area)), area)
    return np.diff(edges) * n_bins


def compute_curves(
    texts: Sequence[tuple[np.ndarray, np.ndarray]], settings: CurveSettings, device: str = "cpu"
) -> list[TextCurves]:
    """The curves of each text, given as its n x d sentence vectors and n masses."""
    results = [TextCurves.of_nothing(settings) for _ in texts]

    def jobs() -> Iterator[tuple[Problem, TextCurves, list[float]]]:
        for (vectors, mass), curves in zip(texts, results):
            if len(mass):
                cloud = Cloud(vectors, mass)
                # A block of one sentence has only one way to spread its mass.
                curves.significance = 1 / (1 + cloud.distances @ cloud.mass / cloud.mass.sum())
                yield from ((p, curves, sizes) for p, sizes in _problems(cloud, settings))

    solve = solver_for(device)
    for batch in batch_by_weight(jobs(), lambda job: _n_bytes(job[0]), BYTES_PER_BATCH):
        solved = iter(solve([problem for problem, _, _ in batch if not needs_estimate(problem)]))
        for problem, curves, sizes in batch:
            if needs_estimate(problem):
                distances, curves.exact = estimate_distances(problem, solve, device), False
            else:
                distances = next(solved)
            curves.record(sizes, problem.blocks, 1 / (1 + distances))
    return results


def measure_curves(
    text: tuple[np.ndarray, np.ndarray], measure: Measure, settings: CurveSettings
) -> TextCurves:
    """The curves of the same blocks that `compute_curves` would take, under another measure."""
    cloud, curves = Cloud(*text), TextCurves.of_nothing(settings)
    curves.significance = measure(np.eye(len(cloud), dtype=bool))
    for problem, sizes in _problems(cloud, settings):
        curves.record(sizes, problem.blocks, measure(problem.blocks))
    curves.exact = measure.exact
    return curves


def _problems(cloud: Cloud, settings: CurveSettings) -> Iterator[tuple[Problem, list[float]]]:
    """One problem per number of sentences in a block, with the sizes that come to that number."""
    n = len(cloud)
    sizes_by_count: dict[int, list[float]] = {}
    for size in settings.sizes:
        sizes_by_count.setdefault(block_size(size, n), []).append(size)
    clusters = None
    if settings.sampler == "paper":
        clusters = cluster_sentences(cloud.distances, settings.seed)
    for count, sizes in sizes_by_count.items():
        blocks = choose_blocks(n, count, settings.n_blocks, settings.seed, clusters)
        yield Problem(cloud, blocks), sizes


def _n_bytes(problem: Problem) -> int:
    return problem.blocks.nbytes + problem.cloud.distances.nbytes


def solver_for(device: str) -> Solver:
    if not device.startswith("cuda"):
        return solve_on_cpu
    # numba-cuda needs `row_stack`, which NumPy 2.5 removed.
    if find_spec("numba_cuda") is None or not hasattr(np, "row_stack"):
        warnings.warn(
            "Blocks are solved on the CPU, with the same results. To solve them on the GPU, "
            "install spacy-csd's cuda12 or cuda13 extra, which brings numba-cuda and NumPy 2.4.",
            stacklevel=2,
        )
        return solve_on_cpu
    from .gpu import solve_where_best

    return partial(solve_where_best, device_index=int(device.partition(":")[2] or 0))
