"""What each group of features adds to the full recipe, on the folds."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from spacy_csd.components.organization import trainer_for
from spacy_csd.evaluation.metrics import correlation, qwk
from spacy_csd.evaluation.tables import figures_table
from spacy_csd.evaluation.validation import held_out_masks, take
from spacy_csd.organization.reading import Penalties, fit_reader
from spacy_csd.organization.regression import fit_regression
from spacy_csd.organization.scope import Scale, Scope
from spacy_csd.organization.training import with_text
from spacy_csd.util import progress

from .asap import SETS
from .files import publish, read_set
from .prepare import configured_pipeline

SURFACE = ["length", "vocabulary", "sentences", "transitions"]
STRUCTURE = ["csd1", "csd2", "flow", "opening_closing", "topic_shifts"]
GROUPS = [*STRUCTURE, *SURFACE, "content"]
NO_ORDER = Penalties(disorder=0, order_bonus=0)
NO_PENALTIES = replace(NO_ORDER, foreign_passage=0, stray_sentences=0, repetition=0)


def _only(*kept: str) -> tuple[list[str], Penalties]:
    return [group for group in GROUPS if group not in kept], NO_PENALTIES


VARIANTS: dict[str, tuple[list[str], Penalties]] = {
    "everything": ([], Penalties()),
    **{f"without {group}": ([group], Penalties()) for group in GROUPS},
    "without the order model": ([], NO_ORDER),
    "without any penalty": ([], NO_PENALTIES),
    "csd1 alone": _only("csd1"),
    "the five structure groups alone": _only(*STRUCTURE),
    "length alone": _only("length"),
    "the four surface groups alone": _only(*SURFACE),
}


def ablate() -> None:
    lexicon = trainer_for(configured_pipeline()).lexicon
    figures: dict[str, dict[str, Any]] = defaultdict(dict)
    columns = {}
    for essay_set in SETS:
        data = read_set(essay_set)
        estimates, scores = np.empty((2, len(VARIANTS), len(data.labels)))
        for test in progress(list(held_out_masks(data.folds)), f"Set {essay_set}", "fold"):
            essays, labels = with_text(take(data.essays, ~test), data.labels[~test])
            scale = Scale.of(labels)
            reader, readings = fit_reader(essays, lexicon, prompt_specific=True)
            estimates[:, test] = scores[:, test] = scale.commonest
            scope = Scope.of(essays)
            readable = test & [not scope.refusals(essay) for essay in data.essays]
            unseen = [reader.read(essay) for essay in take(data.essays, readable)]
            for row, (without, penalties) in enumerate(VARIANTS.values()):
                regression, _ = fit_regression(readings, labels, without, penalties)
                estimates[row, readable] = scale.contain(regression.predict(unseen))
                scores[row, readable] = scale.nearest(estimates[row, readable])
        for row, name in enumerate(VARIANTS):
            figures[name][f"qwk{essay_set}"] = qwk(data.labels, scores[row])
            figures[name][f"r{essay_set}"] = correlation(data.labels, estimates[row])
        columns[f"qwk{essay_set}"] = (f"Set {essay_set} QWK", ".3f")
        columns[f"r{essay_set}"] = (f"Set {essay_set} r", ".3f")
    publish("ablation", figures, {"Ablation": figures_table(figures, columns)})
