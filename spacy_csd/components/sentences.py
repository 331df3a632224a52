"""A Doc's body, paragraphs and sentences: finding them, recording them, and reading them back."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc, Span
from spacy.util import get_lang_class

from ..extensions import FROM_SENTENCES, SKIPPED, anchor_spans, forget, stage_settings
from ..text.casing import in_sentence_case
from ..text.characters import blanked, plain_characters
from ..text.layout import Layout, find_layout
from ..text.prose import Prose
from ..text.sentences import Splitter
from ..text.terms import content_terms
from .tokens import Tokens, can_cut_tokens, cut_tokens, text_of


class Sentences(NamedTuple):
    """Those of the body that have a word. Each row of `characters` is a start and an end."""

    characters: np.ndarray
    words: np.ndarray
    texts: list[str]  # As they are analysed.
    layout: dict[str, Any]  # As `doc._.csd_layout` keeps it.
    shows_paragraphs: bool

    def spans(self, doc: Doc) -> list[Span]:
        bounds = self.characters.tolist()
        return [doc.char_span(a, b, alignment_mode="expand") for a, b in bounds]  # type: ignore[misc]

    def are_recorded(self, doc: Doc) -> bool:
        """Whether the Doc's results are about just these sentences."""
        stage_settings(doc, "embeddings")  # Refuses a Doc from a later release.
        if not np.array_equal(doc._.csd_sent_bounds, self.characters):
            return False
        if doc._.csd_layout is None:
            return self.texts == sentence_texts(doc)
        return np.array_equal(doc._.csd_layout["omitted"], self.layout["omitted"])

    def record(self, doc: Doc) -> None:
        """Also drop the results that were about the Doc's earlier sentences or vectors.

        `doc.sents` gives them too, unless the pipeline has set its own.
        """
        forget(doc, {*FROM_SENTENCES, "csd_significance"}, ("embeddings", "curves", "organization"))
        doc._.csd_sent_bounds, doc._.csd_sent_words = self.characters, self.words
        doc._.csd_layout, doc._.csd_paragraphs_known = self.layout, self.shows_paragraphs
        skipped = self.layout["skipped"]
        if not doc.has_annotation("SENT_START"):
            if inner := Tokens.of(doc).inside(self.characters):
                cut_tokens(doc, inner)
            flags = np.full(len(doc) + 1, -1)
            flags[0] = flags[np.searchsorted(Tokens.of(doc).starts, self.characters)] = 1
            doc.from_array([SENT_START], flags[:-1].astype(np.uint64))  # type: ignore[arg-type]
        spans: Any = (
            doc.char_span(a, b, label, alignment_mode="expand") for a, b, label in skipped
        )
        anchor_spans(doc, SKIPPED, list(spans))


def find_sentences(doc: Doc, body_only: bool | None = None) -> Sentences:
    """The Doc is not changed. For `body_only`, None is as it was analysed before, or else True."""
    if body_only is None:
        body_only = doc._.csd_layout is None or bool(doc._.csd_layout["body_only"])
    text, tokens = text_of(doc), Tokens.of(doc)
    layout = find_layout(text, doc.lang_, body_only)
    visible = blanked(text, layout.omitted)
    if doc.has_annotation("SENT_START"):
        cuts = _own_cuts(doc, tokens, layout, text)
    else:
        cuts = _cuts_by_rule(doc, tokens, layout, visible)
        if (inner := tokens.inside(cuts)) and can_cut_tokens(doc, len(inner)):
            words = [token.text for token in doc]
            cut_tokens(copy := Doc(doc.vocab, words, doc.to_array("SPACY").tolist()), inner)
            tokens = Tokens.of(copy)
    is_word = tokens.without(text, layout.omitted).is_word
    characters, counts = np.empty((0, 2), dtype=np.int64), np.empty(0, dtype=np.int64)
    paragraphs: list[int] = []
    if is_word.any():
        firsts = np.unique(tokens.holding([0, *cuts, *_outside_sentences(layout, visible, cuts)]))
        counts = np.add.reduceat(is_word.astype(np.int64), firsts)
        lasts = np.append(firsts[1:], len(is_word)) - 1
        characters = np.column_stack([tokens.starts[firsts], tokens.ends[lasts]])[counts > 0]
        paragraphs = _paragraphs(layout, tokens.starts[is_word], characters)
    stored = {
        "body_only": body_only,
        "paragraphs": paragraphs,
        "skipped": list(map(list, layout.skipped)),
        "omitted": np.array(layout.omitted, dtype=np.int64).reshape(-1, 2),
        "is_caseless": layout.is_caseless,
    }
    is_known = layout.shows_paragraphs and doc._.csd_paragraphs_known is not False
    texts = _analysed(visible, characters, layout.is_caseless, doc.lang_)
    return Sentences(characters, counts[counts > 0], texts, stored, is_known or len(paragraphs) > 1)


