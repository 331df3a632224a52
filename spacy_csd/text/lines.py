"""From lines to blocks: telling the breaks that a writer made from those of wrapping and pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile
from statistics import median
from string import ascii_lowercase
from typing import NamedTuple

import regex

from .casing import is_title_case
from .characters import Range, plain_characters
from .conventions import BYLINE_OR_ADDRESS, GREETING, UNFINISHED

LINE = re.compile(r"\S(?:[^\n\r\v\f\u2028\u2029]*\S)?")
STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…:：\u037e][\p{P}\s´¨]{0,4}\Z")
MARKER = re.compile(
    r"(?:[-*•◦▪‣●○■\uf0b7]|\d{1,3}(?:\.\d{1,2}){0,3}[.)]|\(\d{1,3}\)|\[\d{1,3}\]|¶ ?\d{1,3}\.?"
    r"|(?i:paragraph) \d{1,2}[.:]|(?P<doubtful>\(?(?:[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)]|\d{1,3}))"
    r"\s+(?=\S)|\d{1,3}[.)](?=[A-Z][a-z])|[•●](?=\w)"
)
PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|pg?\.?|seite|página) ?)?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?[-–—)\] ]*"
    r"|\d{1,3} ?\| ?p ?a ?g ?e",
    re.IGNORECASE,
)
NUMBERED_HEAD = re.compile(
    r"(?P<words>\D{2,70}?)[\s|,–-]+(?:[Pp]age )?(?P<page>\d{1,3})(?: of \d+)?"
)
SECTION_WORD = re.compile(r"\b(?:chapter|part|section|step|day|reason|question)$", re.IGNORECASE)
NUMBERS = list(map(str, range(1, 1000)))
SERIES = (ascii_lowercase, ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), NUMBERS)
LONG_WORD = re.compile(r"\w{7}")
LONGEST_HEAD = 80
SHORTEST_PAGE = 200
WIDTHS = (20, 200)  # In characters, of lines that may have been wrapped.


@dataclass
class Line:
    start: int
    end: int
    text: str
    indent: int
    breaks: int  # The line breaks before it: 2 for one blank line.
    opens_page: bool
    marker: int = 0  # The length of its bullet or number.

    @property
    def width(self) -> int:
        return self.indent + self.end - self.start

    def reach(self, following: "Line") -> int:
        """How wide it would be with the next line's first word."""
        return self.width + 1 + len(following.text[:30].split()[0])


class Block(NamedTuple):
    """A paragraph, a list item, a heading or the like."""

    start: int
    end: int
    text: str  # In plain characters, on one line and without its marker.
    marker: str
    is_set_off: bool  # By a blank line or an indent.


class Wrapping(NamedTuple):
    full: float  # A line that would be narrower even with the next word was ended by the writer.
    indent: int
    breaks: int  # 2 if the lines are double-spaced.
    hyphenated: int  # The widest line that ends in a broken word, if there are several.


class Blocks(NamedTuple):
    blocks: list[Block]
    furniture: list[Range]  # Page numbers and running heads. They may stand inside a block.
    is_wrapped: bool


def has_stop(text: str) -> bool:
    return STOP.match(text[-6:]) is not None


def find_blocks(text: str, is_caseless: bool, body_only: bool) -> Blocks:
    lines = _lines(text)
    furniture = _page_furniture(lines) if body_only else set()
    ranges = [(lines[index].start, lines[index].end) for index in sorted(furniture)]
    for index in furniture - {len(lines) - 1}:
        lines[index + 1].opens_page = True
    lines = [line for index, line in enumerate(lines) if index not in furniture]
    _find_markers(text, lines)
    wrapping = _wrapping(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, wrapping, is_caseless):
            groups[-1].append(line)
        else:
            groups.append([line])
    return Blocks([_block(text, group, wrapping) for group in groups], ranges, wrapping is not None)


def _lines(text: str) -> list[Line]:
    lines, position = [], 0
    for found in LINE.finditer(text):
        if plain := plain_characters(found[0]).strip():
            gap = text[position : found.start()]
            rows = (gap.replace("\u2029", "\n\n") + ".").splitlines()
            indent = len(rows[-1].expandtabs(4)) - 1
            lines.append(Line(*found.span(), plain, indent, len(rows) - 1, "\f" in gap))
            position = found.end()
    return lines


def _page_furniture(lines: list[Line]) -> set[int]:
    short = {
        index: line.text
        for index, line in enumerate(lines)
        if len(line.text) <= LONGEST_HEAD and not has_stop(line.text)
    }

    def are_pages_apart(indexes: list[int]) -> bool:
        return all(lines[b].start - lines[a].end > SHORTEST_PAGE for a, b in pairwise(indexes))

    numbers = [index for index, text in short.items() if PAGE_NUMBER.fullmatch(text)]
    found = set(numbers if are_pages_apart(numbers) else ())
    names = {text.split()[-1].lower() for index, text in short.items() if index < 5}
    numbered, beside_numbers = defaultdict(list), defaultdict(list)
    for index, text in short.items():
        if head := NUMBERED_HEAD.fullmatch(text):
            numbered[head["words"]].append((index, int(head["page"])))
        elif {index - 1, index + 1} & found or lines[index].opens_page:
            beside_numbers[text].append(index)
    for words, heads in numbered.items():
        indexes, pages = map(list, zip(*heads))
        counts_pages = pages == list(range(pages[0], pages[0] + max(2, len(pages))))
        is_head = counts_pages or words.lower() in names or lines[indexes[0]].opens_page
        if is_head and are_pages_apart(indexes) and not SECTION_WORD.search(words):
            found.update(indexes)
    for indexes in beside_numbers.values():
        found.update(indexes if len(indexes) > 1 and are_pages_apart(indexes) else ())
    return found if len(found) < len(lines) else set()


