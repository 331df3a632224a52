"""A Doc's tokens as ranges of characters: which are words, and cutting those that hide a stop."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.attrs import IDX, IS_PUNCT, IS_SPACE, LENGTH, ORTH, SPACY
from spacy.tokens import Doc

from ..text.casing import LETTER
from ..text.characters import blanked, plain_characters

# spaCy moves every later token at each cut.
MOST_TOKEN_MOVES = 20_000_000
CLOSING_MARK = re.compile(r"\W(?=\W*\Z)")
ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "ENT_IOB")


def text_of(doc: Doc) -> str:
    """`doc.text`, which makes an object for each token, several times as fast."""
    keys, spaces = doc.to_array([ORTH, SPACY]).reshape(-1, 2).T
    distinct, places = np.unique(keys, return_inverse=True)
    forms: list[Any] = list(map(doc.vocab.strings.__getitem__, distinct.tolist()))
    forms += [word + " " for word in forms]
    return "".join(map(forms.__getitem__, (places + len(distinct) * (spaces > 0)).tolist()))


class Tokens(NamedTuple):
    starts: np.ndarray
    ends: np.ndarray
    is_word: np.ndarray

    @classmethod
    def of(cls, doc: Doc) -> Self:
        table = np.asarray(doc.to_array([IDX, LENGTH, IS_SPACE, IS_PUNCT]), np.int64).reshape(-1, 4)
        return cls(table[:, 0], table[:, 0] + table[:, 1], table[:, 2] + table[:, 3] == 0)

    def without(self, text: str, omitted: Sequence[Sequence[int]]) -> Self:
        """Omitted tokens are no words, and the halves of a broken word are one."""
        if not len(omitted):
            return self
        visible, ends, is_word = blanked(text, omitted), self.ends.copy(), self.is_word.copy()
        edges = self.holding(np.array(omitted) - [0, 1])
        for first, last in edges[edges[:, 1] - edges[:, 0] > 1].tolist():
            is_word[first + 1 : last] = False
        for index in np.unique(edges).tolist():
            is_word[index] &= LETTER.search(visible, self.starts[index], ends[index]) is not None
        for start, end in reversed(omitted):
            if start and text[start - 1].isalpha() and text[start] in "-\u2010\u00ad":
                first, second = self.holding([start - 1, min(end, len(text) - 1)])
                if first < second and text[end - 1].isspace():
                    ends[first], is_word[second] = ends[second], False
        return type(self)(self.starts, ends, is_word)

    def holding(self, offsets: Any) -> np.ndarray:
        return np.searchsorted(self.starts, offsets, "right") - 1

    def inside(self, offsets: Any) -> list[int]:
        """Those of the offsets that fall within a token, in order."""
        offsets = np.unique(np.asarray(offsets, dtype=np.int64))
        indexes = self.holding(offsets)
        return offsets[(self.starts[indexes] < offsets) & (offsets < self.ends[indexes])].tolist()

    def lower_words(self, text: str, omitted: Sequence[Sequence[int]]) -> list[str]:
        """After `without`."""
        text = blanked(text, omitted)
        bounds = zip(self.starts[self.is_word].tolist(), self.ends[self.is_word].tolist())
        words = [text[start:end].lower() for start, end in bounds]
        return words if text.isascii() else list(map(plain_characters, words))


def can_cut_tokens(doc: Doc, n_cuts: int) -> bool:
    """Not once another component has computed something for each token."""
    has_vectors = doc.tensor.size or (Doc.has_extension("trf_data") and doc._.trf_data is not None)
    is_annotated = (
        has_vectors or any(doc.spans.values()) or any(map(doc.has_annotation, ANNOTATIONS))
    )
    return not is_annotated and n_cuts * len(doc) <= MOST_TOKEN_MOVES


def cut_tokens(doc: Doc, offsets: Sequence[int]) -> None:
    """Make "late?Nobody" three tokens, given the offset of "N"."""
    cuts = defaultdict(list)
    for index, offset in zip(Tokens.of(doc).holding(offsets).tolist(), offsets):
        cuts[index].append(offset - doc[index].idx)
    with doc.retokenize() as retokenizer:
        for index, inner in cuts.items():
            token, text = doc[index], doc[index].text
            edges = {0, *inner, len(text)}
            for start, end in zip([0, *inner], inner):
                edges.update(
                    m.start() for m in CLOSING_MARK.finditer(text, max(start, end - 9), end)
                )
            parts = [text[start:end] for start, end in pairwise(sorted(edges))]
            retokenizer.split(token, parts, [(token, part) for part in range(len(parts))])
