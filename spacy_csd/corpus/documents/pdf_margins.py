"""What stands on a PDF's pages beside the essay: running heads, page numbers and notes."""

import re
from collections import Counter
from statistics import median
from typing import NamedTuple

from .prose import LOWER, RAISED_DIGITS

EDGE_LINES = 3
MARGIN = 58  # Points from the paper's edge. Word processors put running heads at about 45.
NUMBER = re.compile(r"\d+")
PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|p\.?|pg\.?) ?)?(?:\d{1,3}|(?-i:[ivx]{1,4}))"
    r"(?: ?(?:of|/) ?\d{1,3}| \| p ?a ?g ?e)?[-–—)\] ]*",
    re.I,
)
RAISED_NUMBER = re.compile(f"[{RAISED_DIGITS}]+")


class Line(NamedTuple):
    """Lengths are in points, and baselines count upwards."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    first_word: float
    from_edge: float
    is_artifact: bool


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    pages = [page for page in pages if page]
    lines = [line for page in pages for line in page]
    size = median(line.size for line in lines for _ in line.text[::10])
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    downwards = [sorted(page, key=lambda line: -line.baseline) for page in pages]
    repeats = Counter(
        pattern
        for page in downwards
        for pattern in set(map(_pattern, page[:EDGE_LINES] + page[-EDGE_LINES:]))
    )

    def is_running(line: Line) -> bool:
        words, in_margin = line.text.split(), line.from_edge < MARGIN
        numbered = len(words) < 10 and str(line.page + 1) in (words[0], words[-1])
        return (
            line.is_artifact
            or bool(PAGE_NUMBER.fullmatch(line.text))
            or repeats[_pattern(line)] >= max(2, len(pages) / 3)
            or (numbered and (in_margin or line.left > middle))
            or (line.from_edge < MARGIN / 2 and line.size < 0.85 * size)
        )

    kept = []
    marks: set[str] = set()
    for page, ordered in zip(pages, downwards):
        for edge in (-1, 0):
            for _ in range(EDGE_LINES):
                if ordered and is_running(ordered[edge]):
                    ordered.pop(edge)
        body = set(ordered[: _first_note(ordered, size, marks)])
        kept.append([line for line in page if line in body])
    # Slides, and some printer drivers, make every line look like a margin's.
    return kept if sum(map(len, kept)) > len(lines) / 4 else pages


def _pattern(line: Line) -> tuple[str, int]:
    # Outside the margin a number must be the page's, or "Chapter 2" would repeat "Chapter 1".
    number = NUMBER.pattern if line.from_edge < MARGIN else rf"\b{line.page + 1}\b(?= of |/|$)"
    return re.sub(number, "#", line.text, count=1), round(line.baseline / 4)


def _first_note(lines: list[Line], size: float, marks: set[str]) -> int:
    """Notes end a page, and open with a number that the text has shown raised, kept in `marks`."""
    small_from = len(lines)
    while small_from and lines[small_from - 1].size < 0.95 * size:
        small_from -= 1
    for index, line in enumerate(lines):
        number = NUMBER.match(line.text.translate(LOWER))
        if number and number[0] in marks:
            if index >= small_from:
                return index
            above = lines[index - 1].baseline - line.baseline
            if RAISED_NUMBER.match(line.text) and above > 3 * size:
                return index
        marks.update(mark.translate(LOWER) for mark in RAISED_NUMBER.findall(line.text, 1))
    return len(lines)
