"""The claim sentence query of Levy et al. (2017): "that", the main concept, a lexicon word.

The lexicon is induced with "that" before the concept as a weak label.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

DEFAULT_LEXICON = Path(__file__).parent / "default" / "lexicon.txt"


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


def induce(
    sentences: Iterable[tuple[Words, Sequence[bool]]], stop_words: Collection[str], min_count: int
) -> list[str]:
    """The words w after a mention for which P("that" came before the mention | w) is above usual.

    Each sentence comes with flags for the words that are nouns or belong to one country; a word
    that mostly is one is left out. So is one with fewer than `min_count` such sentences.
    """
    n_mentioning = n_with_that = 0
    seen: Counter[str] = Counter()
    after_that: Counter[str] = Counter()
    specific: Counter[str] = Counter()
    for (forms, mentions), flags in sentences:
        if not mentions:
            continue
        first_that = forms.index("that") if "that" in forms else len(forms)
        following = [mention for mention in mentions if mention[0] > first_that]
        _, end = min(following or mentions)
        suffix = dict(zip(forms[end:], flags[end:]))
        n_mentioning, n_with_that = n_mentioning + 1, n_with_that + bool(following)
        seen.update(suffix.keys())
        specific.update(form for form, flag in suffix.items() if flag)
        after_that.update(suffix.keys() if following else ())
    return sorted(
        word
        for word, count in after_that.items()
        if count >= min_count
        and count * n_mentioning > n_with_that * seen[word]
        and 2 * specific[word] < seen[word]
        and len(word) > 1
        and word.isalpha()
        and word not in stop_words
    )
