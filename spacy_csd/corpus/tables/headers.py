"""Finding a table's header among titles, extra header rows and essays, and a column in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .grids import Line, TableError
from .headings import is_prose, n_words, plain_name, quoted, role_of

MAX_ROWS_ABOVE_HEADER = 50
LONG_HEADING_WORDS = 4
QUESTION_WORDS = 80
TASK = re.compile(
    r"(\d+[:.)] )?(please )?(write|describe|explain|discuss|tell|paste|type|compare|argue)\b", re.I
)
QUALTRICS_FIELDS = {"startdate", "enddate", "recordeddate", "responseid"}
QUALTRICS_QUESTION = re.compile(r"(Q|QID|V)\d+[\w.]*")
QUALTRICS_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")


@dataclass(frozen=True)
class Header:
    last_line: int
    headings: dict[int, str]
    width: int = 0
    codes: dict[int, str] = field(default_factory=dict)  # Qualtrics has them over its headings.

    @cached_property
    def roles(self) -> dict[int, str]:
        return {
            index: role_of(heading) or role_of(self.codes.get(index, ""))
            for index, heading in self.headings.items()
        }

    @cached_property
    def n_known(self) -> int:
        return sum(role not in ("", "aside") for role in self.roles.values())

    @cached_property
    def n_labels(self) -> int:
        return sum(any(map(str.isalpha, heading)) for heading in self.headings.values())

    @cached_property
    def positions(self) -> dict[str, set[int]]:
        positions: dict[str, set[int]] = {}
        for index, heading in (*self.headings.items(), *self.codes.items()):
            positions.setdefault(plain_name(heading), set()).add(index)
        return positions

    def has(self, *names: str) -> bool:
        return all(plain_name(name) in self.positions for name in names)

    def with_role(self, *roles: str) -> list[int]:
        return [index for index, role in self.roles.items() if role in roles]

    def is_long(self, index: int) -> bool:
        return n_words(self.headings[index]) >= LONG_HEADING_WORDS

    def find(self, name: str, place: str, in_part: bool = False) -> int | None:
        """The column of that name, or with `in_part` the long heading that has those words."""
        wanted = plain_name(name)
        found = sorted(self.positions.get(wanted, ()))
        if len(found) > 1:
            raise TableError(
                f"{place} has more than one column {quoted(name)}. Rename one of them."
            )
        if not found and in_part:
            found = [
                index
                for index, heading in self.headings.items()
                if wanted in plain_name(heading) and self.is_long(index)
            ]
            found = [index for index in found if not self.is_about_another(index)] or found
        if len(found) > 1:
            raise TableError(
                f"{place}: {quoted(name)} is part of {self.listed(found)}. Give words that only "
                "one of them has."
            )
        return found[0] if found else None

    def is_about_another(self, index: int) -> bool:
        """As a quiz's columns of points and feedback are."""
        heading = self.headings[index]
        return bool(re.search(r"^(points|feedback) - |\[(score|feedback)\]$", heading, re.I))

    def listed(self, columns: Collection[int]) -> str:
        """Long enough to differ, since questions often begin alike."""
        for length in (50, 150, 10_000):
            shown = [quoted(self.headings[index], length) for index in columns]
            if len(set(shown)) == len(shown):
                break
        return ", ".join(shown)


def find_header(lines: Sequence[Line], wanted: Collection[str]) -> Header | None:
    """The first of the rows that look most like a header. `lines` has no blank ones."""
    best, best_rank = None, (False, 0, 0)
    is_below_text = False
    has_one_column = all(len(line.cells) <= 1 for line in lines)
    distinct = {tuple(line.cells.items()) for line in lines}
    n_rows_with = Counter(cell for cells in distinct for cell in cells)
    for header, below in _candidates(lines):
        long_cells = [cell for cell in header.headings.values() if is_prose(cell)]
        rank = (bool(wanted) and header.has(*wanted), header.n_known, header.n_labels)
        is_wider = header.n_labels > best_rank[2]
        # "student" and "essay" are also values, but then other rows have them too.
        is_known = any(
            role not in ("", "aside") and (best is None or n_rows_with[i, header.headings[i]] < 2)
            for i, role in header.roles.items()
        )
        if rank[0] > best_rank[0] or (is_known and header.n_known > 1 and is_wider):
            could_be = True
        elif long_cells:  # Questions, or the first essay?
            is_asking = all(map(_is_question, long_cells))
            is_labelled = is_known or is_asking or _labels_numbers(header, below)
            could_be = is_wider and is_labelled and not is_below_text
        elif is_below_text:
            could_be = is_known and (is_wider or header.n_known > 1 or has_one_column)
        else:
            could_be = is_known or is_wider
        if could_be and rank > best_rank:
            best, best_rank = header, rank
        # A title may be as long as a text.
        is_below_text |= bool(long_cells) and (has_one_column or len(header.headings) > 1)
    return best


def _candidates(lines: Sequence[Line]) -> Iterator[tuple[Header, Sequence[Line]]]:
    """Each row as a header, with the rows below it. Qualtrics' two or three rows are one."""
    start = 0
    while start < min(len(lines), MAX_ROWS_ABOVE_HEADER + 1):
        first, *next_two = lines[start : start + 3]
        imports = [any(map(QUALTRICS_IMPORT_ID.match, line.cells.values())) for line in next_two]
        has_questions = imports[1:] == [True] or (
            imports[:1] == [False] and _spells_out(first, next_two[0])
        )
        start += 1 + has_questions + any(imports)
        headings = first.cells | (next_two[0].cells if has_questions else {})
        codes = first.cells if has_questions or any(imports) else {}
        yield Header(lines[start - 1].number, headings, first.width, codes), lines[start:]


def _spells_out(codes: Line, line: Line) -> bool:
    """Whether a row has words where a response to Qualtrics would have dates, its id or a name."""
    below = {code: line.cells.get(index, "") for index, code in codes.cells.items()}
    fields = [cell for code, cell in below.items() if code.casefold() in QUALTRICS_FIELDS]
    answers = [cell for code, cell in below.items() if QUALTRICS_QUESTION.fullmatch(code)]
    return (
        any(role_of(cell) in ("time", "serial") for cell in fields + answers)
        or any(role_of(cell) == "name" or plain_name(cell) == "name" for cell in answers)
        or (len(fields) > 1 and all(fields) and not re.search(r"\d|\bR_", " ".join(fields)))
    )


def _is_question(cell: str) -> bool:
    return bool(TASK.match(cell) or cell.endswith(("?", "？"))) and n_words(cell) < QUESTION_WORDS


def _labels_numbers(header: Header, below: Sequence[Line]) -> bool:
    """Whether a word stands over dates or numbers, as a form's first heading does."""
    for index, heading in header.headings.items():
        cells = [line.cells[index] for line in below if index in line.cells]
        if cells and not re.search(r"\d", heading) and all(cell[0].isdigit() for cell in cells):
            return True
    return False
