"""The package's one reader of tables, as people save them, and finding their column of texts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .grids import Grid, TableError, grids

MAX_ROWS_ABOVE_HEADER = 50
LONGEST_NAME = 200
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

TEXT_NAMES = {"text", "full text", "essay", "essay text", "body", "content", "response", "answer"}
ID_NAMES = ("id", "essay_id", "text_id", "doc_id", "student_id", "student", "name", "filename")
PROSE_WORDS = 12


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    problem: str = ""

    def number(self, column: str) -> float | None:
        """The cell as a number, with a decimal point or comma, or None if it is empty."""
        cell = self.cells[column]
        if not cell:
            return None
        if not NUMBER.fullmatch(cell):
            raise self.error(f"{cell[:40]!r} in column {column!r} is not a number.")
        if THOUSANDS_OR_DECIMAL.fullmatch(cell):
            raise self.error(
                f"{cell!r} in column {column!r} could be thousands or a decimal. "
                "Write it with a decimal point and no thousands separator."
            )
        return float(cell.replace(",", "."))

    def required_number(self, column: str) -> float:
        number = self.number(column)
        if number is None:
            raise self.error(f"column {column!r} is empty.")
        return number

    def error(self, message: str) -> TableError:
        return TableError(f"{self.path}, line {self.line}: {message}")


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """As `scan_table`, but a row with a problem is an error."""
    for row in scan_table(path, columns):
        if row.problem:
            raise row.error(row.problem)
        yield row


def scan_table(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The named columns of every row that is not empty, as a stream.

    The header is the first row that has all of `columns`, in any letter case. That also settles
    the separator, or the sheet.
    """
    if not path.is_file():
        raise TableError(f"There is no file {path}.")
    wanted = set(map(plain_name, columns))
    nearest: list[str] = []
    for grid in grids(path):
        for line in islice(grid, MAX_ROWS_ABOVE_HEADER):
            names = set(map(plain_name, line.cells))
            if wanted <= names:
                present = [column for column in optional if plain_name(column) in names]
                yield from _rows(path, line.cells, [*columns, *present], grid)
                return
            nearest = max(nearest, line.cells, key=lambda cells: _likeness(cells, wanted))
    missing = [column for column in columns if plain_name(column) not in map(plain_name, nearest)]
    found = ", ".join(repr(cell[:30]) for cell in nearest[:30]) or "nothing"
    raise TableError(f"{path} has no column {' or '.join(map(repr, missing))}. It has: {found}.")


def plain_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", cell[:LONGEST_NAME].strip().casefold())


def _likeness(cells: list[str], wanted: set[str]) -> tuple[int, bool]:
    """How much a row looks like the header that was meant, for the error message."""
    return len(wanted.intersection(map(plain_name, cells))), sum(map(bool, cells)) > 1


def _rows(path: Path, header: list[str], columns: Sequence[str], grid: Grid) -> Iterator[Row]:
    names = [plain_name(cell) for cell in header]
    for column in columns:
        if names.count(plain_name(column)) > 1:
            raise TableError(f"{path} has more than one column {column!r}. Rename one of them.")
    positions = {column: names.index(plain_name(column)) for column in columns}
    for number, cells, problem in grid:
        cells = [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
        chosen = {column: cells[index] for column, index in positions.items()}
        if any(cells[len(header) :]):
            problem = (
                "there are more cells than the header has. Put quotes around a text that "
                "contains the separator."
            )
        repeats_header = all(plain_name(cell) == name for cell, name in zip(cells, names))
        if problem or (any(cells) and not repeats_header):
            yield Row(path, number, chosen, problem)


def find_text_column(path: Path) -> str:
    """The only column that is named like a text and holds prose, or else the only one of either."""
    if not path.is_file():
        raise TableError(f"There is no file {path}.")
    candidates: list[str] = []
    best = (False, 0, 0.0)
    for grid in grids(path):
        rows = [line.cells for line in islice(grid, MAX_ROWS_ABOVE_HEADER) if any(line.cells)]
        for index, header in enumerate(rows):
            named = [name for name in header if plain_name(name) in TEXT_NAMES]
            prose = _prose_columns(header, rows[index + 1 :])
            found = [name for name in named if name in prose] or named + prose
            # A title is narrower than the header, and so is a row split at the wrong separator.
            fit = _share_as_wide(header, rows[index + 1 :])
            likeness = (bool(named), sum(map(bool, header)), fit)
            if found and likeness > best:
                candidates, best = found, likeness
            # Nothing below the first text is a header, though a title may be as long as a text.
            if likeness[1] > 1 and any(map(_is_prose, header)):
                break
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise TableError(
            f"{path} has no header over a column of texts. Name it with --text-column."
        )
    names = ", ".join(map(repr, candidates))
    raise TableError(f"{path}: the texts could be in any of {names}. Name one with --text-column.")


def _share_as_wide(header: list[str], rows: list[list[str]]) -> float:
    return sum(len(row) == len(header) for row in rows) / max(1, len(rows))


def _is_prose(cell: str) -> bool:
    return len(cell.split()) >= PROSE_WORDS


def _prose_columns(header: list[str], rows: list[list[str]]) -> list[str]:
    """Columns with a short heading, in which at least half of the filled cells are prose."""
    if _share_as_wide(header, rows) <= 0.5:
        return []
    columns = []
    for index, name in enumerate(header):
        cells = [row[index] for row in rows if len(row) > index and row[index].strip()]
        if (
            name.strip()
            and not _is_prose(name)
            and 2 * sum(map(_is_prose, cells)) >= len(cells) > 0
        ):
            columns.append(name)
    return columns
