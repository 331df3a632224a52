"""The labels that a model can give."""

from dataclasses import dataclass
from typing import Self

import numpy as np

MAX_LEVELS = 201


@dataclass(frozen=True)
class Scale:
    levels: np.ndarray
    commonest: float

    @classmethod
    def of(cls, labels: np.ndarray) -> Self:
        """The labels seen, and the levels between them if they lie on a regular grid."""
        levels, counts = np.unique(labels, return_counts=True)
        commonest = float(levels[counts.argmax()])
        steps = (levels - levels[0]) / np.diff(levels).min()
        if steps[-1] < MAX_LEVELS and np.allclose(steps, steps.round(), rtol=0, atol=1e-6):
            levels = np.linspace(levels[0], levels[-1], round(steps[-1]) + 1).round(9)
        return cls(levels, commonest)

    def nearest(self, estimates: np.ndarray) -> np.ndarray:
        return self.levels[np.searchsorted((self.levels[:-1] + self.levels[1:]) / 2, estimates)]

    def contain(self, estimates: np.ndarray) -> np.ndarray:
        """Bend estimates into the scale, keeping their order and their nearest levels."""
        for end, neighbour in (self.levels[[0, 1]], self.levels[[-1, -2]]):
            margin = (end - neighbour) / 2
            beyond = np.maximum((estimates - (end - margin)) / margin, 0)
            estimates = np.where(beyond > 0, end - margin / (1 + beyond), estimates)
        return estimates
