"""The radial kernel of a support vector machine, kept as plain arrays."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

# One extreme feature must not carry an essay away from every support vector.
MAX_DEVIATIONS = 4


@dataclass(frozen=True)
class RadialKernel:
    """exp(-|x - y|^2), between features that were standardized and then scaled."""

    mean: np.ndarray
    precision: np.ndarray  # 1 / standard deviation, and 0 for a feature that never varied.
    scale: np.ndarray
    points: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, sharpness: float, emphasis: np.ndarray | None = None
    ) -> Self:
        """A `sharpness` of 1 is scikit-learn's gamma="scale"."""
        spread = features.std(axis=0)
        precision = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        gamma = sharpness / max(1, int(np.count_nonzero(precision)))
        scale = np.sqrt(gamma) * (np.ones_like(spread) if emphasis is None else emphasis)
        kernel = cls(features.mean(axis=0), precision, scale, features)
        return replace(kernel, points=kernel._scaled(features).astype(np.float32))

    def keeping(self, rows: np.ndarray) -> Self:
        return replace(self, points=self.points[rows])

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.exp(-cdist(self._scaled(features), self.points, "sqeuclidean"))

    def _scaled(self, features: np.ndarray) -> np.ndarray:
        deviations = (features - self.mean) * self.precision
        return self.scale * np.clip(deviations, -MAX_DEVIATIONS, MAX_DEVIATIONS)
