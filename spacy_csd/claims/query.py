"""The claim sentence query of Levy et al. (2017): "that", the main concept, a lexicon word."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np


class Words(NamedTuple):
    """A sentence's words in lower case, and the runs of them that mention the concept."""

    forms: Sequence[str]
    mentions: Sequence[tuple[int, int]]


class Match(NamedTuple):
    """Positions among the sentence's words. The claim is what follows `that`."""

    that: int
    keyword: int

    @property
    def slop(self) -> int:
        return self.keyword - self.that - 1


def find_names(lemmas: Sequence[str], names: Iterable[Sequence[str]]) -> list[tuple[int, int]]:
    """The start and end of each run of lemmas that is one of the names."""
    return [
        (start, start + len(name))
        for name in names
        if name and name[0] in lemmas
        for start in range(len(lemmas))
        if tuple(lemmas[start : start + len(name)]) == tuple(name)
    ]


def best_match(words: Words, lexicon: Collection[str]) -> Match | None:
    """The match with the least slop."""
    thats = [index for index, form in enumerate(words.forms) if form == "that"]
    keywords = [index for index, form in enumerate(words.forms) if form in lexicon]
    matches = []
    for start, end in words.mentions:
        before, after = np.searchsorted(thats, start), np.searchsorted(keywords, end)
        if before and after < len(keywords):
            matches.append(Match(thats[before - 1], keywords[after]))
    return min(matches, key=lambda match: (match.slop, match.that), default=None)


def match_score(match: Match, claim_vectors: np.ndarray, topic_vectors: np.ndarray) -> float:
    """The mean of two scores, so above 0 and at most 1.

    One is each claim word's best cosine to a word of the topic, averaged. The other is 1 / slop;
    the concept itself makes the slop at least 1.
    """
    cosines = (claim_vectors @ topic_vectors.T).max(axis=1, initial=0)
    return float((cosines.mean() if len(cosines) else 0) + 1 / match.slop) / 2
