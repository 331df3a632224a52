"""Agreement with the raters, on the paper's 80/20 split and on folds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import spacy

from spacy_csd.components.organization import trainer_for
from spacy_csd.components.pipelines import predict
from spacy_csd.evaluation import metrics
from spacy_csd.evaluation.predictions import summarize
from spacy_csd.evaluation.tables import confusion_table, summary_tables
from spacy_csd.evaluation.validation import compare_on_folds, predict_baselines, take
from spacy_csd.organization.model import RECIPES, STORE

from .asap import SETS
from .files import EssaySet, fold_model_path, pipeline_path, publish, read_docs, read_set
from .prepare import configured_pipeline

PUBLISHED = "the paper's Table 3"
TABLE_3 = {
    7: {"exact": 0.7126, "within_half": 0.8521, "within_one": 0.9908},
    8: {"exact": 0.6719, "within_half": 0.7666, "within_one": 0.9801},
}
RATERS = "rater against rater"


def evaluate() -> None:
    trainer = replace(trainer_for(configured_pipeline()), recipe="full")
    figures: dict[str, Any] = {}
    sections = {}
    for essay_set in SETS:
        data = read_set(essay_set)
        split = _on_split(essay_set, data)
        folds, models = compare_on_folds(
            trainer, data.essays, data.labels, data.folds, data.ratings
        )
        for index, model in enumerate(models):
            STORE.save(model, fold_model_path(essay_set, index))
        folds[RATERS] = summarize_raters(data.ratings)
        split[PUBLISHED] = folds[PUBLISHED] = TABLE_3[essay_set]
        figures[f"set{essay_set}"] = {"split": split, "folds": folds}

        name = f"Set {essay_set}"
        by_fold = ", ".join(f"{value or 0:.3f}" for value in folds["full"]["qwk_by_fold"])
        sections[f"{name}, 80/20 split: {data.in_test.sum()} essays"] = summary_tables(split)
        sections[f"{name}, {len(models)} folds pooled: {len(data.labels)} essays"] = (
            f"{summary_tables(folds)}\n\nQWK of the full recipe by fold: {by_fold}. "
            f"The paper's recipe is exactly right for {folds['paper']['exact']:.1%} of essays. "
            f"The paper reports {TABLE_3[essay_set]['exact']:.1%}, which it calls a binary F1."
        )
        for recipe in RECIPES:
            sections[f"{name}, folds: confusion of the {recipe} recipe"] = confusion_table(
                folds[recipe]
            )
    publish("agreement", figures, sections)


def _on_split(essay_set: int, data: EssaySet) -> dict[str, dict[str, Any]]:
    """The pipelines that `spacy train` saved, on the essays that it held out."""
    docs = list(read_docs(essay_set, "test"))
    systems = {
        recipe: predict(spacy.load(pipeline_path(essay_set, recipe)), docs, f"Split, {recipe}")[0]
        for recipe in RECIPES
    }
    systems.update(predict_baselines(data.essays, data.labels, [data.in_test]))
    labels, ratings = data.labels[data.in_test], take(data.ratings, data.in_test)
    n_words = np.array([essay.n_words for essay in take(data.essays, data.in_test)])
    summaries = {name: summarize(each, labels, n_words, ratings) for name, each in systems.items()}
    return {**summaries, RATERS: summarize_raters(ratings)}


def summarize_raters(ratings: Sequence[Sequence[float]]) -> dict[str, Any]:
    first, second = np.array([of_essay[:2] for of_essay in ratings], dtype=float).T
    summary = {**metrics.agreement(first, second), "pearson": metrics.correlation(first, second)}
    return {**summary, "one_rater_qwk": summary["qwk"], "one_rater_exact": summary["exact"]}
