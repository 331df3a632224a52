"""A trained scorer: its two recipes, its assessments, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..significance.settings import CurveSettings
from ..storage import Store
from .content import ContentWeights
from .essay import Essay
from .notes import Note, explain
from .order import OrderModel
from .reading import Penalties, Reader
from .regression import Regression
from .scope import Scale, Scope
from .svm import Classifier, RadialKernel
from .unity import SubstanceModel, UnityModel

RECIPES = ("full", "paper")

DEFAULT_MODEL = Path(__file__).parent / "default"
FIRST_MODEL = Path(__file__).parent / "first"  # Shipped in 0.1.0, and kept for its vectorizers.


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


@dataclass(frozen=True)
class Assessment:
    """The numbers are None where no score can be backed, and the notes then say why."""

    notes: list[Note]
    score: float | None = None
    estimate: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Source:
    """What made a model's features."""

    encoder: str
    fingerprint: str
    curves: CurveSettings


@dataclass(frozen=True)
class OrganizationModel:
    source: Source
    scope: Scope
    scale: Scale
    recipe: FullRecipe | PaperRecipe
    errors: np.ndarray  # The 10th and 90th percentiles of label - estimate on held-out essays.

    def assess(self, essays: Sequence[Essay]) -> list[Assessment]:
        refusals = [self.scope.refusals(essay) for essay in essays]
        accepted = [essay for essay, reasons in zip(essays, refusals) if not reasons]
        scored = iter(self.score(accepted))
        return [Assessment(reasons) if reasons else next(scored) for reasons in refusals]

    def score(self, essays: Sequence[Essay]) -> list[Assessment]:
        """For essays that are known to be in scope."""
        estimates = self.recipe.estimate(essays, self.scale) if essays else []
        return [self._assessment(estimate, notes) for estimate, notes in estimates]

    def _assessment(self, estimate: float, notes: list[Note]) -> Assessment:
        score = float(self.scale.nearest(np.array(estimate)))
        low, high = np.clip(estimate + self.errors, *self.scale.levels[[0, -1]]).tolist()
        interval = (min(low, score, estimate), max(high, score, estimate))
        return Assessment(notes, score, estimate, interval)


PARTS: dict[str, type] = {
    "classifier": Classifier,
    "content": ContentWeights,
    "curves": CurveSettings,
    "full": FullRecipe,
    "kernel": RadialKernel,
    "order": OrderModel,
    "paper": PaperRecipe,
    "penalties": Penalties,
    "reader": Reader,
    "regression": Regression,
    "scale": Scale,
    "scope": Scope,
    "source": Source,
    "substance": SubstanceModel,
    "unity": UnityModel,
}

STORE = Store(OrganizationModel, 2, PARTS)
