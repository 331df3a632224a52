"""The two ways from an essay to an estimate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .essay import Essay
from .notes import Note, explain
from .reading import Reader
from .regression import Regression
from .scale import Scale
from .svm import Classifier

RECIPES = ("full", "paper")


@dataclass(frozen=True)
class PaperRecipe:
    """Section 6 of the paper: an SVC on the CSD-1 features. Its estimates are labels."""

    classifier: Classifier

    def estimate(self, essays: Sequence[Essay], scale: Scale) -> list[tuple[float, list[Note]]]:
        return [(label, []) for label in self.classifier.predict(csd1_matrix(essays)).tolist()]


@dataclass(frozen=True)
class FullRecipe:
    reader: Reader
    regression: Regression

    def estimate(self, essays: Sequence[Essay], scale: Scale) -> list[tuple[float, list[Note]]]:
        readings = [self.reader.read(essay) for essay in essays]
        estimates = scale.contain(self.regression.predict(readings)).tolist()
        notes = (explain(*pair, self.regression.penalties) for pair in zip(essays, readings))
        return list(zip(estimates, notes))


def csd1_matrix(essays: Sequence[Essay]) -> np.ndarray:
    return np.array([essay.csd1_features.ravel() for essay in essays])
