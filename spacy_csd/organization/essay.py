"""What the scorers see of a text."""

from dataclasses import dataclass

import numpy as np

from ..text.prose import Prose


@dataclass(frozen=True, eq=False)
class Essay(Prose):
    significance: np.ndarray
    csd1_features: np.ndarray  # sizes x positions

    def similarities(self) -> np.ndarray:
        vectors = self.vectors.astype(np.float64)
        return vectors @ vectors.T
