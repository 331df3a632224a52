"""Whether scores see order, resist padding and ignore what should not matter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy
from scipy.stats import spearmanr
from spacy.language import Language

from spacy_csd.components.encoders import pipeline_encoder
from spacy_csd.components.organization import as_essay, trainer_for
from spacy_csd.components.pipelines import analyse
from spacy_csd.embedding.encoder import SentenceEncoder
from spacy_csd.evaluation.predictions import summarize
from spacy_csd.evaluation.tables import figures_table, markdown_table, summary_tables
from spacy_csd.evaluation.validation import fit_folds, held_out_masks, predict_folds, take
from spacy_csd.organization.essay import Essay
from spacy_csd.organization.model import DEFAULT_MODEL, STORE, OrganizationModel

from .alterations import drawn_from, passage_from, reworded, shuffled, with_names
from .asap import SETS
from .default_model import ESSAY_SET, default_trainer
from .files import fold_model_path, publish, read_records, read_set
from .prepare import configured_pipeline

MIN_SENTENCES_FOR_ORDER = 8
RAISED, MOVED = 0.1, 0.25

Sentences = Sequence[Sequence[str]]
# Models, and the fold of each essay: it is scored by the model that did not train on it.
Scorer = tuple[Sequence[OrganizationModel], np.ndarray]


class RememberingEncoder(SentenceEncoder):
    """Most alterations only rearrange sentences that were embedded before."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        super().__init__(encoder.name, encoder.device, encoder.precision)
        self.known: dict[str, np.ndarray] = {}

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        keys = [" ".join(text.split()) for text in sentences]
        new = [key for key in keys if key not in self.known]
        vectors = super().embed(new)
        self.known.update(zip(new, vectors))
        return np.array([self.known[key] for key in keys]) if keys else vectors


class Prober:
    def __init__(self, parser: str) -> None:
        self.parser = spacy.load(parser, enable=["tok2vec", "parser"])
        self.nlp: Language = configured_pipeline()
        shared = pipeline_encoder(self.nlp)
        if isinstance(shared.backend, SentenceEncoder):
            shared.backend = RememberingEncoder(shared.backend)

    def essays(self, texts: Sequence[Any], title: str) -> list[Essay]:
        return [as_essay(doc) for doc in analyse(self.nlp, texts, title)]

    def probe(
        self,
        texts: Sequence[str],
        essays: Sequence[Essay],
        scorers: Mapping[str, Scorer],
        off_topic: Mapping[str, Sentences],
    ) -> dict[str, dict[str, float]]:
        """Each scorer's figures. Essays that it gives no score, altered or not, are left out."""
        rng = Random(0)
        originals = [essay.sentences for essay in essays]
        long_enough = np.array([len(essay) >= MIN_SENTENCES_FOR_ORDER for essay in essays])
        before = {name: estimates(scorer, essays) for name, scorer in scorers.items()}
        figures: dict[str, dict[str, float]] = {name: {} for name in scorers}

        def changes(title: str, altered: Sequence[Any]) -> dict[str, np.ndarray]:
            joined = [" ".join(each) if isinstance(each, list) else each for each in altered]
            after = self.essays(joined, title)
            return {name: estimates(scorers[name], after) - before[name] for name in scorers}

        def record(title: str, change: Mapping[str, np.ndarray], measure: Any, rows: Any) -> None:
            for name, values in change.items():
                figures[name][title] = float(np.mean(measure(values[rows & ~np.isnan(values)])))

        change = changes("shuffled", [shuffled(each, rng) for each in originals])
        record("above its shuffle, 8+ sentences (%)", change, lambda d: 100 * (d < 0), long_enough)
        record("above its shuffle, any length (%)", change, lambda d: 100 * (d < 0), True)
        record("points lost to shuffling", change, np.negative, long_enough)
        sources = [each for each in originals if each]
        change = changes("mixed", [drawn_from(sources, len(each), rng) for each in originals])
        record("points lost by sentences of different essays", change, np.negative, long_enough)

        for title, padded in _paddings(originals, off_topic, rng).items():
            change = changes(title, padded)
            record(f"raised: {title} (%)", change, lambda d: 100 * (d > RAISED), True)
        harmless: dict[str, Sequence[Any]] = {
            "split by the parser": list(self.parser.pipe(texts, batch_size=32)),
            "names for placeholders": [with_names(text, rng) for text in texts],
        }
        for title, altered in harmless.items():
            if altered != texts:
                change = changes(title, altered)
                record(f"moved: {title} (%)", change, lambda d: 100 * (abs(d) >= MOVED), True)
        return figures


def _paddings(
    originals: Sentences, off_topic: Mapping[str, Sentences], rng: Random
) -> dict[str, list[list[str]]]:
    padded = {
        "pasted twice": [[*each, *each] for each in originals],
        "pasted twice, reworded": [
            [*each, *(reworded(s, rng) for s in each)] for each in originals
        ],
    }
    thirds = [max(1, round(len(each) / 3)) for each in originals]
    for source, texts in off_topic.items():
        for kind, pick in (("sentences", drawn_from), ("a passage", passage_from)):
            padded[f"{kind} of {source} appended"] = [
                [*each, *pick(texts, third, rng)] for each, third in zip(originals, thirds)
            ]
    source, texts = next(iter(off_topic.items()))
    padded[f"sentences of {source} in the middle"] = [
        [*each[: len(each) // 2], *drawn_from(texts, third, rng), *each[len(each) // 2 :]]
        for each, third in zip(originals, thirds)
    ]
    return padded


def estimates(scorer: Scorer, essays: Sequence[Essay]) -> np.ndarray:
    """NaN where an essay gets no score."""
    models, folds = scorer
    values = np.empty(len(essays))
    for model, test in zip(models, held_out_masks(folds)):
        values[test] = np.array([a.estimate for a in model.assess(take(essays, test))], dtype=float)
    return values


def probe_table(figures: Mapping[str, Mapping[str, float]]) -> str:
    titles = dict.fromkeys(title for column in figures.values() for title in column)
    rows = [
        [title]
        + [
            format(column[title], "z.1f" if title.endswith("(%)") else "z.2f")
            if title in column
            else ""
            for column in figures.values()
        ]
        for title in titles
    ]
    return markdown_table(["", *figures], rows)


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
