"""Words that a hyphen breaks at the end of a line."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .characters import BLANK, Range

LINE_END_HYPHEN = re.compile(rf"[-\u2010\u00ad](?<=\w.)[ \t]*+[\r\n][\s{BLANK}]*+(?=\w)")
WORD = re.compile(r"\w+(?:-\w+)*")
LONGEST_HALF = 40
FIRST_HALF, SECOND_HALF = re.compile(r"\b\w+$"), re.compile(r"\w+")
SUSPENDED = ("and", "or", "to", "und", "oder")  # As in "first- and second-year".
PREFIXES = ("anti", "co", "e", "ex", "mid", "multi", "non", "pre", "pro", "semi")
ALWAYS_HYPHENED = ("self", "well")


def mend_line_ends(text: str, lang: str = "en") -> str:
    kept, position = [], 0
    for start, end in line_end_gaps(text, lang):
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]


def line_end_gaps(text: str, lang: str) -> Iterator[Range]:
    """What to leave out to make each word whole. A compound keeps its hyphen."""
    written: set[str] = set()
    for gap in LINE_END_HYPHEN.finditer(text):
        start, end = gap.span()
        before = FIRST_HALF.search(text[max(0, start - LONGEST_HALF) : start])
        after = SECOND_HALF.match(text, end, end + LONGEST_HALF)
        if not (before and after):
            continue
        written = written or set(WORD.findall(text.lower()))
        first, second = before[0].lower(), after[0].lower()
        if gap[0][0] == "\u00ad" or first + second in written:
            yield start, end
        elif f"{first}-{second}" in written or _has_inner_capital(before[0], after[0]):
            yield start + 1, end
        elif first not in ALWAYS_HYPHENED and _is_known(first + second, lang):
            yield start, end
        elif second not in SUSPENDED or text.startswith("-", after.end()):
            yield start + _is_compound(first, second, lang), end


def _has_inner_capital(first: str, second: str) -> bool:
    return first[-1].islower() and not second[0].islower()


def _is_compound(first: str, second: str, lang: str) -> bool:
    if not (first + second).isalpha():
        return True
    return (first in PREFIXES or _is_known(first, lang)) and _is_known(second, lang)


@lru_cache(maxsize=2**14)
def _is_known(word: str, lang: str) -> bool:
    from simplemma import is_known
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return lang in SUPPORTED_LANGUAGES and is_known(word, lang)
