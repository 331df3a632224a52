"""Which texts a model can back a score for, and which scores it can give."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .essay import Essay
from .notes import Note, note

MAX_LEVELS = 201

N_COMMON_WORDS = 150
MIN_WORDS_TO_TELL_LANGUAGE = 10
# Of the training essays' usual share of common words. Other languages stay well under it.
LANGUAGE_THRESHOLD = 0.36


@dataclass(frozen=True)
class Scale:
    levels: np.ndarray
    commonest: float

    @classmethod
    def of(cls, labels: np.ndarray) -> Self:
        """The labels seen, and the levels between them if they lie on a regular grid."""
        levels, counts = np.unique(labels, return_counts=True)
        commonest = float(levels[counts.argmax()])
        steps = (levels - levels[0]) / np.diff(levels).min()
        if steps[-1] < MAX_LEVELS and np.allclose(steps, steps.round(), rtol=0, atol=1e-6):
            levels = np.linspace(levels[0], levels[-1], round(steps[-1]) + 1).round(9)
        return cls(levels, commonest)

    def nearest(self, estimates: np.ndarray) -> np.ndarray:
        return self.levels[np.searchsorted((self.levels[:-1] + self.levels[1:]) / 2, estimates)]

    def contain(self, estimates: np.ndarray) -> np.ndarray:
        """Bend estimates into the scale, keeping their order and their nearest levels."""
        for end, neighbour in (self.levels[[0, 1]], self.levels[[-1, -2]]):
            margin = (end - neighbour) / 2
            beyond = np.maximum((estimates - (end - margin)) / margin, 0)
            estimates = np.where(beyond > 0, end - margin / (1 + beyond), estimates)
        return estimates


@dataclass(frozen=True)
class Scope:
    """A language is known by its commonest words, so this works for whichever was trained on."""

    min_words: int
    max_words: int
    common_words: list[str]
    min_common_share: float

    @classmethod
    def of(cls, essays: Sequence[Essay], word_range: tuple[int, int] | None = None) -> Self:
        """By default from half the shortest essay's length to twice the longest's."""
        lengths = [essay.n_words for essay in essays]
        low, high = word_range or (max(1, min(lengths) // 2), 2 * max(lengths))
        in_essays = Counter(word for essay in essays for word in sorted(set(_words(essay))))
        # A word of only a few essays, such as a name, is never stored.
        common = [w for w, n in in_essays.most_common(N_COMMON_WORDS) if n > len(essays) / 10]
        usual = np.median([_share(_words(essay), set(common)) for essay in essays])
        return cls(low, high, sorted(common), LANGUAGE_THRESHOLD * float(usual))

    def refusals(self, essay: Essay) -> list[Note]:
        """Why the essay gets no score; empty if it gets one."""
        reasons = []
        words = _words(essay)
        share = _share(words, set(self.common_words))
        if len(words) >= MIN_WORDS_TO_TELL_LANGUAGE and share < self.min_common_share:
            message = "The text does not read as prose in the language that the model knows."
            reasons.append(note("language", message))
        if not self.min_words <= essay.n_words <= self.max_words:
            message = (
                f"The model scores texts of {self.min_words:,} to {self.max_words:,} words, "
                f"and this one has {essay.n_words:,}."
            )
            too_short = essay.n_words < self.min_words
            reasons.append(note("too_short" if too_short else "too_long", message))
        return reasons


def _words(essay: Essay) -> list[str]:
    return [word for words in essay.tokens for word in words if word[0].isalpha()]


def _share(words: list[str], common: Collection[str]) -> float:
    """No word counts for more than a tenth: "in" or "a" alone does not make a text English."""
    counts = Counter(word for word in words if word in common)
    return sum(min(count, len(words) / 10) for count in counts.values()) / max(1, len(words))
