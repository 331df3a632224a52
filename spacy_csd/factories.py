"""Every registration with spaCy.

spaCy imports this module for every pipeline in the environment, so it imports nothing heavy until
a factory is called.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .significance.settings import DEFAULT_SIZES, CurveSettings

MAX_CHARACTERS = 5_000_000

HARDWARE = {"device": None, "n_threads": None}
EMBEDDINGS = {"encoder": None, "precision": "float32", **HARDWARE}
CURVES = {**vars(CurveSettings()), "sizes": list(DEFAULT_SIZES), "n_blocks": "auto", **HARDWARE}
ORGANIZATION = {"organization_model": "default", **HARDWARE}
SISTER = {"method": "default", "encoder": None, "precision": None, **HARDWARE}
SEGMENTS = {
    **dict.fromkeys(["n_segments", "ties", "thesaurus", "idf", "rank"]),
    "spans_key": "csd_segments",
    **SISTER,
}
SUMMARY = {"n_sentences": None, "ratio": None, "spans_key": "csd_summary", **SISTER}
CLAIMS = {
    **dict.fromkeys(["topic", "threshold", "aliases", "lexicon"]),
    "spans_key": "csd_claims",
    **SISTER,
}

SETS_SPANS = ["doc.spans"]
SETS_EMBEDDINGS = ["token.is_sent_start", "doc.sents", "doc._.csd_sents", "doc._.csd_embeddings"]
SETS_CURVES = [
    "doc._.csd1",
    "doc._.csd1_fit",
    "doc._.csd1_best",
    "doc._.csd1_worst",
    "doc._.csd2",
    "doc._.csd_features",
    "doc._.csd_exact",
    "span._.csd_significance",
]
SETS_ORGANIZATION = [
    f"doc._.organization_{name}" for name in ("score", "estimate", "interval", "notes")
]
SCORE_WEIGHTS: dict[str, float | None] = {"organization_qwk": 1.0, "organization_exact": 0.0}


@Language.factory("csd_embeddings", default_config=EMBEDDINGS, assigns=SETS_EMBEDDINGS)
def make_embeddings(
    nlp: Language,
    name: str,
    encoder: str | None,
    precision: str,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """Sentence vectors: `nlp.add_pipe("csd_embeddings", config={"precision": "fast"})`."""
    from .components.checks import refuse_second_writer
    from .components.embeddings import EmbeddingsComponent

    refuse_second_writer(nlp, name, "doc._.csd_embeddings")
    return EmbeddingsComponent(
        nlp, name, encoder=encoder, precision=precision, device=device, n_threads=n_threads
    )


@Language.factory(
    "csd_curves", default_config=CURVES, requires=["doc._.csd_embeddings"], assigns=SETS_CURVES
)
def make_curves(
    nlp: Language,
    name: str,
    sizes: Any,
    n_blocks: Any,
    sampler: str,
    measure: str,
    seed: Any,
    idf: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """CSD-1 and CSD-2: `nlp.add_pipe("csd_curves", config={"sizes": [0.3]})`."""
    from .components.curves import CurvesComponent

    settings = CurveSettings(sizes, n_blocks, sampler, measure, seed)
    measurer = _measurer(nlp, device)
    return CurvesComponent(nlp, name, settings, measurer, idf=idf, n_threads=n_threads)


@Language.factory(
    "csd_organization",
    default_config=ORGANIZATION,
    requires=["doc._.csd_embeddings", "doc._.csd_features"],
    assigns=SETS_ORGANIZATION,
    default_score_weights=SCORE_WEIGHTS,
)
def make_organization(
    nlp: Language,
    name: str,
    organization_model: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """A score: `nlp.add_pipe("csd_organization", config={"organization_model": "my_model"})`."""
    from .components.organization import OrganizationComponent

    measurer = _measurer(nlp, device)
    return OrganizationComponent(
        name, measurer, organization_model=organization_model, n_threads=n_threads
    )


@Language.factory(
    "csd",
    default_config={**EMBEDDINGS, **CURVES, **ORGANIZATION},
    assigns=[*SETS_EMBEDDINGS, *SETS_CURVES, *SETS_ORGANIZATION],
    default_score_weights=SCORE_WEIGHTS,
)
def make_csd(
    nlp: Language,
    name: str,
    encoder: str | None,
    precision: str,
    sizes: Any,
    n_blocks: Any,
    sampler: str,
    measure: str,
    seed: Any,
    idf: str | None,
    organization_model: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """All three stages: `nlp.add_pipe("csd")`."""
    from .components.csd import CSDComponent
    from .components.curves import CurvesComponent
    from .components.measuring import Measurer
    from .components.organization import OrganizationComponent

    settings = CurveSettings(sizes, n_blocks, sampler, measure, seed)
    embeddings = make_embeddings(nlp, name, encoder, precision, device, n_threads)
    measurer = Measurer(embeddings.encoder, device)
    return CSDComponent(
        name,
        embeddings,
        CurvesComponent(nlp, name, settings, measurer, idf=idf, n_threads=n_threads),
        OrganizationComponent(
            name, measurer, organization_model=organization_model, n_threads=n_threads
        ),
    )


def _measurer(nlp: Language, device: str | None) -> Any:
    """For a stage that is added on its own: with the encoder of the stage before it, if any."""
    from .components.embeddings import EmbeddingsComponent
    from .components.measuring import Measurer
    from .components.stages import stages_of

    return Measurer(
        next((own.encoder for own in stages_of(nlp, EmbeddingsComponent)), None), device
    )


@Language.factory("csd_segments", default_config=SEGMENTS, assigns=SETS_SPANS)
def make_segments(
    nlp: Language,
    name: str,
    method: str,
    n_segments: Any,
    ties: Any,
    thesaurus: str | None,
    idf: str | None,
    rank: Any,
    spans_key: str,
    encoder: str | None,
    precision: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """Topic segments: `nlp.add_pipe("csd_segments", config={"n_segments": 4})`."""
    from .components.sisters.cohesion import Cohesion
    from .components.sisters.segments import SegmentsComponent
    from .components.sisters.supply import Supply

    supply = Supply(nlp, name, encoder, precision, device, n_threads)
    cohesion = Cohesion.for_method(method, nlp, ties, thesaurus, idf, rank)
    return SegmentsComponent(supply, spans_key, n_segments, cohesion)


@Language.factory("csd_summary", default_config=SUMMARY, assigns=SETS_SPANS)
def make_summary(
    nlp: Language,
    name: str,
    method: str,
    n_sentences: Any,
    ratio: Any,
    spans_key: str,
    encoder: str | None,
    precision: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """An extractive summary: `nlp.add_pipe("csd_summary", config={"ratio": 0.2})`."""
    from .components.sisters.summary import SummaryComponent
    from .components.sisters.supply import Supply

    supply = Supply(nlp, name, encoder, precision, device, n_threads)
    return SummaryComponent(supply, spans_key, method, n_sentences, ratio)


@Language.factory(
    "csd_claims", default_config=CLAIMS, assigns=[*SETS_SPANS, "span._.csd_claim_score"]
)
def make_claims(
    nlp: Language,
    name: str,
    method: str,
    topic: str | None,
    threshold: Any,
    aliases: Any,
    lexicon: Any,
    spans_key: str,
    encoder: str | None,
    precision: str | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    """Claims about a topic: `nlp.add_pipe("csd_claims", config={"topic": "nuclear power"})`."""
    from .components.sisters.claim_query import ClaimQuery
    from .components.sisters.claims import ClaimsComponent
    from .components.sisters.supply import Supply

    supply = Supply(nlp, name, encoder, precision, device, n_threads)
    query = ClaimQuery.for_method(method, nlp, aliases, lexicon)
    return ClaimsComponent(supply, spans_key, topic, threshold, query)


@Language.factory("csd_topics", default_config={"topic_model": None}, assigns=["doc._.csd_topics"])
def make_topics(nlp: Language, name: str, topic_model: str | None) -> Any:
    """Topical complexity: `nlp.add_pipe("csd_topics", config={"topic_model": "my_topics"})`."""
    from .components.sisters.topics import TopicsComponent

    return TopicsComponent(nlp, name, topic_model)


@registry.readers("csd.Corpus.v1")
def make_corpus_reader(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    from .components.corpus import read_analysed

    if path is None:
        raise ValueError("The corpus has no path. Pass --paths.train FILE and --paths.dev FILE.")
    return partial(read_analysed, path=path)


@registry.callbacks("csd.allow_long_texts.v1")
def make_allow_long_texts() -> Callable[[Language], Language]:
    """For `[nlp.after_creation]`: `max_length` is not saved with a pipeline, but its config is."""

    def allow_long_texts(nlp: Language) -> Language:
        nlp.max_length = MAX_CHARACTERS
        return nlp

    return allow_long_texts
