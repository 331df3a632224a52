"""A table file as rows of cells, in each of the ways that it might be meant."""

import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from ..util import import_extra
from .decoding import open_text

MAX_CELL_CHARACTERS = 10_000_000
SEPARATORS = "\t,;|"
UNREADABLE_SUFFIXES = (".xls", ".ods", ".numbers")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet", *UNREADABLE_SUFFIXES)


class TableError(ValueError):
    """A file cannot be read as the table that was asked for."""


class Line(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""


Grid = Iterator[Line]


def grids(path: Path) -> Iterator[Grid]:
    """One grid for each sheet or separator. Each is valid until the next is asked for."""
    suffix = path.suffix.lower()
    if suffix in UNREADABLE_SUFFIXES:
        raise TableError(f"{path} is in a format that cannot be read. Save it as .xlsx or .csv.")
    if suffix == ".xlsx":
        yield from _sheets(path)
    elif suffix == ".parquet":
        yield _parquet(path)
    else:
        with path.open("rb") as file:
            text = open_text(file, str(path))
            if suffix in (".jsonl", ".ndjson"):
                yield _json_lines(text)
                return
            csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
            for separator in SEPARATORS:
                text.seek(0)
                yield _delimited(text, separator)


def _cells(values: Iterable[Any]) -> list[str]:
    return ["" if value is None or value != value else _cell(value) for value in values]


def _cell(value: Any) -> str:
    # JSON can hold half of a surrogate pair, which nothing else can store.
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return data.decode(errors="replace")


def _sheets(path: Path) -> Iterator[Grid]:
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError) as error:
        raise TableError(f"{path} is not an Excel workbook: {error}") from error
    try:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record too few rows.
            # Excel escapes a carriage return inside a cell, and openpyxl leaves it so.
            yield (
                Line(number, [cell.replace("_x000D_", "") for cell in _cells(row)])
                for number, row in enumerate(sheet.values, start=1)
            )
    finally:
        workbook.close()


def _parquet(path: Path) -> Grid:
    with import_extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
        yield Line(0, file.schema_arrow.names)
        rows = (row for batch in file.iter_batches(256) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            yield Line(number, _cells(row.values()))


def _json_lines(text: Any) -> Grid:
    """The header is every key in the file, since a row may leave some out."""

    def objects() -> Iterator[tuple[int, dict[str, Any] | None]]:
        text.seek(0)
        for number, line in enumerate(text, start=1):
            if line.strip():
                try:
                    value = json.loads(line)
                except (ValueError, RecursionError):
                    value = None
                yield number, value if isinstance(value, dict) else None

    keys = list(dict.fromkeys(key for _, row in objects() for key in row or ()))
    yield Line(0, keys)
    for number, row in objects():
        if row is None:
            yield Line(number, [], "this is not a JSON object.")
        else:
            yield Line(number, _cells(map(row.get, keys)))


def _delimited(text: Iterable[str], separator: str) -> Grid:
    """Quotes that do not pair up spoil their own line only, and never swallow later rows."""
    source = iter(text)
    put_back: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(source, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is not None:
            doubtful = separator == "\t" and _could_be_rows(taken, len(cells))
            problem = "this could be several rows or one quoted text. Save the file as .csv."
            yield Line(number, cells, problem if doubtful else "")
            number += len(taken)
            continue
        put_back.extendleft(reversed(taken[1:]))
        if separator == "\t":
            # Many programs write TSV without quoting, and an essay may open with a quotation.
            yield Line(number, [_unquoted(cell) for cell in taken[0].rstrip("\n").split("\t")])
        else:
            problem = "the quotes do not pair up. Inside a quoted text, write each quote twice."
            yield Line(number, [], problem)
        number += 1


def _could_be_rows(lines: list[str], width: int) -> bool:
    """Whether each line of one record would also do as a row. An indented paragraph would not."""
    as_rows = (line.count("\t") + 1 == width and not line.startswith("\t") for line in lines)
    return len(lines) > 1 and width > 1 and all(as_rows)


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else cell
