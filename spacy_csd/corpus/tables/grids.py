"""A table file as rows of cells, in each of the ways that it might be meant."""

import csv
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ...util import import_extra
from ..decoding import open_text

MAX_CELL_CHARACTERS = 10_000_000
SEPARATORS = "\t,;|"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
RECORD_SUFFIXES = (".jsonl", ".ndjson", ".parquet")
UNREADABLE_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers", ".gsheet")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES, *RECORD_SUFFIXES, *UNREADABLE_SUFFIXES)


class TableError(ValueError):
    """A file cannot be read as the table that was asked for."""


class Line(NamedTuple):
    number: int
    cells: dict[int, str]  # Only the filled ones, so that a far stray cell costs nothing.
    width: int = 0  # How many cells the separator made.
    problem: str = ""
    uncomputed: Sequence[int] = ()  # The columns of formulas without a stored value.
    n_breaks: int = 0  # A quoted text may take more lines of the file.

    @property
    def is_blank(self) -> bool:
        return not (self.cells or self.problem or self.uncomputed)


Grid = Iterator[Line]


class Sheet(NamedTuple):
    """A sheet of a workbook, or the whole of any other table file."""

    readings: list[Callable[[], Grid]]  # One for each separator. Use one at a time.
    is_hidden: bool = False


@contextmanager
def open_single_sheet(path: Path) -> Iterator[dict[str, Sheet]]:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        yield {"": Sheet([partial(_parquet, path)])}
        return
    with path.open("rb") as file:
        text = open_text(file, str(path))
        if suffix in RECORD_SUFFIXES:
            yield {"": Sheet([partial(_json_lines, text)])}
        else:
            csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
            yield {"": Sheet([partial(_delimited, text, separator) for separator in SEPARATORS])}


def _line(number: int, cells: list[str], problem: str = "", n_breaks: int = 0) -> Line:
    filled = {index: text for index, cell in enumerate(cells) if (text := cell.strip())}
    return Line(number, filled, len(cells), problem, (), n_breaks)


def _cells(values: Iterable[Any]) -> list[str]:
    return ["" if value is None or value != value else _cell(value) for value in values]


def _cell(value: Any) -> str:
    # JSON can hold half of a surrogate pair, which nothing else can store.
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return data.decode(errors="replace")


def _parquet(path: Path) -> Grid:
    with import_extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
        yield _line(0, file.schema_arrow.names)
        rows = (row for batch in file.iter_batches(256) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            yield _line(number, _cells(row.values()))


def _json_lines(text: TextIO) -> Grid:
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
    yield _line(0, keys)
    for number, row in objects():
        if row is None:
            yield _line(number, [], "this is not a JSON object.")
        else:
            yield _line(number, _cells(map(row.get, keys)))


def _delimited(text: TextIO, separator: str) -> Grid:
    """Quotes that do not pair up spoil their own line only, and never swallow later rows."""
    text.seek(0)
    put_back: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := put_back.popleft() if put_back else text.readline():
            taken.append(line)
            yield line

    new_reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    reader, number = new_reader(lines()), 1
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            reader, cells = new_reader(lines()), None
        if cells is not None and not any(cells):  # A sheet saved with a stray cell has a million.
            number += 1
            continue
        if cells is not None:
            doubtful = separator == "\t" and _could_be_rows(taken, len(cells))
            problem = "this could be several rows or one quoted text. Save the file as .csv."
            yield _line(number, cells, problem if doubtful else "", len(taken) - 1)
            number += len(taken)
            continue
        put_back.extendleft(reversed(taken[1:]))
        if separator == "\t":
            # Many programs write TSV without quoting, and an essay may open with a quotation.
            yield _line(number, [_unquoted(cell) for cell in taken[0].rstrip("\n").split("\t")])
        else:
            problem = "the quotes do not pair up. Inside a quoted text, write each quote twice."
            yield _line(number, [], problem)
        number += 1


def _could_be_rows(lines: list[str], width: int) -> bool:
    """Whether each line of one record would also do as a row. An indented paragraph would not."""
    as_rows = (line.count("\t") + 1 == width and not line.startswith("\t") for line in lines)
    return len(lines) > 1 and width > 1 and all(as_rows)


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else cell
