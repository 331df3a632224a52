"""How far each English word leans towards harm, benefit, cause, report and opinion."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .english import TONE_SEEDS


@dataclass(frozen=True, eq=False)
class Tones:
    """Made once from an encoder's word vectors, since embedding each text's words is slow."""

    words: str  # With spaces between them.
    leanings: np.ndarray  # words x tones

    @classmethod
    def of(cls, words: Iterable[str], embed: Callable[[Sequence[str]], np.ndarray]) -> Self:
        known = sorted(word for word in words if word.isascii())
        vectors = embed(known)
        mean = vectors.mean(axis=0)
        seeds = np.array([embed(own.split()).mean(axis=0) - mean for own in TONE_SEEDS])
        return cls(" ".join(known), ((vectors - mean) @ seeds.T).astype(np.float16))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.split())}

    def describe(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Each tone's highest and mean value in each sentence, and the higher of the first two."""
        rows = np.array([self._rows.get(word, -1) for words in sentences for word in words])
        values = self.leanings[rows].astype(np.float64) * (rows >= 0)[:, None]
        lengths = np.array([len(words) for words in sentences])
        starts = lengths.cumsum() - lengths
        highest, total = (own.reduceat(values, starts) for own in (np.maximum, np.add))
        return np.column_stack([highest, total / lengths[:, None], highest[:, :2].max(axis=1)])
