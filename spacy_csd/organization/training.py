"""From graded essays to a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .essay import Essay
from .model import RECIPES, FullRecipe, OrganizationModel, PaperRecipe, Source, csd1_matrix
from .reading import fit_reader
from .regression import fit_regression
from .scope import MAX_LEVELS, Scale, Scope
from .svm import fit_classifier

MIN_ESSAYS = 30
MAX_ESSAYS = 20_000


def check_labels(labels: np.ndarray, recipe: str, min_essays: int = MIN_ESSAYS) -> None:
    """Refuse what cannot be trained on; callers use it before they spend time on embedding."""
    if recipe not in RECIPES:
        raise ValueError(f'recipe={recipe!r} is unknown. Use "full" or "paper".')
    if len(labels) < min_essays:
        raise ValueError(
            f"Training needs at least {min_essays} scored essays with text, and got "
            f"{len(labels)}. A few hundred give a useful model."
        )
    if len(labels) > MAX_ESSAYS:
        raise ValueError(
            f"Training takes at most {MAX_ESSAYS:,} essays, and got {len(labels):,}. Use a sample."
        )
    if not np.isfinite(labels).all():
        raise ValueError("Every score must be a finite number.")
    n_levels = len(np.unique(labels))
    if n_levels < 2:
        raise ValueError(
            f"Every essay has the score {labels[0]:g}. Training needs two or more scores."
        )
    if recipe == "paper" and n_levels > MAX_LEVELS:
        raise ValueError(
            f"The paper recipe treats each score as a class, and there are {n_levels}. "
            "Round the scores, or use the full recipe."
        )


@dataclass(frozen=True)
class Trainer:
    source: Source
    lexicon: Sequence[str]
    recipe: str = "full"
    prompt_specific: bool = True
    word_range: tuple[int, int] | None = None
    unscored: Sequence[Essay] = ()

    def fit(self, essays: Sequence[Essay], labels: np.ndarray) -> OrganizationModel:
        essays, labels = with_text(essays, labels)
        check_labels(labels, self.recipe)
        scale = Scale.of(labels)
        recipe: FullRecipe | PaperRecipe
        if self.recipe == "paper":
            classifier, held_out = fit_classifier(csd1_matrix(essays), labels)
            recipe = PaperRecipe(classifier)
        else:
            reader, readings = fit_reader(essays, self.lexicon, self.prompt_specific, self.unscored)
            regression, held_out = fit_regression(readings, labels)
            recipe, held_out = FullRecipe(reader, regression), scale.contain(held_out)
        errors = np.percentile(labels - held_out, [10, 90])
        scope = Scope.of(essays, self.word_range)
        return OrganizationModel(self.source, scope, scale, recipe, errors)


def with_text(essays: Sequence[Essay], labels: np.ndarray) -> tuple[list[Essay], np.ndarray]:
    kept = [index for index, essay in enumerate(essays) if len(essay)]
    return [essays[index] for index in kept], labels[kept]