def _find_markers(text: str, lines: list[Line]) -> None:
    """A letter may be an initial, and a bare number a count, unless they come in a series."""
    found = [(line, match) for line in lines if (match := MARKER.match(text, line.start, line.end))]
    labels = {match["doubtful"].strip("(.)").lower() for _, match in found if match["doubtful"]}
    counted: set[str] = set()
    for order in SERIES if labels else ():
        run = list(takewhile(labels.__contains__, order))
        counted.update(run if len(run) > 1 else ())
    for line, match in found:
        if not match["doubtful"] or match["doubtful"].strip("(.)").lower() in counted:
            line.marker = len(match[0])


def _wrapping(lines: list[Line]) -> Wrapping | None:
    """Lines that are about as wide as most, and end inside a sentence, show how wide a line is."""
    widths = sorted(line.width for line in lines)
    half = sum(widths) / 2
    usual = next((w for w, total in zip(widths, accumulate(widths)) if total >= half), 0)
    if not WIDTHS[0] <= usual <= WIDTHS[1]:
        return None
    wide = [(a, b) for a, b in pairwise(lines) if a.reach(b) >= 0.8 * usual]
    cut = [(a, b) for a, b in wide if a.width <= 1.4 * usual and not (has_stop(a.text) or b.marker)]
    for breaks, fewest in ((1, 1), (2, 4)):
        pairs = [(a, b) for a, b in cut if b.breaks == breaks]
        # Sentences without stops, each on its own line, would begin with capitals.
        inside = sum(not b.text[0].isupper() or is_title_case(b.text) for _, b in pairs)
        if len(pairs) >= max(fewest, 0.4 * len(wide)) and (breaks == 1 or 2 * inside > len(pairs)):
            reaches = [a.reach(b) for a, b in pairs]
            narrowest = 0.85 * median(reaches)
            full: float = min(reach for reach in reaches if reach >= narrowest)
            [(indent, _)] = Counter(b.indent for _, b in pairs).most_common(1)
            n_set_off = sum(
                has_stop(a.text) and (b.breaks > breaks or b.indent > indent) for a, b in wide
            ) + sum(a.width > usual / 4 and b.breaks > breaks for a, b in pairwise(lines))
            if n_set_off > 2:
                return Wrapping(0.75 * full, indent, breaks, 0)
            broken = [a.width for a, _ in pairs if a.text.endswith("-")]
            return Wrapping(
                full, indent, breaks, max(broken) if 5 * len(broken) > len(pairs) else 0
            )
    return None


def _continues(group: list[Line], line: Line, wrapping: Wrapping | None, is_caseless: bool) -> bool:
    last = group[-1]
    if line.breaks > (wrapping.breaks if wrapping else 1) and not line.opens_page:
        return False
    is_open = not has_stop(last.text)
    if len(group) == 1 and len(last.text) < 50 and GREETING.match(last.text):
        return False
    is_lower = line.text[0].islower() and not BYLINE_OR_ADDRESS.match(line.text)
    runs_on = is_open and is_lower and not is_caseless
    runs_on |= is_open and last.width > WIDTHS[0] and bool(UNFINISHED.search(last.text[-12:]))
    if wrapping is None:
        is_wrapped = len(group) > 1 or is_lower or line.opens_page
        return not line.marker and (runs_on or (is_open and is_wrapped and last.width > 40))
    is_full = last.reach(line) >= wrapping.full * (0.8 if is_open else 1)
    # Where words are broken to fill lines, a long one would have been.
    if not is_open and LONG_WORD.match(line.text) and last.width + 6 <= wrapping.hyphenated:
        return False
    if line.marker or BYLINE_OR_ADDRESS.match(line.text):
        return is_open and is_full and not group[0].marker and line.indent <= wrapping.indent
    if runs_on:
        return True
    if len(group) == 1 and is_open and not is_caseless and is_title_case(last.text):
        return False
    return is_full and not (line.indent > max(last.indent, wrapping.indent) and not group[0].marker)


def _block(text: str, lines: list[Line], wrapping: Wrapping | None) -> Block:
    first = lines[0]
    marker = text[first.start : first.start + first.marker]
    whole = " ".join(" ".join(line.text for line in lines).split())
    breaks, indent = (wrapping.breaks, wrapping.indent) if wrapping else (1, 1)
    is_set_off = first.breaks > breaks or (first.indent > indent and not marker)
    return Block(
        first.start, lines[-1].end, whole.removeprefix(marker.strip()).lstrip(), marker, is_set_off
    )
