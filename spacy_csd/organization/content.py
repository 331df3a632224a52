"""What an essay is about: two linear kernels, for models that score one prompt only."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from ..embedding.windows import unit_length
from .essay import Essay
from .features import WeightedText

N_BUCKETS = 2**16
CLOSING_EMPHASIS = 0.6
MEANING_KERNEL = 0.12
SPELLING_KERNEL = 0.3


@dataclass(frozen=True)
class Content:
    meaning: np.ndarray  # The mean vectors of the whole essay and of its closing.
    # Character n-grams are hashed, so a model holds no words of an essay.
    buckets: np.ndarray
    log_counts: np.ndarray


def find_content(essay: Essay, weights: np.ndarray, text: WeightedText) -> Content:
    mass = essay.sentence_words * weights
    lateness = np.exp(6 * (np.arange(len(essay)) + 0.5) / len(essay))
    whole, closing = unit_length(np.array([mass, mass * lateness]) @ essay.vectors)
    pieces = [piece for piece in text.counts if piece[0] != "@" and not piece[0].isdigit()] or ["_"]
    grams = [_buckets(piece) for piece in pieces]
    counts = np.repeat([text.counts.get(piece, 1.0) for piece in pieces], list(map(len, grams)))
    buckets, inverse = np.unique(np.concatenate(grams), return_inverse=True)
    meaning = np.concatenate([whole, CLOSING_EMPHASIS * closing])
    return Content(meaning, buckets, np.log1p(np.bincount(inverse, counts)))


@dataclass(frozen=True)
class ContentWeights:
    """Both kernels' part in a prediction, folded into one weight per input."""

    meaning: np.ndarray
    spelling: np.ndarray
    rarity: np.ndarray
    offset: float

    def __call__(self, contents: Sequence[Content]) -> np.ndarray:
        meanings = np.array([content.meaning for content in contents])
        spellings = _spellings(contents, self.rarity)
        return meanings @ self.meaning + spellings @ self.spelling + self.offset


class ContentKernel:
    def __init__(self, contents: Sequence[Content]) -> None:
        meanings = np.array([content.meaning for content in contents], dtype=np.float64)
        self.centre = meanings.mean(axis=0)
        self.meanings = meanings - self.centre
        self.meaning_scale = MEANING_KERNEL / (meanings.var(axis=0).sum() + 1e-6)
        used = np.bincount(np.concatenate([c.buckets for c in contents]), minlength=N_BUCKETS)
        self.rarity = (1 + np.log((len(contents) + 1) / (used + 1))).astype(np.float32)
        self.spellings = _spellings(contents, self.rarity)

    def gram(self) -> np.ndarray:
        # Few buckets are used, and a dense product over them is many times faster.
        spellings = self.spellings.astype(np.float32).tocsc()[:, np.unique(self.spellings.indices)]
        gram = self.meaning_scale * self.meanings @ self.meanings.T
        for start in range(0, spellings.shape[1], 4096):
            part = spellings[:, start : start + 4096].toarray()
            gram += SPELLING_KERNEL * (part @ part.T)
        return gram

    def weights(self, coefficients: np.ndarray) -> ContentWeights:
        meaning = self.meaning_scale * coefficients @ self.meanings
        spelling = (SPELLING_KERNEL * coefficients @ self.spellings).astype(np.float32)
        return ContentWeights(meaning, spelling, self.rarity, -float(self.centre @ meaning))


def _spellings(contents: Sequence[Content], rarity: np.ndarray) -> sparse.csr_array:
    """TF-IDF rows of unit length."""
    rows = [content.log_counts * rarity[content.buckets] for content in contents]
    values = np.concatenate([row / np.linalg.norm(row) for row in rows])
    buckets = np.concatenate([content.buckets for content in contents])
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((values, buckets, starts), shape=(len(rows), N_BUCKETS))


@lru_cache(maxsize=50_000)
def _buckets(piece: str) -> np.ndarray:
    padded = f" {piece[:30]} "
    grams = [padded[i : i + size] for size in (2, 3, 4) for i in range(len(padded) - size + 1)]
    return np.array([zlib.crc32(gram.encode()) % N_BUCKETS for gram in [*grams, padded]], np.int32)
