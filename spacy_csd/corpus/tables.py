"""The package's one reader of tables: CSV, TSV and Excel, as people save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

MAX_FILE_BYTES = 500_000_000
MAX_ROWS_ABOVE_HEADER = 50
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')

Records = Iterator[tuple[int, list[str] | None]]


class TableError(ValueError):
    """A file cannot be read as the table that was asked for."""


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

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


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The named columns of every row that is not empty.

    The header is the first row that has all of these names, in any letter case. That also settles
    the separator, or the sheet.
    """
    if not path.is_file():
        raise TableError(f"There is no file {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise TableError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise TableError(f"{path} is in a format that cannot be read. Save it as .xlsx or .csv.")
    wanted = {_name(column) for column in columns}
    nearest: list[str] = []
    for records in _sheets(path) if path.suffix.lower() == ".xlsx" else _dialects(path):
        for _, cells in islice(records, MAX_ROWS_ABOVE_HEADER):
            if cells and wanted <= set(map(_name, cells)):
                return list(_rows(path, cells, columns, records))
            nearest = max(nearest, cells or [], key=lambda row: _likeness(row, wanted))
    missing = [column for column in columns if _name(column) not in map(_name, nearest)]
    found = ", ".join(repr(cell[:30]) for cell in nearest[:30]) or "nothing"
    raise TableError(f"{path} has no column {' or '.join(map(repr, missing))}. It has: {found}.")


def _name(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", cell.strip().casefold())


def _likeness(cells: list[str], wanted: set[str]) -> tuple[int, bool]:
    """How much a row looks like the header that was meant, for the error message."""
    return len(wanted.intersection(map(_name, cells))), sum(map(bool, cells)) > 1


def _rows(path: Path, header: list[str], columns: Sequence[str], records: Records) -> Iterator[Row]:
    names = [_name(cell) for cell in header]
    for column in columns:
        if names.count(_name(column)) > 1:
            raise TableError(f"{path} has more than one column {column!r}. Rename one of them.")
    positions = {column: names.index(_name(column)) for column in columns}
    for line, cells in records:
        if cells is None:
            raise Row(path, line, {}).error(
                "the quotes do not pair up. Inside a quoted text, write each quote twice."
            )
        cells = [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
        row = Row(path, line, {column: cells[index] for column, index in positions.items()})
        if any(cells[len(header) :]):
            raise row.error(
                "there are more cells than the header has. Put quotes around a text that "
                "contains the separator."
            )
        repeats_header = all(_name(row.cells[column][:200]) == _name(column) for column in columns)
        if any(cells) and not repeats_header:
            yield row


def _sheets(path: Path) -> Iterator[Records]:
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError) as error:
        raise TableError(f"{path} is not an Excel workbook: {error}") from error
    try:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record too few rows.
            rows = (["" if value is None else str(value) for value in row] for row in sheet.values)
            yield enumerate(rows, start=1)
    finally:
        workbook.close()


def _dialects(path: Path) -> Iterator[Records]:
    import chardet

    data = path.read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise TableError(f"{path} is not a text file. Save it as .csv, .tsv or .xlsx.")
    lines = io.StringIO(data.decode(encoding, errors="replace"), newline=None).readlines()
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    for separator in "\t,;|":
        yield _records(lines, separator)


def _records(lines: list[str], separator: str) -> Records:
    """Each record with its first line's number; None for one whose quotes do not pair up."""
    start = 0
    while start < len(lines):
        following = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error:
            # Many programs write TSV without quoting, and an essay may open with a quotation.
            plain = lines[start].rstrip("\n").split(separator)
            yield start + 1, [_unquoted(cell) for cell in plain] if separator == "\t" else None
            start += 1


def _unquoted(cell: str) -> str:
    match = QUOTED_CELL.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell
