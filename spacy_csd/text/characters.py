"""Characters as the methods should see them. A Doc's own text is never changed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import regex

Range = tuple[int, int]

# Stands in for each character that the analysis leaves out, so that offsets still hold.
BLANK = "\u2060"
# Joiners are left between letters, because Persian and the Indic scripts spell with them.
INVISIBLE = regex.compile(r"[\p{Cf}--\u200c\u200d]|(?<![\p{L}\p{M}])[\u200c\u200d]", regex.V1)
# Ligatures, and full-width and mathematical letters.
STYLED = re.compile(r"[\ufb00-\ufdef\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]+")
UNUSUAL = re.compile(r"[^\x00-\xac\xae-\xff–—‘’“”…]")
EMOJI = regex.compile(
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\ufe0f\u200d--©®™]++",
    regex.V1,
)
# Not at the start of a line, where a number opens a note. A power follows a digit or a unit.
FOOTNOTE_MARK = re.compile(
    r"\[(?:(?<=\S\[)|(?<=\S \[))\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]"
    r"|\[(?<=[.!?”\]]\[)(?:[a-z]|[ivx]{2,4}|note \d\d?|citation needed)\]|\^(?<=[.!?”]\^)\d\d?"
    r"|[¹²³⁰⁴-⁹](?:(?<=[^\w\s].)|(?<=[^\W\d]{3}.)|(?<=\d{4}.))[¹²³⁰⁴-⁹]*"
    r"|[*†‡](?<=[.!?”].)[*†‡]{0,2}(?!\S)"
    r"|\((?<=[.!?”]\()\d{1,2}\)"
    r"|\d(?:(?<=[^\W\d]{3}[.!?]\d)|(?<=[^\W\d][.!?][\"”’)]\d))\d?(?=\s++[^\sa-z]|\s*+\Z)"
)
NUMBERED_THING = re.compile(r"\b(?:figs?|vol|par|para|art|sec|chap|ver|rev)\.$", re.IGNORECASE)


def plain_characters(text: str) -> str:
    """Without ligatures, styled letters, separate accents and invisible characters."""
    if text.isascii() or not UNUSUAL.search(text):
        return text
    visible = INVISIBLE.sub("", text).replace("\u2010", "-").replace("\u2011", "-")
    plain = STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), visible)
    return unicodedata.normalize("NFC", plain)


def footnote_marks(text: str) -> list[Range]:
    """Each with the space before it."""
    marks = (found.span() for found in FOOTNOTE_MARK.finditer(text))
    return [
        (start - (text[start - 1] == " "), end)
        for start, end in marks
        if not NUMBERED_THING.search(text[max(0, start - 6) : start])
    ]


def ornaments(text: str) -> list[Range]:
    """Emoji and invisible characters, except where they stand inside a word."""
    if text.isascii() or not UNUSUAL.search(text):
        return []
    found = (match.span() for pattern in (EMOJI, INVISIBLE) for match in pattern.finditer(text))
    return [
        (a, b) for a, b in found if not (text[a - 1 : a].isalpha() and text[b : b + 1].isalpha())
    ]


def blanked(text: str, ranges: Iterable[Sequence[int]]) -> str:
    """A text of the same length, from which `plain_characters` drops these ranges."""
    parts, position = [], 0
    for start, end in sorted(map(tuple, ranges)):
        if end > position:
            parts += [text[position:start], BLANK * (end - max(start, position))]
            position = end
    return "".join(parts) + text[position:]
