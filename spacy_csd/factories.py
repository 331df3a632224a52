"""Every registration with spaCy. A factory builds its component and fits it into the pipeline.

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
EMBEDDINGS = {"encoder": None, "precision": "float32", "body_only": True, **HARDWARE}
CURVES = {**vars(CurveSettings()), "sizes": list(DEFAULT_SIZES), "n_blocks": "auto", **HARDWARE}
ORGANIZATION = {"organization_model": "auto", **HARDWARE}
SISTER = {"method": "default", "encoder": None, "precision": None, "body_only": None, **HARDWARE}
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
TOPICS = {"topic_model": None, "body_only": None}

SETS_SPANS = ["doc.spans"]
SETS_EMBEDDINGS = [
    "token.is_sent_start",
    "doc.sents",
    "doc.spans",
    "doc._.csd_sents",
    "doc._.csd_paragraphs",
    "doc._.csd_embeddings",
]
SETS_CURVES = [
    "doc._.csd1",
    "doc._.csd1_fit",
    "doc._.csd1_best",
    "doc._.csd1_worst",
    "doc._.csd2",
    "doc._.csd_features",
    "doc._.csd_exact",
    "doc._.csd_json",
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
    body_only: bool,
    device: str | None,
    n_threads: int | None,
) -> Any:
    from .components.embeddings import Embeddings

    component = Embeddings(
        nlp.vocab,
        name,
        encoder=encoder,
        precision=precision,
        body_only=body_only,
        device=device,
        n_threads=n_threads,
    )
    return _joined(nlp, component, "doc._.csd_embeddings")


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
    from .components.curves import Curves

    settings = CurveSettings(sizes, n_blocks, sampler, measure, seed)
    component = Curves(nlp.vocab, name, settings, idf=idf, device=device, n_threads=n_threads)
    return _joined(nlp, component, "doc._.csd1")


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
    from .components.organization import Organization

    component = Organization(
        nlp.vocab, name, organization_model=organization_model, device=device, n_threads=n_threads
    )
    return _joined(nlp, component)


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
    body_only: bool,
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
    from .components.csd import CSD
    from .components.curves import Curves
    from .components.embeddings import Embeddings

    hardware: dict[str, Any] = {"device": device, "n_threads": n_threads}
    embeddings = Embeddings(
        nlp.vocab, name, encoder=encoder, precision=precision, body_only=body_only, **hardware
    )
    settings = CurveSettings(sizes, n_blocks, sampler, measure, seed)
    curves = Curves(nlp.vocab, name, settings, idf=idf, **hardware)
    component = CSD(embeddings, curves, organization_model)
    return _joined(nlp, component, "doc._.csd_embeddings", "doc._.csd1")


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
    body_only: bool | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    from .components.segments import Segments

    embeddings = _sister_embeddings(nlp, name, encoder, precision, body_only, device, n_threads)
    cohesion = {"ties": ties, "thesaurus": thesaurus, "idf": idf, "rank": rank}
    stop_words = nlp.Defaults.stop_words
    return _joined(nlp, Segments(embeddings, method, spans_key, n_segments, stop_words, **cohesion))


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
    body_only: bool | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    from .components.summary import Summary

    embeddings = _sister_embeddings(nlp, name, encoder, precision, body_only, device, n_threads)
    return _joined(nlp, Summary(embeddings, method, spans_key, n_sentences, ratio))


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
    body_only: bool | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    from .components.claims import Claims

    embeddings = _sister_embeddings(nlp, name, encoder, precision, body_only, device, n_threads)
    stop_words, query = nlp.Defaults.stop_words, {"aliases": aliases, "lexicon": lexicon}
    component = Claims(embeddings, method, spans_key, topic, threshold, stop_words, **query)
    return _joined(nlp, component, "span._.csd_claim_score")


@Language.factory("csd_topics", default_config=TOPICS, assigns=["doc._.csd_topics"])
def make_topics(nlp: Language, name: str, topic_model: str | None, body_only: bool | None) -> Any:
    from .components.topics import Topics

    return _joined(nlp, Topics(nlp.vocab, name, topic_model, body_only), "doc._.csd_topics")


def _sister_embeddings(
    nlp: Language,
    name: str,
    encoder: str | None,
    precision: str | None,
    body_only: bool | None,
    device: str | None,
    n_threads: int | None,
) -> Any:
    from .components.sisters import SisterEmbeddings

    return SisterEmbeddings(
        nlp.vocab,
        name,
        encoder=encoder,
        precision=precision,
        body_only=body_only,
        device=device,
        n_threads=n_threads,
    )


def _joined(nlp: Language, component: Any, *attributes: str) -> Any:
    """Check that the component overwrites no other's results, and share the pipeline's encoder."""
    from .components.base import stages_of
    from .components.embeddings import Embeddings
    from .components.encoders import share_encoder
    from .components.sisters import Sister

    name = component.name
    for other in nlp.component_names:
        for attribute in set(attributes).intersection(nlp.get_pipe_meta(other).assigns):
            raise ValueError(
                f"The component {other!r} already sets {attribute}, and {name!r} would overwrite "
                f"it. Keep one of them: nlp.remove_pipe({other!r})"
            )
    for sister in stages_of(nlp, Sister):
        if isinstance(component, Sister) and sister.spans_key == component.spans_key:
            raise ValueError(
                f"The component {sister.name!r} already sets doc.spans[{sister.spans_key!r}]. "
                f"Give {name!r} another spans_key."
            )
    finders = [*stages_of(nlp, Embeddings), *component.stages]
    choices = {f.body_only: f.name for f in finders if isinstance(f, Embeddings)}
    if True in choices and False in choices:
        raise ValueError(
            f"{choices[True]!r} has body_only=True and {choices[False]!r} has body_only=False, but "
            "a Doc's sentences are found once. Set it on csd, or on the first sister, alone."
        )
    share_encoder(nlp, component)
    return component


@registry.readers("csd.Corpus.v1")
def make_corpus_reader(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    from .components.organization import read_analysed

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
