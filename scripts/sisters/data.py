"""Data sets, their halves, and Docs with given sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spacy_csd.components.pipelines import blank_pipeline

# Even rows, counting from 0, are for training and tuning. Every figure is reported on the odd.
TRAINING, REPORTING = slice(0, None, 2), slice(1, None, 2)
RESAMPLES = 2000


def pipeline_with(factory: str, **settings: Any) -> Language:
    nlp = blank_pipeline("en")
    nlp.add_pipe(factory, config=settings)
    return nlp


def doc_of(nlp: Language, sentences: Iterable[str]) -> tuple[Doc, np.ndarray]:
    """A Doc with just these sentences, and the first token of each."""
    words: list[str] = []
    spaces: list[bool] = []
    starts = []
    for sentence in sentences:
        tokens = nlp.tokenizer(" ".join(sentence.split()) + " ")
        starts.append(len(words))
        words += [token.text for token in tokens]
        spaces += [bool(token.whitespace_) for token in tokens]
    is_start: list[Any] = np.isin(np.arange(len(words)), starts).tolist()
    return Doc(nlp.vocab, words, spaces, sent_starts=is_start), np.array(starts)


def fingerprint_of(doc: Doc) -> str:
    return doc._.csd_settings["embeddings"]["fingerprint"]


def mean_interval(values: Sequence[float] | np.ndarray) -> list[float]:
    """95% of the means of bootstrap samples."""
    samples = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
    return np.percentile(samples.mean(axis=1), [2.5, 97.5]).tolist()
