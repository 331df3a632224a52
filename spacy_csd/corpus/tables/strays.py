"""Rows that are nobody's work: previews, tests, totals and stray cells."""

import re

from .grids import Line
from .headers import Header
from .headings import is_prose
from .layouts import Layout
from .rows import Row

MAX_BLANK_ROWS = 20
LONGEST_NOTE = 200
TEST = re.compile(r"((this is |just )?(a )?test(ing)?( student| \d+|[.!]+)? ?){1,3}|asdf", re.I)
TEST_NAME = re.compile(r"(test(ing)?|asdf)\b(?![.@])", re.I)
CANVAS_TEST_STUDENT = ("test student", "student, test")
TOTAL = re.compile(r"((grand|class) )?(totals?|average|mean|median|count):?", re.I)
CAPTION = re.compile(r"(period|class|section|group) \w\w?:?", re.I)
# In words, or in the numbers that an export may have in their place.
QUALTRICS_TRIALS = {
    "status": re.compile(r".*preview.*|survey test|1|2|9|17", re.I),
    "distributionchannel": re.compile(r"preview|test", re.I),
}


def is_nobody(layout: Layout, line: Line, row: Row, name: str, gap: int) -> bool:
    """`gap` is the number of blank rows above this one."""
    header, text = layout.table.header, line.cells.get(layout.text, "")
    if row.problem:  # Its cells cannot be trusted, unless there is only one beyond the header.
        return len(line.cells) == 1 and min(line.cells) >= header.width > 0
    if _is_qualtrics_trial(header, line):
        return True
    if name.casefold() in CANVAS_TEST_STUDENT and (not text or header.has("sis id")):
        return True
    if len(text) > LONGEST_NOTE:
        return False
    lacks_name = bool(layout.ids) and not name
    if (TEST_NAME.match(name) and header.with_role("time")) or (
        TEST.fullmatch(text) and (lacks_name or (TEST_NAME.match(name) and not header.has("id")))
    ):
        return True
    n_filled = sum(index in header.headings for index in line.cells)
    if n_filled > 1:
        has_score = any(row.cells.values())
        return not (text or has_score) and (lacks_name or bool(TOTAL.fullmatch(name)))
    if not n_filled or (gap > MAX_BLANK_ROWS and not (is_prose(text) and not layout.ids)):
        return True
    if name:
        is_slip = not any(map(str.isalnum, name)) or (gap > 0 and name.casefold() == "x")
        return is_slip or is_prose(name) or bool(CAPTION.fullmatch(name) or TOTAL.fullmatch(name))
    if gap:
        return lacks_name or not text
    return lacks_name and not is_prose(text)


def _is_qualtrics_trial(header: Header, line: Line) -> bool:
    return bool(header.codes or "responseid" in header.positions) and any(
        trial.fullmatch(line.cells.get(index, ""))
        for field, trial in QUALTRICS_TRIALS.items()
        for index in header.positions.get(field, ())
    )
