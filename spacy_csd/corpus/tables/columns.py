"""Which column of a table holds the essays, and which name their writers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..documents.markup import without_markup
from .grids import Line
from .headers import Header
from .headings import KEYS, PROSE_WORDS, n_words

SHORT_ANSWER_WORDS = 40
MAX_COMPARED = 20
ESSAY_WORD = re.compile(r"essay|draft|final|story|response|answer|introduction|conclusion", re.I)
DATE_AND_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+,? \d+:\d\d")

Way = tuple[int, ...]  # The columns that together name a row.


class Column(NamedTuple):
    """What the first rows show of a column."""

    position: int
    is_named: bool  # Like a text: "essay", "response" and so on.
    is_aside: bool  # Named like a prompt or a comment.
    is_question: bool
    could_be_essay: bool  # By its heading, as "Second draft" or "Conclusion" could.
    mean_words: float
    is_prose: bool
    n_filled: int
    n_distinct: int

    @property
    def is_constant(self) -> bool:
        return self.n_distinct == 1 < self.n_filled

    @property
    def is_repetitive(self) -> bool:
        """As the prompts of a table with several are."""
        return 0 < 2 * self.n_distinct <= self.n_filled


def describe_columns(header: Header, sample: Sequence[Line]) -> dict[int, Column]:
    cells = defaultdict(list)
    for line in sample:
        for index, cell in line.cells.items():
            cells[index].append(cell)
    uncomputed = {index for line in sample for index in line.uncomputed}
    columns = {}
    for index, role in header.roles.items():
        lengths = [n_words(without_markup(c) if "<" in c else c) for c in cells[index]] or [0]
        mean_words = sum(lengths) / len(lengths)
        is_question = not role and header.is_long(index)
        is_prose = (
            mean_words >= PROSE_WORDS
            or 2 * sum(length >= PROSE_WORDS for length in lengths) >= len(lengths)
            or (index in uncomputed and not cells[index] and (role == "text" or is_question))
        )
        counts = len(cells[index]), len(set(cells[index]))
        could_be_essay = is_question or bool(ESSAY_WORD.search(header.headings[index]))
        kinds = role == "text", role == "aside", is_question, could_be_essay
        columns[index] = Column(index, *kinds, mean_words, is_prose, *counts)
    return columns


def text_columns(header: Header, described: dict[int, Column]) -> list[Column]:
    """Those that could hold the essays. More than one means that the user must choose."""
    columns = [column for index, column in described.items() if not header.is_about_another(index)]
    named = [column for column in columns if column.is_named]
    prose = [column for column in columns if column.is_prose]
    if not prose:
        return named or [c for c in columns if c.is_question and not c.is_constant]
    compared = sorted(prose, key=lambda c: (not c.is_named, -c.mean_words))[:MAX_COMPARED]
    likely = [c for c in compared if not any(_gives_way(c, o) for o in compared if o != c)]
    if len(likely) != 1:
        return sorted(likely or compared)
    [best] = likely
    rivals = [c for c in named if not c.is_prose and not c.is_constant]
    if best.is_constant or best.is_aside:
        # It may be the prompt, over answers that are all short.
        rivals += [
            column
            for column in columns
            if not (column.is_prose or column.is_constant or header.roles[column.position])
            and (column.mean_words >= 3 or (best.is_aside and column.is_question))
            and column.mean_words < PROSE_WORDS
        ]
    elif best.is_named:
        return [best]
    return sorted([best, *rivals])


def _gives_way(column: Column, other: Column) -> bool:
    """Whether `other` is plainly the likelier of two columns of prose to hold the essays."""
    is_long = other.is_named or other.mean_words >= min(SHORT_ANSWER_WORDS, column.mean_words)
    if other.is_aside or not is_long:
        return False
    if column.is_aside:
        return True
    if column.is_repetitive != other.is_repetitive or column.is_constant != other.is_constant:
        return (
            column.is_repetitive and not other.is_constant and other.n_distinct > column.n_distinct
        )
    if column.is_named != other.is_named:
        longest = other.mean_words * (0.5 if column.could_be_essay else 1.5)
        return other.is_named and (not other.n_filled or column.mean_words < longest)
    return column.n_filled > 0 and column.mean_words < min(SHORT_ANSWER_WORDS, other.mean_words / 4)


def id_columns(header: Header, sample: Sequence[Line], text: int) -> list[Way]:
    """The ways to name a row, best first. A first and a last name make one way."""
    keys = [index for key in KEYS for index in sorted(header.positions.get(key, ()))]
    serials = header.with_role("serial")
    if _numbers_its_rows(header, sample):
        serials += header.positions["id"]
    names: list[Way] = [
        (index,) for index in (*keys, *header.with_role("name")) if index not in serials
    ]
    firsts, lasts = header.with_role("first"), header.with_role("last")
    if firsts and lasts:
        names += zip(firsts, lasts)
    elif len(halves := firsts + lasts) == 1 == len(wholes := header.with_role("name")):
        # "Nombre" is the first name beside "Apellidos", and "Nom" the last beside "Prénom".
        names.insert(len(names) - 1, (*halves, *wholes) if firsts else (*wholes, *halves))
    others = [*header.with_role("address"), *header.with_role("number"), *firsts, *lasts, *serials]
    if header.roles[text] != "text":
        for index in header.with_role("time")[:1]:  # All that an anonymous form has.
            if len({line.cells.get(index) for line in sample}) == len(sample):
                others.append(index)
    ways = (*names, *((index,) for index in others))
    return [way for way in ways if text not in way][:MAX_COMPARED]


def _numbers_its_rows(header: Header, sample: Sequence[Line]) -> bool:
    """Whether "id" is a number of Canvas or Microsoft Forms, which means nothing to a teacher."""
    if not header.has("id"):
        return False
    after = min(header.positions["id"]) + 1
    times = [line.cells.get(index, "") for line in sample[:1] for index in (after, after + 1)]
    return (
        header.has("start time", "completion time")
        or (
            header.has("name")
            and (header.has("sis id") or header.has("sisid") or header.has("section", "submitted"))
        )
        or (bool(header.with_role("address") and times) and all(map(DATE_AND_TIME.match, times)))
    )
