"""Held-out predictions of the recipes, and of the baselines that they must beat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..organization.essay import Essay
from ..organization.model import Assessment, OrganizationModel
from ..organization.scope import MAX_LEVELS, Scale
from ..organization.svm import RadialKernel, fit_classifier, fit_stretched_svr
from ..organization.training import Trainer
from ..util import progress
from .metrics import qwk
from .predictions import Predictions, summarize

T = TypeVar("T")

N_FOLDS = 5


def take(items: Sequence[T], mask: np.ndarray) -> list[T]:
    return [item for item, chosen in zip(items, mask) if chosen]


def stratified_folds(labels: np.ndarray, texts: Sequence[str], seed: int = 0) -> np.ndarray:
    """Deal the essays out in order of label. Copies of one text go to the same fold."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    keys = [" ".join(text.split()) for text in texts]
    dealt: dict[str, int] = {}
    for index in shuffled[np.argsort(labels[shuffled], kind="stable")]:
        dealt.setdefault(keys[index], len(dealt) % N_FOLDS)
    return np.array([dealt[key] for key in keys])


def held_out_masks(folds: np.ndarray) -> Iterator[np.ndarray]:
    return (folds == fold for fold in np.unique(folds))


def compare_on_folds(
    trainer: Trainer,
    essays: Sequence[Essay],
    labels: np.ndarray,
    folds: np.ndarray,
    ratings: Sequence[Sequence[float]] | None = None,
) -> tuple[dict[str, dict[str, Any]], list[OrganizationModel]]:
    """Summaries of the trainer's recipe, the paper's and the baselines; and the former's models."""
    tests = list(held_out_masks(folds))
    if any(len(np.unique(labels[~test])) < 2 for test in tests):
        raise ValueError(
            "Nearly every essay has the same score, so a fold is left with only that one. "
            "Add essays with other scores."
        )
    models = fit_folds(trainer, essays, labels, folds)
    systems = {trainer.recipe: predict_folds(models, essays, folds)}
    if trainer.recipe != "paper" and len(np.unique(labels)) <= MAX_LEVELS:
        paper = fit_folds(replace(trainer, recipe="paper"), essays, labels, folds)
        systems["paper"] = predict_folds(paper, essays, folds)
    systems.update(predict_baselines(essays, labels, tests))
    n_words = np.array([essay.n_words for essay in essays])
    summaries = {
        name: {
            **summarize(predictions, labels, n_words, ratings),
            "qwk_by_fold": [qwk(labels[test], predictions.scores[test]) for test in tests],
        }
        for name, predictions in systems.items()
    }
    return summaries, models


def fit_folds(
    trainer: Trainer, essays: Sequence[Essay], labels: np.ndarray, folds: np.ndarray
) -> list[OrganizationModel]:
    """For each fold, a model that has seen nothing of it."""
    tests = progress(list(held_out_masks(folds)), f"Folds, {trainer.recipe}", "fold")
    return [trainer.fit(take(essays, ~test), labels[~test]) for test in tests]


def predict_folds(
    models: Sequence[OrganizationModel], essays: Sequence[Essay], folds: np.ndarray
) -> Predictions:
    assessments: dict[int, Assessment] = {}
    commonest = np.empty(len(essays))
    for model, test in zip(models, held_out_masks(folds)):
        assessments.update(zip(np.flatnonzero(test).tolist(), model.assess(take(essays, test))))
        commonest[test] = model.scale.commonest
    return Predictions.of([assessments[row] for row in range(len(essays))], commonest.tolist())


def predict_baselines(
    essays: Sequence[Essay], labels: np.ndarray, tests: Sequence[np.ndarray]
) -> dict[str, Predictions]:
    """For the essays that some mask in `tests` holds out, fitted on those that it leaves."""
    lengths = np.log1p([(essay.n_words, len(essay)) for essay in essays])
    svr, rounded, svc, commonest = np.full((4, len(labels)), np.nan)
    for test in tests:
        scale = Scale.of(labels[~test])
        kernel = RadialKernel.fit(lengths[~test], sharpness=0.3)
        coefficients, intercept, _ = fit_stretched_svr(kernel(lengths[~test]), labels[~test])
        svr[test] = scale.contain(kernel(lengths[test]) @ coefficients + intercept)
        rounded[test] = scale.nearest(svr[test])
        commonest[test] = scale.commonest
        if len(scale.levels) <= MAX_LEVELS:
            svc[test] = fit_classifier(lengths[~test], labels[~test])[0].predict(lengths[test])
    tested = np.any(tests, axis=0)
    systems = {
        "length only, SVR": (rounded, svr),
        "length only, SVC": (svc, svc),
        "commonest label": (commonest, commonest),
    }
    return {
        name: Predictions.plain(scores[tested], estimates[tested])
        for name, (scores, estimates) in systems.items()
        if not np.isnan(scores[tested]).any()
    }
