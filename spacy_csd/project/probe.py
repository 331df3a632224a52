"""Whether scores see order, resist padding and ignore what should not matter."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from ..components.essays import trainer_for
from ..corpus.asap import SETS
from ..evaluation.predictions import summarize
from ..evaluation.tables import figures_table, summary_tables
from ..evaluation.validation import fit_folds, predict_folds
from ..organization.storage import DEFAULT_MODEL, STORE
from .default_model import ESSAY_SET, default_trainer
from .files import fold_model_path, publish, read_records, read_set
from .probing import Prober, Scorer, Sentences, estimates, probe_table


def probe(news: Path, letters: Path, parser: str) -> None:
    """The models of the folds, and the shipped default's recipe, on ASAP."""
    prober = Prober(parser)
    off_topic = _off_topic(prober, news, letters)
    sets = {essay_set: read_set(essay_set) for essay_set in SETS}
    figures: dict[str, Any] = {}
    for essay_set, data in sets.items():
        indexes = range(len(np.unique(data.folds)))
        models = [STORE.load(fold_model_path(essay_set, index)) for index in indexes]
        paper = replace(trainer_for(prober.nlp), recipe="paper")
        scorers: dict[str, Scorer] = {
            f"Set {essay_set}": (models, data.folds),
            f"Set {essay_set}, paper": (
                fit_folds(paper, data.essays, data.labels, data.folds),
                data.folds,
            ),
        }
        if essay_set == ESSAY_SET:
            models = fit_folds(default_trainer(letters), data.essays, data.labels, data.folds)
            scorers[f"Set {essay_set}, default's recipe"] = (models, data.folds)
            n_words = np.array([essay.n_words for essay in data.essays])
            predictions = predict_folds(models, data.essays, data.folds)
            agreement = {"default": summarize(predictions, data.labels, n_words, data.ratings)}
        else:
            scorers[f"Set {essay_set}, shipped"] = _shipped(len(data.essays))
        others = [e.sentences for n in SETS if n != essay_set for e in sets[n].essays if len(e)]
        sources = {**off_topic, "the other set": others}
        figures.update(prober.probe(data.texts, data.essays, scorers, sources))
    sections = {
        "Altered essays": probe_table(figures),
        f"The shipped default's recipe on Set {ESSAY_SET}'s folds": summary_tables(agreement),
    }
    publish("probes", {"altered": figures, **agreement}, sections)


def transfer(ellipse: Path, news: Path, letters: Path, parser: str) -> None:
    """The shipped default on ELLIPSE's odd rows; even ones guided the choice of features."""
    records = read_records(ellipse, "text", "cohesion")[1::2]
    texts, cohesion = [r["text"] for r in records], [float(r["cohesion"]) for r in records]
    prober = Prober(parser)
    off_topic = _off_topic(prober, news, letters)
    essays = prober.essays(texts, "ELLIPSE")
    scorer = _shipped(len(essays))
    estimated = estimates(scorer, essays)
    refused = np.isnan(estimated)
    estimated[refused] = scorer[0][0].scale.commonest
    ranks = {
        "shipped default": {
            "spearman": spearmanr(estimated, cohesion)[0],
            "refused": int(refused.sum()),
            "mean": estimated.mean(),
        },
        "word count": {"spearman": spearmanr([e.n_words for e in essays], cohesion)[0]},
    }
    columns = {
        "spearman": ("Spearman with cohesion", ".3f"),
        "mean": ("mean estimate", ".2f"),
        "refused": ("unscored", "d"),
    }
    altered = prober.probe(texts, essays, {"ELLIPSE, shipped": scorer}, off_topic)
    sections = {
        f"ELLIPSE: {len(essays)} essays": figures_table(ranks, columns),
        "Altered essays": probe_table(altered),
    }
    publish("transfer", {"ranks": ranks, "altered": altered}, sections)


def _shipped(n_essays: int) -> Scorer:
    return [STORE.load(DEFAULT_MODEL)], np.zeros(n_essays)


def _off_topic(prober: Prober, news: Path, letters: Path) -> dict[str, Sentences]:
    """The sentences of the odd rows; even ones were used to set the penalties."""
    sources: dict[str, Sentences] = {}
    for name, path in (("news", news), ("letters", letters)):
        texts = [record["text"] for record in read_records(path, "text")[1::2]]
        sources[name] = [essay.sentences for essay in prober.essays(texts, name) if len(essay)]
    return sources
