"""Where sentences end, by rule. Letter case is evidence only where a text has it."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from .characters import BLANK
from .conventions import (
    ABBREVIATIONS,
    BEFORE_LETTER,
    BEFORE_NAME,
    BEFORE_NUMBER,
    NEVER_OPENS,
    OPENERS,
    SPEECH_TAG,
)

STOPS = r"\p{Sentence_Terminal}…\u037e"
CLOSERS = r"\p{Pe}\p{Pi}\p{Pf}\"'´¨*_"
CITATION = r" ?\((?=[^()]{0,40}\d)[^()]{1,48}\)(?:\.|(?<!\(\d+ ?\))(?=\s++[^\sa-z])|(?=\s*+\Z))"
WORD_BEFORE = regex.compile(r"(?r)(?:(?P<earlier>\w+) )?[^\w\s]?(?P<word>(?:[\w@][\w.'’@]*)?)")
WORD_AFTER = re.compile(r"[^\w@]{0,3}(@?\w*)(\.?)")
DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
ADDRESS = re.compile(r"/|\w@|\bwww\b|=|\.(?:com|org|net|edu|gov|io|txt|pdf|docx?|js|py)\b", re.I)
GOES_ON = re.compile(r"[“«‘)\]]?[,;:，、]|と[言い聞思叫答]")
ITEM_NUMBER = re.compile(r"(?:^|: )\d\d?$")
DAY_OR_ZONE = re.compile(r"\w+day$|[A-Z]+$|Eastern|Central|Pacific")
CONTEXT = 60


def _ending(stops: str) -> regex.Pattern:
    return regex.compile(
        rf"(?P<stop>[{stops}]++(?: \.(?!\p{{Lu}}))*+)"
        # Before a space all attached marks close the sentence. Otherwise some open the next.
        rf"(?P<tail>(?:[{CLOSERS}{BLANK}{stops}]++(?!\S)|[\p{{Pe}}\"'”’{BLANK}]*+)"
        rf"(?:\s?[\p{{Pe}}»”{stops}]++(?!\S))*+)(?:{CITATION})?+(?P<gap>[\s{BLANK}]*+)"
    )


USUAL_ENDING, GREEK_ENDING = _ending(STOPS), _ending(STOPS + ";")


@dataclass(frozen=True)
class Splitter:
    """`text` has BLANK for what is left out.

    A tokenizer knows its language's abbreviations, and leaves their full stops on them. So a stop
    that is not among `token_starts` is doubtful, and ends a sentence only before one of `openers`.
    """

    text: str
    lang: str
    token_starts: Container[int]
    stop_words: Container[str]
    is_caseless: bool

    def starts(self, start: int, end: int) -> Iterator[int]:
        """Of the sentences in one block, after the first."""
        ending = GREEK_ENDING if self.lang == "el" else USUAL_ENDING
        n_quotes = 0
        for found in ending.finditer(self.text, start, end):
            if found.end() < end and found.start() > start and self._ends(found, start, end):
                n_quotes += self.text.count('"', start, found.end())
                # Without a space, as in `left."Wait`, only the count tells whose the mark is.
                opens_next = found[0].endswith('"') and n_quotes % 2
                n_quotes, start = n_quotes - opens_next, found.end() - opens_next
                yield start

    def _ends(self, found: regex.Match, start: int, end: int) -> bool:
        stop, tail, at = found["stop"], found["tail"].replace(BLANK, ""), found.start()
        before = self.text[max(start, at - CONTEXT) : at]
        after = self.text[found.end() : min(end, found.end() + CONTEXT)]
        if GOES_ON.match(after):
            return False
        earlier, word = WORD_BEFORE.match(before).group("earlier", "word")  # type: ignore[union-attr]
        following, its_stop = WORD_AFTER.match(after).groups()  # type: ignore[union-attr]
        is_lower = after[0].islower() and not self.is_caseless
        is_initial = len(following) == 1 and bool(its_stop)
        opens = self._opens(following) and not is_initial
        lacks_space = stop.isascii() and not found["gap"].strip(BLANK)
        if lacks_space and not self._ends_anyway(stop + tail, before, word, after, following):
            return False
        if stop.endswith(("..", "…", ". .")) and not tail:
            return opens if self.is_caseless else not is_lower
        if tail:
            is_tag = stop != "." and SPEECH_TAG.match(after)
            runs_on = is_lower or (self.is_caseless and following.lower() in NEVER_OPENS)
            return not (is_tag or (runs_on and tail[-1] not in ")]") or (is_lower and stop != "."))
        if stop != ".":
            return True
        key = word.lower()
        if (
            key in BEFORE_NAME
            or key.rpartition(".")[2] in BEFORE_NAME
            or ITEM_NUMBER.search(before)
        ):
            return False
        if key in BEFORE_NUMBER and following[:1].isdigit():
            return False
        if key == "etc":
            return not (is_lower or after[0] == "(" or following.lower() in NEVER_OPENS)
        if key == "i" and self.lang == "en":
            return not is_initial
        if len(word) == 1 and word.isalpha() and (earlier or "").lower() in BEFORE_LETTER:
            return not is_lower
        if self.lang == "en" and following.istitle() and not (is_initial or self.is_caseless):
            if key in ("a.m", "p.m"):
                return not DAY_OR_ZONE.match(following)
            if len(word) == 1 and (word.islower() or following.lower() in self._common_words):
                return True
        if self._is_abbreviation(word, at):
            return opens and (self.lang == "en" or not word.istitle())
        return True

    @cached_property
    def _common_words(self) -> set[str]:
        """What the text also writes without a capital is no name."""
        return set(re.findall(r"\b[a-z]+", self.text))

    def _is_abbreviation(self, word: str, stop: int) -> bool:
        if word.lower() in ABBREVIATIONS or DOTTED.fullmatch(word):
            return True
        if len(word) == 1 and word.isalpha() and word.lower() != word.upper():
            return self.lang == "en" or word.isupper() or stop not in self.token_starts
        # In capitals, "MISS." and "WASH." would pass for states.
        is_whole = stop not in self.token_starts and stop - len(word) in self.token_starts
        is_known = is_whole and self.text[stop + 1 : stop + 2].isspace() and word.isalnum()
        return is_known and not (self.is_caseless and self.lang == "en")

    def _opens(self, word: str) -> bool:
        """Whether a word is likely to begin a sentence, and unlikely to be a name."""
        if word[:1].islower() and not self.is_caseless:
            return False
        return word.lower() in (OPENERS if self.lang == "en" else self.stop_words)

    def _ends_anyway(self, ending: str, before: str, word: str, after: str, following: str) -> bool:
        """As in "late?Nobody", but not in an address, a number or a file's name."""
        if not following[:1].isalpha() and not following.startswith("@"):
            return False
        chunk = re.split(r"\s", before)[-1] + ending + re.split(r"\s", after)[0]
        if ADDRESS.search(chunk) or (len(following) == 1 and following.lower() not in OPENERS):
            return False
        if ending != ".":
            return True
        if len(word) == 1 or before.endswith(". "):
            return False
        if self.is_caseless:
            return True
        return following.istitle() or following[0] == "@" or following in OPENERS
