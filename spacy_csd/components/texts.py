"""From Docs whose sentences are set to what the methods take."""

from collections.abc import Collection

import numpy as np
from spacy.attrs import IDX, LOWER
from spacy.tokens import Doc

from ..text.prose import Prose
from ..text.terms import content_terms
from ..topics.corpus import TermText
from .sentences import word_mask


def as_prose(doc: Doc) -> Prose:
    text = doc.text
    bounds = doc._.csd_sent_bounds.tolist()
    # White space that lies outside every sentence can still be a paragraph break.
    starts = [start for start, _ in bounds[1:]] + [len(text)]
    sentences = [
        text[start:end] + "".join(filter(str.isspace, text[end:following]))
        for (start, end), following in zip(bounds, starts)
    ]
    return Prose(sentences, doc._.csd_embeddings, doc._.csd_sent_words)


def word_tokens(doc: Doc) -> list[np.ndarray]:
    """For each sentence, the indexes of the tokens that are words."""
    indexes = np.flatnonzero(word_mask(doc))
    offsets = doc.to_array(IDX)[indexes].astype(np.int64)
    return np.split(indexes, np.searchsorted(offsets, doc._.csd_sent_bounds[:, 1]))[:-1]


def lower_words(doc: Doc) -> list[list[str]]:
    keys, strings = doc.to_array(LOWER), doc.vocab.strings
    return [[strings[key] for key in keys[own].tolist()] for own in word_tokens(doc)]


def sentence_terms(doc: Doc, lang: str, stop_words: Collection[str]) -> list[list[str]]:
    return [content_terms(words, lang, stop_words) for words in lower_words(doc)]


def as_term_text(doc: Doc, lang: str, stop_words: Collection[str]) -> TermText:
    terms = sentence_terms(doc, lang, stop_words)
    return TermText(terms, doc._.csd_sent_words, as_prose(doc).paragraph_starts)
