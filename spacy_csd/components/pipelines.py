"""The pipelines that the command line and the project build and run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..evaluation.predictions import Predictions
from ..organization.model import Assessment, OrganizationModel
from ..util import progress
from .base import find_stage
from .organization import Organization

# spaCy's tokenizer takes time quadratic in a run of marks, or of any characters without a space.
LONG_RUN = re.compile(r"(?<!\S)\S{40}\S*+")
MARKS = re.compile(r"(?:[^\w\s]|_){40,}+")
LONGEST_WORD, PART = 400, 100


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


def tokenized(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc` in linear time. A long run of marks is one token."""
    cuts, whole = {0, len(text)}, set()
    if isinstance(nlp.tokenizer, Tokenizer) and len(text) <= nlp.max_length:
        for run in LONG_RUN.finditer(text):
            edges = [run.start(), run.end()]
            for marks in MARKS.finditer(text, *run.span()):
                edges[-1:-1] = marks.span()
                cuts.update(marks.span())
                whole.add(marks.start())
            for start, end in zip(edges[::2], edges[1::2]):
                cuts.update(range(start + PART, end, PART) if end - start > LONGEST_WORD else ())
    if len(cuts) <= 2 and not whole:
        return nlp.make_doc(text)
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(cuts)):
        part = text[start:end]
        if spaces and part[0] == " ":
            spaces[-1], part = True, part[1:]
        for token in Doc(nlp.vocab, [part], [False]) if start in whole else nlp.tokenizer(part):
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
    return Doc(nlp.vocab, words, spaces)


def analyse(nlp: Language, texts: Sequence[str] | Sequence[Doc], title: str) -> Iterator[Doc]:
    """`nlp.pipe`, with a progress bar on standard error."""
    given = (tokenized(nlp, text) if isinstance(text, str) else text for text in texts)
    docs: Iterable[Doc] = nlp.pipe(given, batch_size=128)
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
