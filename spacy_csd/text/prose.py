"""A text as the methods see it: sentences, their vectors and their words."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .english import FUNCTION_WORDS

WORD = re.compile(r"@?\w+(?:'\w+)?")
STEM_LENGTH = 5
CAPITALIZED = re.compile(r" [A-Z]")
NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Prose:
    """Stored models depend on how `tokens` and `stems` are found."""

    raw_sentences: Sequence[str]  # With the white space around them.
    vectors: np.ndarray
    sentence_words: np.ndarray

    def __len__(self) -> int:
        return len(self.raw_sentences)

    @property
    def n_words(self) -> int:
        return int(self.sentence_words.sum())

    @cached_property
    def sentences(self) -> list[str]:
        return [" ".join(raw.replace("’", "'").split()) for raw in self.raw_sentences]

    @cached_property
    def tokens(self) -> list[list[str]]:
        """Each sentence's words, in lower case and without apostrophes."""
        return [WORD.findall(text.lower().replace("'", "")) or ["_"] for text in self.sentences]

    @cached_property
    def stems(self) -> list[list[str]]:
        """Each sentence's content words, cut short. Placeholders such as @PERSON1 stay whole."""
        return [
            [w if w[0] == "@" else w[:STEM_LENGTH] for w in words if w not in FUNCTION_WORDS]
            for words in self.tokens
        ]

    @cached_property
    def paragraph_starts(self) -> list[int]:
        """Blank lines part paragraphs. So do single line breaks, if none is inside a sentence."""
        raw = self.raw_sentences
        gaps = [a[len(a.rstrip()) :] + b[: -len(b.lstrip())] for a, b in itertools.pairwise(raw)]
        breaks = [len((gap + ".").splitlines()) - 1 for gap in gaps]
        wrapped = any(len(text.strip().splitlines()) > 1 for text in raw)
        needed = 2 if wrapped or max(breaks, default=0) > 1 else 1
        return [0] + [index + 1 for index, count in enumerate(breaks) if count >= needed]
