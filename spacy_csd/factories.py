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
    from .components.embeddings import EmbeddingsComponent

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

    encoders = (c.encoder for _, c in nlp.components if isinstance(c, EmbeddingsComponent))
    return Measurer(next(encoders, None), device)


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
