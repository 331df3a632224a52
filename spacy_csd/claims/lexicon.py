"""Inducing the claim lexicon, with "that" before the concept as a weak label."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from .query import Words

DEFAULT_LEXICON = Path(__file__).parent / "default" / "lexicon.txt"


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
