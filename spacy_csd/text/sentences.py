"""Where sentences end, by rule. Letter case is evidence only where a text has it."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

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
ITEM_NUMBER = re.compile(r"^\d\d?$|: 1$")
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


class Surroundings(NamedTuple):
    """The text on either side of an ending, the two words before it, and the word after it."""

    before: str
    after: str
    earlier: str
    word: str
    following: str
    is_before_initial: bool

    @classmethod
    def of(cls, text: str, ending: regex.Match, start: int, end: int) -> Self:
        before = text[max(start, ending.start() - CONTEXT) : ending.start()]
        after = text[ending.end() : min(end, ending.end() + CONTEXT)]
        left, right = WORD_BEFORE.match(before), WORD_AFTER.match(after)
        assert left and right  # Both match the empty text.
        is_initial = len(right[1]) == 1 and bool(right[2])
        return cls(before, after, left["earlier"] or "", left["word"], right[1], is_initial)


@dataclass(frozen=True)
class Splitter:
    """`text` has BLANK for what is left out.

    A tokenizer knows its language's abbreviations, and leaves their full stops on them. So a stop
    that is not among `token_starts` is doubtful, and ends a sentence only before a usual opener.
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
        stop, tail = found["stop"], found["tail"].replace(BLANK, "")
        near = Surroundings.of(self.text, found, start, end)
        lacks_space = stop.isascii() and not found["gap"].strip(BLANK)
        if GOES_ON.match(near.after) or (lacks_space and not self._ends_anyway(stop + tail, near)):
            return False
        is_lower = self._is_lower(near.after)
        if tail:
            is_tag = stop != "." and (is_lower or SPEECH_TAG.match(near.after))
            runs_on = is_lower or (self.is_caseless and near.following.lower() in NEVER_OPENS)
            return not (is_tag or (runs_on and tail[-1] not in ")]"))
        if stop.endswith(("..", "…", ". .")):
            return self._opens(near) if self.is_caseless else not is_lower
        return stop != "." or self._is_full_stop(near, found.start())

    def _is_full_stop(self, near: Surroundings, offset: int) -> bool:
        word, key, following = near.word, near.word.lower(), near.following
        if {key, key.rpartition(".")[2]} & BEFORE_NAME or ITEM_NUMBER.search(near.before):
            return False
        if key in BEFORE_NUMBER and following[:1].isdigit():
            return False
        is_lower = self._is_lower(near.after)
        if key == "etc":
            return not (is_lower or near.after[0] == "(" or following.lower() in NEVER_OPENS)
        if key == "i" and self.lang == "en":
            return not near.is_before_initial
        if len(word) == 1 and word.isalpha() and near.earlier.lower() in BEFORE_LETTER:
            return not is_lower
        has_capital = following.istitle() and not (near.is_before_initial or self.is_caseless)
        if self.lang == "en" and has_capital:
            if key in ("a.m", "p.m"):
                return not DAY_OR_ZONE.match(following)
            if len(word) == 1 and (word.islower() or following.lower() in self._common_words):
                return True
        if self._is_abbreviation(word, offset):
            return self._opens(near) and (self.lang == "en" or not word.istitle())
        return True

    def _is_lower(self, text: str) -> bool:
        return text[:1].islower() and not self.is_caseless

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

    def _opens(self, near: Surroundings) -> bool:
        """Whether the next word is likely to begin a sentence, and unlikely to be a name."""
        if self._is_lower(near.following) or near.is_before_initial:
            return False
        return near.following.lower() in (OPENERS if self.lang == "en" else self.stop_words)

    def _ends_anyway(self, ending: str, near: Surroundings) -> bool:
        """As in "late?Nobody", but not in an address, a number or a file's name."""
        following = near.following
        if not following[:1].isalpha() and not following.startswith("@"):
            return False
        chunk = re.split(r"\s", near.before)[-1] + ending + re.split(r"\s", near.after)[0]
        if ADDRESS.search(chunk) or (len(following) == 1 and following.lower() not in OPENERS):
            return False
        if ending != ".":
            return True
        if len(near.word) == 1 or near.before.endswith(". "):
            return False
        return (
            self.is_caseless or following.istitle() or following[0] == "@" or following in OPENERS
        )
