"""Content words as lemmas, the same whatever pipeline a text came through."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

# Stress marks, as in Russian for learners, and soft hyphens.
MARKS = dict.fromkeys(map(ord, "\u0301\u00ad"))
LETTERS = re.compile(r"[^\W\d_][^\s\d_]*")
IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")
NOT_A_WORD = re.compile(r"[./@:]")
LONGEST_WORD = 40


@lru_cache(maxsize=2**18)
def lemma(word: str, lang: str) -> str:
    """Of a lower-case word. A language without a dictionary keeps its words as they are."""
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return lemmatize(word, lang).lower() if word and lang in SUPPORTED_LANGUAGES else word


def content_terms(words: Iterable[str], lang: str, stop_words: Collection[str]) -> list[str]:
    """The lemmas of lower-case tokens, without stop words, numbers, addresses and punctuation."""
    terms = (_term(word, lang) for word in words if word not in stop_words)
    return [term for term in terms if term and term not in stop_words]


@lru_cache(maxsize=2**18)
def _term(word: str, lang: str) -> str:
    plain = word.translate(MARKS).replace("ё", "е").rstrip(".")
    long_enough = len(plain) > 1 or IDEOGRAPH.match(plain)
    is_word = LETTERS.fullmatch(plain) and not NOT_A_WORD.search(plain)
    return lemma(plain, lang) if is_word and long_enough and len(plain) <= LONGEST_WORD else ""
