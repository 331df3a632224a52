"""The sentences of a Doc that are analysed, and the rules that split a Doc without any."""

import re

import numpy as np
from spacy.attrs import IS_PUNCT, IS_SPACE, SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from ..extensions import FROM_SENTENCES, forget

TERMINALS = "".join(Sentencizer.default_punct_chars) + "…"
BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|\u2029")
QUOTES = "\"'”’»"
# The tokenizer leaves ".Next" whole when the space was typed before the full stop.
MISPLACED_STOP = re.compile(r"[.!?][A-Z@]")


def word_mask(doc: Doc) -> np.ndarray:
    return np.logical_not(doc.to_array([IS_SPACE, IS_PUNCT]).any(axis=1))


def find_sentences(doc: Doc) -> tuple[list[Span], np.ndarray]:
    """The sentences that have a word, and how many words each has. The Doc is not changed."""
    if not len(doc):
        return [], np.empty(0, dtype=np.int64)
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    else:
        starts = split_by_rule(doc)
    words = np.add.reduceat(word_mask(doc).astype(np.int64), starts)
    spans = [doc[a:b] for a, b, count in zip(starts, [*starts[1:], len(doc)], words) if count]
    return spans, words[words > 0]


def has_sentences(doc: Doc, sentences: list[Span]) -> bool:
    """Whether the Doc's results are about just these sentences."""
    return np.array_equal(doc._.csd_sent_bounds, _bounds(sentences))


def set_sentences(doc: Doc, sentences: list[Span], words: np.ndarray) -> None:
    """Record them, and drop the results that were about the Doc's earlier sentences or vectors.

    `doc.sents` gives them too, unless the pipeline has set its own.
    """
    forget(doc, {*FROM_SENTENCES, "csd_significance"}, ("embeddings", "curves", "organization"))
    doc._.csd_sent_bounds, doc._.csd_sent_words = _bounds(sentences), words
    if not doc.has_annotation("SENT_START"):
        flags = np.full(len(doc), -1)
        edges = [0, *(edge for span in sentences for edge in (span.start, span.end))]
        flags[[edge for edge in edges if edge < len(doc)]] = 1
        doc.from_array([SENT_START], flags.astype(np.uint64))  # type: ignore[arg-type]


def _bounds(sentences: list[Span]) -> np.ndarray:
    offsets = [(span.start_char, span.end_char) for span in sentences]
    return np.array(offsets, dtype=np.int64).reshape(-1, 2)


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
