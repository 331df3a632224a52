"""Paragraphs from the way that a PDF's lines lie on its pages."""

import re
from collections import defaultdict
from itertools import pairwise
from math import inf
from statistics import median, median_low
from typing import NamedTuple

import regex

from ...text.characters import plain_characters
from ...text.hyphens import mend_line_ends
from .pdf_margins import Line
from .prose import RAISED_DIGITS, Prose

STOP = re.compile(rf"[.!?:…。！？؟।][\"'”’»)\]」\d{RAISED_DIGITS}\[]{{0,8}}$")
BULLET = re.compile(r"[•●◦○▪■‣∙\ue000-\uf8ff] ?")
ITEM = re.compile(rf"{BULLET.pattern}|[-–*] |\d{{1,2}}[.)] ")
UNPRINTED = re.compile(r"[\x00-\x08\x0e-\x1f]")
RIGHT_TO_LEFT = regex.compile(r"[\p{Arabic}\p{Hebrew}]")
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]"
BREAK_WITHOUT_SPACE = regex.compile(
    rf"\n(?:(?<=\S[—–/]\n)|(?<=\w--\n)|(?<={UNSPACED}\n)(?={UNSPACED}))"
)
# Lengths in ems.
INDENT, EXTRA_SPACE, WORD_SPACE, CLEARLY_SHORT = 0.6, 0.2, 0.4, 6
COLUMN_LINES = 5


class _Row(NamedTuple):
    """A line within its column. Lengths are in ems."""

    text: str
    size: float
    indent: float
    room: float  # What is left at its end.
    first_word: float
    drop: float | None  # From the line above, unless it opens a page or a column.


def flowing_text(pages: list[list[Line]]) -> str:
    """If the layout parts no prose, the lines stay as they are: the paragraphs are unknown."""
    rows = _as_wrapped(_rows(_mirrored_if_right_to_left(pages)))
    paragraphs: list[list[str]] = []
    for row, starts in zip(rows, _Layout(rows).starts()):
        if starts:
            paragraphs.append([])
        soft_hyphen = "\u00ad" * row.text.endswith("\u00ad")
        paragraphs[-1].append(plain_characters(UNPRINTED.sub("", row.text)) + soft_hyphen)
    shown = sum(len(lines) > 2 or bool(STOP.search(lines[-1])) for lines in paragraphs) > 1
    text = mend_line_ends("\0".join(map("\n".join, paragraphs))).replace("\u00ad", "")
    prose = Prose()
    if not shown and len(paragraphs) < len(rows):
        prose.add(text.replace("\0", "\n"))
        return prose.text()
    for paragraph in BREAK_WITHOUT_SPACE.sub("", text).replace("\n", " ").split("\0"):
        item = BULLET.match(paragraph) or ITEM.match(paragraph)
        prose.marker = "" if not item else "- " if item.re is BULLET else item[0]
        prose.add(paragraph[item.end() if item else 0 :])
        prose.end_paragraph()
    return prose.text()


def _mirrored_if_right_to_left(pages: list[list[Line]]) -> list[list[Line]]:
    text = "".join(line.text for page in pages for line in page)
    if len(RIGHT_TO_LEFT.findall(text)) < len(text) / 2:
        return pages
    return [[line._replace(left=-line.right, right=-line.left) for line in page] for page in pages]


def _rows(pages: list[list[Line]]) -> list[_Row]:
    """In reading order, each measured against the lines that share its column."""
    placed: list[tuple[Line, tuple[int, int]]] = []
    gutters: list[float] = []
    for page in pages:
        own = _gutters(page)
        crossing = sum(line.left < gutter < line.right for line in page for gutter in gutters)
        gutters = own or (gutters if crossing <= len(page) / 10 else [])
        for line in page if gutters else sorted(page, key=lambda line: -line.baseline):
            first, last = (sum(gutter < x for gutter in gutters) for x in (line.left, line.right))
            placed.append((line, (first, len(gutters) - last)))
    columns = defaultdict(list)
    for line, column in placed:
        columns[column].append(line)
    edges = {column: _edges(lines) for column, lines in columns.items()}
    rows, above = [], None
    for line, column in placed:
        (left, right), em = edges[column], line.size
        follows = above and above.page == line.page and above.baseline > line.baseline
        drop = (above.baseline - line.baseline) / em if above and follows else None
        indent, room = (line.left - left) / em, (right - line.right) / em
        rows.append(_Row(line.text, em, indent, room, line.first_word / em, drop))
        above = line
    return rows


def _as_wrapped(rows: list[_Row]) -> list[_Row]:
    """Text that was wrapped at a number of characters is measured in those, at half an em each."""
    width = max(len(row.text) for row in rows)
    counted = [
        row._replace(room=(width - len(row.text)) / 2, first_word=len(row.text.split()[0]) / 2)
        for row in rows
    ]

    def misfits(rows: list[_Row]) -> int:
        return sum(_is_mid_sentence(*pair) and _spare(*pair) > 0 for pair in pairwise(rows))

    return counted if misfits(counted) < misfits(rows) / 2 else rows


