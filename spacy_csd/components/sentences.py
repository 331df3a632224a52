"""A Doc's sentences: finding them, recording them, and reading them as the methods' input."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_PUNCT, IS_SPACE, LOWER, SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from ..extensions import FROM_SENTENCES, forget, stage_settings
from ..text.prose import Prose
from ..text.terms import content_terms

TERMINALS = "".join(Sentencizer.default_punct_chars) + "…"
BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|\u2029")
QUOTES = "\"'”’»"
# The tokenizer leaves ".Next" whole when the space was typed before the full stop.
MISPLACED_STOP = re.compile(r"[.!?][A-Z@]")


class Sentences(NamedTuple):
    """Those that have a word. Each row of `tokens` and `characters` is a start and an end."""

    tokens: np.ndarray
    characters: np.ndarray
    words: np.ndarray

    def spans(self, doc: Doc) -> list[Span]:
        return [doc[start:end] for start, end in self.tokens.tolist()]

    def are_recorded(self, doc: Doc) -> bool:
        """Whether the Doc's results are about just these sentences."""
        stage_settings(doc, "embeddings")  # Refuses a Doc from a later release.
        return np.array_equal(doc._.csd_sent_bounds, self.characters)

    def record(self, doc: Doc) -> None:
        """Also drop the results that were about the Doc's earlier sentences or vectors.

        `doc.sents` gives them too, unless the pipeline has set its own.
        """
        forget(doc, {*FROM_SENTENCES, "csd_significance"}, ("embeddings", "curves", "organization"))
        doc._.csd_sent_bounds, doc._.csd_sent_words = self.characters, self.words
        if not doc.has_annotation("SENT_START"):
            flags = np.full(len(doc) + 1, -1)
            flags[0] = flags[self.tokens] = 1
            doc.from_array([SENT_START], flags[:-1].astype(np.uint64))  # type: ignore[arg-type]


def find_sentences(doc: Doc) -> Sentences:
    """The Doc is not changed."""
    spans, words = [], np.empty(0, dtype=np.int64)
    if len(doc):
        is_split = doc.has_annotation("SENT_START")
        starts = [sentence.start for sentence in doc.sents] if is_split else split_by_rule(doc)
        words = np.add.reduceat(word_mask(doc).astype(np.int64), starts)
        spans = [doc[a:b] for a, b, count in zip(starts, [*starts[1:], len(doc)], words) if count]
    edges = [(span.start, span.end, span.start_char, span.end_char) for span in spans]
    table = np.array(edges, dtype=np.int64).reshape(-1, 4)
    return Sentences(table[:, :2], table[:, 2:].copy(), words[words > 0])


def ensure_sentences(doc: Doc) -> None:
    if not (sentences := find_sentences(doc)).are_recorded(doc):
        sentences.record(doc)


def split_by_rule(doc: Doc) -> list[int]:
    """The first token of each sentence."""
    starts = [0]
    stop = ""  # The closing punctuation since the last word.
    attached = blank_line = False
    for token in doc:
        if token.is_alpha and not (stop or blank_line):
            continue
        text = token.text
        if token.is_space:
            blank_line |= BLANK_LINE.search(text) is not None
            attached = False
            continue
        terminal = text[0] in TERMINALS and token.is_punct
        closes = token.is_right_punct and not token.is_left_punct
        opens = token.is_left_punct and not token.is_right_punct
        if (
            stop
            and not blank_line
            and (terminal or closes or (attached and token.is_punct > opens))
        ):
            stop += text
        else:
            ended = blank_line or (stop and not _continues(stop, text))
            if (ended or MISPLACED_STOP.match(text)) and token.i:
                starts.append(token.i)
            stop = text if terminal or text == "I." else ""
        attached, blank_line = not token.whitespace_, False
    return starts


def _continues(stop: str, following: str) -> bool:
    """As in `"Stop!" she said` and `well... maybe`."""
    return following[0].islower() and (stop[-1] in QUOTES + "…," or stop.endswith(".."))


def word_mask(doc: Doc) -> np.ndarray:
    return np.logical_not(doc.to_array([IS_SPACE, IS_PUNCT]).any(axis=1))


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
    return [[strings[key] for key in keys[indexes].tolist()] for indexes in word_tokens(doc)]


def sentence_terms(doc: Doc, lang: str, stop_words: Collection[str]) -> list[list[str]]:
    return [content_terms(words, lang, stop_words) for words in lower_words(doc)]
