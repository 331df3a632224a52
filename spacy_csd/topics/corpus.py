"""A corpus as counts of terms in units: whole texts, segments or paragraphs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ..text.arrays import count_matrix

SEGMENT_TOKENS = 1000
MIN_UNITS_PER_TERM = 3


class TermText(NamedTuple):
    """A text as each sentence's content terms, and its number of words of any kind."""

    terms: Sequence[Sequence[str]]
    sentence_words: np.ndarray
    paragraph_starts: Sequence[int]


def unit_starts(text: TermText, units: str) -> Sequence[int]:
    """A segment takes whole sentences for as long as they fit."""
    if units != "segments":
        return text.paragraph_starts if units == "paragraphs" else [0]
    starts, total = [0], 0
    for index, words in enumerate(text.sentence_words.tolist()):
        if total and total + words > SEGMENT_TOKENS:
            starts.append(index)
            total = 0
        total += words
    return starts


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: csr_array  # units x terms
    terms: list[str]
    owners: np.ndarray  # The text of each unit.
    n_words: int  # With stop words.

    @classmethod
    def of(cls, texts: Iterable[TermText], units: str) -> Self:
        """Texts are read once, and only their counts are kept. Units without a term are dropped."""
        owners: list[int] = []
        lengths: list[int] = []

        def bags() -> Iterator[list[str]]:
            for index, text in enumerate(texts):
                lengths.append(int(text.sentence_words.sum()))
                starts = unit_starts(text, units)
                for start, end in zip(starts, [*starts[1:], len(text.terms)]):
                    if bag := list(chain.from_iterable(text.terms[start:end])):
                        owners.append(index)
                        yield bag

        matrix, terms = count_matrix(bags())
        return cls(matrix, terms, np.array(owners, dtype=int), sum(lengths))

    def without_rare_terms(self) -> "Counts":
        """In alphabetical order, and without the units that this empties."""
        spread = np.bincount(self.matrix.indices, minlength=len(self.terms))
        kept = sorted(np.flatnonzero(spread >= MIN_UNITS_PER_TERM), key=self.terms.__getitem__)
        matrix = self.matrix[:, np.array(kept, dtype=int)]
        filled = np.flatnonzero(np.diff(matrix.indptr))
        terms = [self.terms[index] for index in kept]
        return Counts(matrix[filled].sorted_indices(), terms, self.owners[filled], self.n_words)
