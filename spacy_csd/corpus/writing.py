"""Writing rows as CSV, TSV, Excel, JSON Lines or Parquet."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ..util import batch_by_weight, import_extra
from .workbook_writing import write_workbook

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
ROWS_PER_GROUP = 2000

Rows = Iterable[dict[str, Any]]
Columns = Mapping[str, type]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only once it is complete."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _delimited(path: Path, columns: Columns, rows: Rows, separator: str) -> None:
    # Without the byte-order mark, Excel garbles accents.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        # Text is always quoted: where spreadsheets split at semicolons, it would fall apart.
        csv.writer(file, delimiter=separator).writerow(map(_inert, columns))
        for row in rows:
            cells = (_delimited_cell(row.get(column)) for column in columns)
            file.write(separator.join(cells) + "\r\n")


def _delimited_cell(value: Any) -> str:
    if isinstance(value := _flat(value), str):
        return '"' + _inert(value).replace('"', '""') + '"'
    return "" if value is None else str(value)


def _flat(value: Any) -> Any:
    """A list is one cell of JSON."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def _workbook(path: Path, columns: Columns, rows: Rows) -> None:
    write_workbook(path, list(columns), ([_flat(row.get(c)) for c in columns] for row in rows))


def _json_lines(path: Path, columns: Columns, rows: Rows) -> None:
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            file.write(json.dumps({column: row.get(column) for column in columns}) + "\n")


def _parquet(path: Path, columns: Columns, rows: Rows) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    schema = arrow.schema(
        [(column, types.get(kind, types[str])) for column, kind in columns.items()]
    )
    with parquet.ParquetWriter(path, schema) as writer:
        for group in batch_by_weight(rows, lambda row: 1, ROWS_PER_GROUP):
            flat = [{column: _flat(value) for column, value in row.items()} for row in group]
            writer.write_table(arrow.Table.from_pylist(flat, schema))


WRITERS: dict[str, Callable[[Path, Columns, Rows], None]] = {
    ".csv": partial(_delimited, separator=","),
    ".tsv": partial(_delimited, separator="\t"),
    ".xlsx": _workbook,
    ".jsonl": _json_lines,
    ".parquet": _parquet,
}