def _gutters(page: list[Line]) -> list[float]:
    """Where the text goes back up the page, to the right of the lines just before."""
    found = []
    for index in range(COLUMN_LINES, len(page)):
        before, after = page[index - COLUMN_LINES : index], page[index : index + COLUMN_LINES]
        right, left = max(line.right for line in before), min(line.left for line in after)
        if after[0].baseline > before[0].baseline - 1 and left > right:
            found.append(left - 1)
    return found[:4]


def _edges(lines: list[Line]) -> tuple[float, float]:
    """A few lines, such as a table's, may stick out."""
    strays = len(lines) // 25
    return sorted(x.left for x in lines)[strays], sorted(x.right for x in lines)[-1 - strays]


def _spare(above: _Row, row: _Row) -> float:
    """The room that would be left on the line above if this line's first word moved up to it."""
    return above.room - row.first_word - WORD_SPACE


def _is_mid_sentence(above: _Row, row: _Row) -> bool:
    return not STOP.search(above.text) and row.text[0].islower()


class _Layout:
    """Learns a document's habits from line ends that fall inside a sentence."""

    def __init__(self, rows: list[_Row]) -> None:
        self.rows = rows
        pairs = list(pairwise(rows))
        wrapped = [pair for pair in pairs if _is_mid_sentence(*pair)]
        drops = [row.drop for _, row in wrapped or pairs if row.drop]
        self.leading = median_low(drops) if drops else 0
        # Text that was wrapped before it was laid out has room to spare on every line.
        spares = sorted(_spare(*pair) for pair in wrapped)
        loose = len(spares) > 3 and spares[len(spares) * 3 // 4] > 0
        self.tolerance = spares[len(spares) * 19 // 20] + 1 if loose else 0
        firsts = [a.indent for a, row in wrapped if a.indent - row.indent > INDENT]
        self.first_indent = median(firsts) if len(firsts) > len(wrapped) / 50 else inf
        self.justified = len(wrapped) > 3 and median(abs(a.room) for a, _ in wrapped) < 0.05
        centred = [row.indent > INDENT and abs(row.indent - row.room) < INDENT for row in rows]
        self.centred = sum(centred) > len(rows) / 2
        # Where space or an indent marks the paragraphs, a line that is a little short is no sign.
        ends = [p for p in pairs if p[1].drop and STOP.search(p[0].text) and _spare(*p) > 2]
        marked = [self.is_spaced(row) or row.indent - a.indent > INDENT for a, row in ends]
        self.marks_paragraphs = sum(marked) > len(marked) * 0.75

    def is_spaced(self, row: _Row) -> bool:
        return (row.drop or 0) > self.leading + EXTRA_SPACE

    def starts(self) -> list[bool]:
        starts, first, hanging = [True], 0, False
        for index in range(1, len(self.rows)):
            starts.append(self.is_start(index, first, hanging))
            if starts[-1]:
                step = self.rows[index - 1].indent - self.rows[first].indent
                hanging = step > INDENT or (hanging and first == index - 1)
                first = index
        return starts

    def is_start(self, index: int, first: int, hanging: bool) -> bool:
        """`first` is where the open paragraph began, and `hanging` describes the one before it."""
        above, row = self.rows[index - 1 : index + 1]
        below = self.rows[min(index + 1, len(self.rows) - 1)]
        stopped, resized = bool(STOP.search(above.text)), abs(row.size / above.size - 1) > 0.07
        spare = _spare(above, row) - self.tolerance
        if abs(above.indent - above.room) < 1 and (self.centred or _is_title(above.text)):
            spare += above.indent  # A centred line has room at both ends.
            if not self.centred and above.indent > INDENT and abs(row.indent - row.room) > 1:
                return not row.text[0].islower()
        elif above.room < INDENT and above.indent > 2 * CLEARLY_SHORT:
            spare += above.indent  # Set to the right, as a name or a date may be.
        elif first < index - 1 and abs(row.indent - above.indent) < INDENT:
            spare -= above.indent  # A quotation may be set in from both sides.
        if BULLET.match(row.text) or (ITEM.match(row.text) and ITEM.match(self.rows[first].text)):
            return True
        if _is_mid_sentence(above, row):
            # Unless it is the writer's slip, a picture or a narrower passage made the gap.
            marked = self.is_spaced(row) or row.indent - min(above.indent, below.indent) > INDENT
            return spare > 0 if marked else first == index - 1 and spare > 2 * CLEARLY_SHORT
        if resized or spare > CLEARLY_SHORT:
            return True
        if self.is_spaced(row):
            # A passage may have a wider leading of its own.
            nearby = min(above.drop or 99, below.drop or 99)
            if spare > 0 or (row.drop or 0) > nearby + EXTRA_SPACE:
                return True
        step = 0 if self.centred else row.indent - above.indent
        if first < index - 1:
            if abs(step) > INDENT:
                return True
        elif abs(step) > INDENT:  # A second line starts left or right of the first.
            return spare > 0 and (stopped or step > 0)
        elif abs(row.indent - self.first_indent) < INDENT:  # Or else both are a quotation's.
            if stopped or row.indent - below.indent > INDENT:
                return True
        elif stopped and hanging:
            return True
        if row.drop and self.marks_paragraphs:
            return False
        return spare > 0 or (self.justified and above.indent < INDENT and above.room > 0.5)


def _is_title(text: str) -> bool:
    return not text.endswith(".") and not any(w[0].islower() for w in text.split() if len(w) > 4)
