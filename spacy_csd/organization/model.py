"""A trained scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..significance.settings import CurveSettings
from .essay import Essay
from .notes import Note
from .recipes import FullRecipe, PaperRecipe
from .scale import Scale
from .scope import Scope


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
