"""The package's one reader of tables, as people save them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from .grids import (
    RECORD_SUFFIXES,
    UNREADABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    Grid,
    Line,
    Sheet,
    TableError,
    open_single_sheet,
)
from .headers import MAX_ROWS_ABOVE_HEADER, Header, find_header
from .headings import plain_name, quoted
from .workbooks import open_workbook

MAX_LISTED = 10
ROWS_SEARCHED = MAX_ROWS_ABOVE_HEADER + 10  # The rows below a header show that it is one.
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
UNSPLIT = re.compile(r"[\t;|]|,\S")
TO_COMPUTE = "Open the workbook in Excel and save it again."


@dataclass(frozen=True)
class Row:
    path: Path
    sheet: str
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
        return TableError(f"{self.path}, {list_lines([self])}: {message}")


class Table(NamedTuple):
    """A visible sheet, read with the right separator, and its header."""

    path: Path
    sheet: str
    reading: int
    header: Header

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.sheet!r}" if self.sheet else str(self.path)

    def lines(self, sheets: Mapping[str, Sheet]) -> Grid:
        """Those below the header that are neither blank nor the header again."""
        header, grid = self.header, sheets[self.sheet].readings[self.reading]()
        for line in dropwhile(lambda line: line.number <= header.last_line, grid):
            if line.is_blank or self._repeats_header(line):
                continue
            if line.width > header.width and max(line.cells, default=0) >= header.width:
                line = line._replace(
                    problem="there are more cells than the header has. Put quotes around a text "
                    "that contains the separator."
                )
            yield line

    def row(
        self, line: Line, columns: Mapping[str, int], others: Collection[int | None] = ()
    ) -> Row:
        """The cells in `columns`. A missing value there or in `others` is the row's problem."""
        problem = line.problem
        for index in line.uncomputed:
            if index in columns.values() or index in others:
                heading = quoted(self.header.headings[index])
                problem = f"column {heading} has a formula without a stored value. {TO_COMPUTE}"
        cells = {name: line.cells.get(index, "") for name, index in columns.items()}
        return Row(self.path, self.sheet, line.number, cells, problem)

    def _repeats_header(self, line: Line) -> bool:
        headings = self.header.headings
        return len(line.cells) == len(headings) and all(
            len(cell) <= 2 * len(headings.get(index, ""))
            and index in self.header.positions.get(plain_name(cell), ())
            for index, cell in line.cells.items()
        )


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The named columns, in any letter case, of each visible sheet that has them all."""
    with open_sheets(path) as sheets:
        tables = find_tables(path, sheets, columns)
        for table in having(columns, tables, path):
            found = {name: table.header.find(name, table.place) or 0 for name in columns}
            for line in table.lines(sheets):
                row = table.row(line, found)
                if row.problem:
                    raise row.error(row.problem)
                if any(row.cells.values()):
                    yield row


def open_sheets(path: Path) -> AbstractContextManager[dict[str, Sheet]]:
    suffix = path.suffix.lower()
    if suffix in UNREADABLE_SUFFIXES:
        raise TableError(f"{path} is in a format that cannot be read. Save it as .xlsx or .csv.")
    if not path.is_file():
        raise TableError(f"There is no file {path}.")
    return open_workbook(path) if suffix in WORKBOOK_SUFFIXES else open_single_sheet(path)


def find_tables(path: Path, sheets: Mapping[str, Sheet], wanted: Collection[str]) -> list[Table]:
    """Each visible sheet that has a header. The header also settles the separator."""
    tables = []
    for name, sheet in sheets.items():
        ranked = []
        for index, reading in enumerate(() if sheet.is_hidden else sheet.readings):
            if path.suffix.lower() in RECORD_SUFFIXES:
                keys = next(reading())
                return [Table(path, name, index, Header(0, keys.cells, keys.width))]
            filled = (line for line in reading() if line.cells or line.problem)
            lines = [line for line in islice(filled, ROWS_SEARCHED) if line.cells]
            if header := find_header(lines, wanted):
                ranked.append((_rank(header, lines, wanted), Table(path, name, index, header)))
        if ranked:
            tables.append(max(ranked, key=lambda pair: pair[0])[1])
    return tables


def _rank(header: Header, lines: list[Line], wanted: Collection[str]) -> tuple[float, ...]:
    """The wrong separator makes one column, or rows of many widths."""
    widths = [line.width for line in lines if line.number > header.last_line]
    fit = widths.count(header.width) / max(1, len(widths))
    is_even = header.n_labels > 1 and fit > 0.5
    is_single = header.width == 1 and not UNSPLIT.search(header.headings[0])
    return header.has(*wanted), header.n_known, is_even, is_single, header.n_labels, fit


def having(columns: Sequence[str], tables: list[Table], path: Path) -> list[Table]:
    if found := [table for table in tables if table.header.has(*columns)]:
        return found
    raise lacking(columns, tables, path)


def lacking(columns: Sequence[str], tables: list[Table], path: Path) -> TableError:
    """An error about the table that comes nearest to having the columns."""
    nearest = max(
        tables or [Table(path, "", 0, Header(0, {}))],
        key=lambda table: (sum(map(table.header.has, columns)), table.header.n_known),
    )
    missing = " or ".join(quoted(name) for name in columns if not nearest.header.has(name))
    found = ", ".join(quoted(name, 30) for name in islice(nearest.header.headings.values(), 30))
    return TableError(f"{nearest.place} has no column {missing}. It has: {found or 'nothing'}.")


def list_lines(rows: Sequence[Row]) -> str:
    by_sheet: dict[str, list[str]] = {}
    for row in rows[:MAX_LISTED]:
        by_sheet.setdefault(row.sheet, []).append(str(row.line))
    listed = "; ".join(
        (f"sheet {sheet!r}, row " if sheet else "line ") + ", ".join(numbers)
        for sheet, numbers in by_sheet.items()
    )
    return listed + (" ..." if len(rows) > MAX_LISTED else "")