def _cuts_by_rule(doc: Doc, tokens: Tokens, layout: Layout, visible: str) -> list[int]:
    stop_words = () if doc.lang_ in ("", "en") else get_lang_class(doc.lang_).Defaults.stop_words
    starts = set(tokens.starts.tolist())
    splitter = Splitter(visible, doc.lang_, starts, stop_words, layout.is_caseless)
    cuts = []
    for block in layout.blocks:
        cuts += [block.start, *splitter.starts(block.start + len(block.marker), block.end)]
    # White space before a text's first word belongs to its first sentence.
    return cuts if cuts and visible[: cuts[0]].strip() else cuts[1:]


def _own_cuts(doc: Doc, tokens: Tokens, layout: Layout, text: str) -> list[int]:
    """The pipeline's boundaries, and those of the paragraphs that it has run together."""
    cuts = tokens.starts[doc.to_array(SENT_START) == 1]
    places = np.searchsorted(cuts, layout.paragraph_starts, "right")
    befores = np.append(0, cuts)[places].tolist()
    missed = [
        start
        for start, before in zip(layout.paragraph_starts, befores)
        if start - before > 1000 or text[before:start].strip()
    ]
    return sorted([*cuts.tolist(), *missed])


def _outside_sentences(layout: Layout, visible: str, cuts: list[int]) -> list[int]:
    """The starts of what is skipped, except for a page number in the middle of a sentence."""
    starts = [passage.start for passage in layout.skipped]
    following = np.append(cuts, len(visible)).astype(int)[np.searchsorted(cuts, starts)].tolist()
    return [
        start
        for (start, end, label), cut in zip(layout.skipped, following)
        if label != "other" or not plain_characters(visible[end : min(cut, end + 500)]).strip()
    ]


def _paragraphs(layout: Layout, word_starts: np.ndarray, characters: np.ndarray) -> list[int]:
    """The index of each paragraph's first sentence."""
    first_words = word_starts[np.searchsorted(word_starts, characters[:, 0])]
    places = np.searchsorted(layout.paragraph_starts, first_words, "right")
    return np.flatnonzero(np.diff(places, prepend=-1)).tolist()


def _analysed(visible: str, characters: np.ndarray, is_caseless: bool, lang: str) -> list[str]:
    texts = [plain_characters(visible[start:end]) for start, end in characters.tolist()]
    return [in_sentence_case(text, lang) for text in texts] if is_caseless else texts


def ensure_sentences(doc: Doc, body_only: bool | None = None) -> None:
    if not (sentences := find_sentences(doc, body_only)).are_recorded(doc):
        sentences.record(doc)


def paragraph_starts(doc: Doc) -> list[int]:
    if doc._.csd_layout is not None:
        return list(doc._.csd_layout["paragraphs"])
    tokens, layout = Tokens.of(doc), find_layout(text_of(doc), doc.lang_, body_only=False)
    return _paragraphs(layout, tokens.starts[tokens.is_word], doc._.csd_sent_bounds)


def sentence_texts(doc: Doc) -> list[str]:
    """As they are analysed. A Doc that was stored without a layout was analysed as it is."""
    text, bounds = text_of(doc), doc._.csd_sent_bounds
    if (layout := doc._.csd_layout) is None:
        return [text[start:end] for start, end in bounds.tolist()]
    return _analysed(blanked(text, _omitted(doc)), bounds, layout["is_caseless"], doc.lang_)


def as_prose(doc: Doc) -> Prose:
    return Prose(
        sentence_texts(doc),
        doc._.csd_embeddings,
        doc._.csd_sent_words,
        paragraph_starts=paragraph_starts(doc) or [0],
        shows_paragraphs=doc._.csd_paragraphs_known is not False,
    )


def _omitted(doc: Doc) -> list[list[int]]:
    return [] if doc._.csd_layout is None else doc._.csd_layout["omitted"].tolist()


def _by_sentence(doc: Doc, tokens: Tokens) -> list[slice]:
    edges = np.searchsorted(tokens.starts[tokens.is_word], doc._.csd_sent_bounds[:, 1]).tolist()
    return list(map(slice, [0, *edges], edges))


def word_tokens(doc: Doc) -> list[np.ndarray]:
    """For each sentence, the indexes of the tokens that are words."""
    tokens = Tokens.of(doc).without(text_of(doc), _omitted(doc))
    indexes = np.flatnonzero(tokens.is_word)
    return [indexes[part] for part in _by_sentence(doc, tokens)]


def lower_words(doc: Doc) -> list[list[str]]:
    text, omitted = text_of(doc), _omitted(doc)
    tokens = Tokens.of(doc).without(text, omitted)
    words = tokens.lower_words(text, omitted)
    return [words[part] for part in _by_sentence(doc, tokens)]


def body_words(doc: Doc, body_only: bool | None) -> list[str]:
    """In lower case, of a Doc that need not have sentences. None follows its recorded layout."""
    text = text_of(doc)
    omitted: Any = _omitted(doc)
    if body_only is not None or doc._.csd_sent_bounds is None:
        omitted = find_layout(text, doc.lang_, body_only is not False).omitted
    return Tokens.of(doc).without(text, omitted).lower_words(text, omitted)


def sentence_terms(doc: Doc, lang: str, stop_words: Collection[str]) -> list[list[str]]:
    return [content_terms(words, lang, stop_words) for words in lower_words(doc)]
