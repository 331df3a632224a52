"""A text as the methods see it: sentences, their vectors and their words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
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

    raw_sentences: Sequence[str]
    vectors: np.ndarray
    sentence_words: np.ndarray
    paragraph_starts: list[int] = field(default_factory=lambda: [0], kw_only=True)
    # False where one paragraph may be the fault of a file's format, and not the writer's.
    shows_paragraphs: bool = field(default=True, kw_only=True)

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
