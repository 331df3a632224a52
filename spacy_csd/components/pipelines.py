"""The pipelines that the command line and the project build and run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..evaluation.predictions import Predictions
from ..organization.model import Assessment, OrganizationModel
from ..util import progress
from .base import find_stage
from .organization import Organization


def blank_pipeline(lang: str) -> Language:
    """One that takes texts up to the sentence limit, also after it is saved and loaded."""
    config = {"nlp": {"after_creation": {"@callbacks": "csd.allow_long_texts.v1"}}}
    try:
        return spacy.blank(lang, config=config)
    except ImportError as error:
        raise ValueError(f"spaCy cannot load the language {lang!r}: {error}") from error


def new_pipeline(lang: str = "en", **settings: Any) -> Language:
    """A blank pipeline with `csd` and no scorer."""
    nlp = blank_pipeline(lang)
    nlp.add_pipe("csd", config={"organization_model": None, **settings})
    return nlp


def analyse(nlp: Language, texts: Sequence[str] | Sequence[Doc], title: str) -> Iterator[Doc]:
    """`nlp.pipe`, with a progress bar on standard error."""
    docs: Iterable[Doc] = nlp.pipe(texts, batch_size=128)
    return iter(progress(docs, title, "text", total=len(texts)))


def predict(
    nlp: Language, texts: Sequence[str] | Sequence[Doc], title: str
) -> tuple[Predictions, np.ndarray, OrganizationModel]:
    """A pipeline's predictions, each text's number of words, and the model that scored them."""
    model = find_stage(nlp, Organization).organization_model.get()
    if model is None:
        raise ValueError("This pipeline has no organization model. Train one: spacy-csd train")
    assessments, n_words = [], []
    for doc in analyse(nlp, texts, title):
        fields = ("notes", "score", "estimate", "interval")
        assessments.append(Assessment(*(doc._.get(f"organization_{name}") for name in fields)))
        n_words.append(doc._.csd_sent_words.sum())
    return Predictions.of(assessments, model.scale.commonest), np.array(n_words), model
