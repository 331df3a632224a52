"""Texts of random, similar and identical sentences, under each measure: Figure 3."""

from collections.abc import Sequence
from random import Random
from typing import Any

from spacy.tokens import Doc

from spacy_csd.components.encoders import pipeline_encoder
from spacy_csd.components.pipelines import analyse, new_pipeline
from spacy_csd.embedding.encoder import SentenceEncoder

from ..alterations import drawn_from, reworded
from .corpus import SIZE, Result
from .shapes import AXIS, FIT_COLUMNS, describe, on_axis

N_TEXTS = 20
N_SENTENCES = 20
MAX_WORDS = 1000
N_BLOCKS = {"sentence": 1000, "word": 300, "text": 60}
MIN_SIMILARITY = 0.9


def baseline_curves(genre: str, docs: Sequence[Doc], axes: Sequence[Any]) -> Result:
    name = docs[0]._.csd_settings["embeddings"]["encoder"]
    settings = {"encoder": name, "sizes": [SIZE]}
    pipelines = {m: new_pipeline(measure=m, n_blocks=n, **settings) for m, n in N_BLOCKS.items()}
    encoder: Any = pipeline_encoder(pipelines["sentence"]).backend
    rng = Random(0)
    sources = [[" ".join(span.text.split()) for span in doc._.csd_sents] for doc in docs]
    seeds = [max(sentences[:5], key=len) for sentences in sources[:N_TEXTS]]
    kinds = {
        genre: [_opening(sentences) for sentences in sources[:N_TEXTS]],
        "random": [drawn_from(sources, N_SENTENCES, rng) for _ in seeds],
        "similar": [_similar(seed, encoder, rng) for seed in seeds],
        "identical": [[seed] * N_SENTENCES for seed in seeds],
    }
    rows = {}
    for (measure, nlp), panel in zip(pipelines.items(), axes):
        for kind, texts in kinds.items():
            analysed = analyse(
                nlp, ["\n\n".join(sentences) for sentences in texts], f"{measure}, {kind}"
            )
            mean = on_axis(list(analysed)).mean(axis=0)
            rows[f"{measure}: {kind}"] = describe(mean)
            panel.plot(AXIS, mean, label=kind)
        panel.set(title=f'measure="{measure}"', xlabel="blocks, best to worst", ylim=(0, 1.03))
    axes[0].set_ylabel("mean score")
    axes[0].legend()
    return Result(rows, {key: FIT_COLUMNS[key] for key in ("best", "worst", "alpha", "beta", "r2")})


def _opening(sentences: list[str]) -> list[str]:
    """The slower measures would take minutes on a long text."""
    kept, words = [], 0
    for sentence in sentences:
        if words < MAX_WORDS:
            kept.append(sentence)
        words += len(sentence.split())
    return kept


def _similar(sentence: str, encoder: SentenceEncoder, rng: Random) -> list[str]:
    """Light rewordings that the encoder finds alike, each to every other."""
    candidates = [sentence, *(reworded(sentence, rng) for _ in range(5 * N_SENTENCES))]
    vectors = encoder.embed(candidates)
    kept = [0]
    for index in range(1, len(candidates)):
        if len(kept) < N_SENTENCES and (vectors[kept] @ vectors[index]).min() > MIN_SIMILARITY:
            kept.append(index)
    return [candidates[index] for index in kept]
