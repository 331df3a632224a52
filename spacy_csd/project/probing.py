"""Scoring altered essays from their text, as a user's pipeline would."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from ..components.embeddings import EmbeddingsComponent
from ..components.essays import as_essay
from ..components.pipelines import analyse
from ..components.stages import find_stage
from ..embedding.encoder import SentenceEncoder
from ..evaluation.tables import markdown_table
from ..evaluation.validation import held_out_masks, take
from ..organization.essay import Essay
from ..organization.model import OrganizationModel
from .alterations import drawn_from, passage_from, reworded, shuffled, with_names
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
        embeddings = find_stage(self.nlp, EmbeddingsComponent)
        if isinstance(embeddings.encoder, SentenceEncoder):
            embeddings.encoder = RememberingEncoder(embeddings.encoder)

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
        own = [essay.sentences for essay in essays]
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

        change = changes("shuffled", [shuffled(each, rng) for each in own])
        record("above its shuffle, 8+ sentences (%)", change, lambda d: 100 * (d < 0), long_enough)
        record("above its shuffle, any length (%)", change, lambda d: 100 * (d < 0), True)
        record("points lost to shuffling", change, np.negative, long_enough)
        sources = [each for each in own if each]
        change = changes("mixed", [drawn_from(sources, len(each), rng) for each in own])
        record("points lost by sentences of different essays", change, np.negative, long_enough)

        for title, padded in _paddings(own, off_topic, rng).items():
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
    own: Sentences, off_topic: Mapping[str, Sentences], rng: Random
) -> dict[str, list[list[str]]]:
    padded = {
        "pasted twice": [[*each, *each] for each in own],
        "pasted twice, reworded": [[*each, *(reworded(s, rng) for s in each)] for each in own],
    }
    thirds = [max(1, round(len(each) / 3)) for each in own]
    for source, texts in off_topic.items():
        for kind, pick in (("sentences", drawn_from), ("a passage", passage_from)):
            padded[f"{kind} of {source} appended"] = [
                [*each, *pick(texts, third, rng)] for each, third in zip(own, thirds)
            ]
    source, texts = next(iter(off_topic.items()))
    padded[f"sentences of {source} in the middle"] = [
        [*each[: len(each) // 2], *drawn_from(texts, third, rng), *each[len(each) // 2 :]]
        for each, third in zip(own, thirds)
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
    titles = dict.fromkeys(title for own in figures.values() for title in own)
    rows = [
        [title]
        + [
            format(own[title], "z.1f" if title.endswith("(%)") else "z.2f") if title in own else ""
            for own in figures.values()
        ]
        for title in titles
    ]
    return markdown_table(["", *figures], rows)
