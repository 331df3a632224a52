"""Writing rows as an Excel workbook, within what its cells and sheets can hold."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROWS_PER_SHEET = 1_048_576
CELL_CHARACTERS = 32_767
PIECE_CHARACTERS = 4000  # It fits a cell even if every character has to be escaped.
LONG_TEXTS = "long texts"
# What XML cannot hold, and text that looks like Excel's escape for it.
TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
COLUMN_WIDTHS = (10, 28)


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[list[Any]]) -> None:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    results = _Sheets(workbook, "results", header)
    long_texts = _Sheets(workbook, LONG_TEXTS, ["text", "piece"])
    results.start_sheet()
    n_long = 0
    for row in rows:
        for index, value in enumerate(row):
            if isinstance(value, str) and not _fits(value):
                n_long += 1
                for start in range(0, len(value), PIECE_CHARACTERS):
                    long_texts.append([n_long, value[start : start + PIECE_CHARACTERS]])
                where = f"[Too long for a cell: see text {n_long} in the sheet '{LONG_TEXTS}'.]"
                row[index] = f"{where} {value[:PIECE_CHARACTERS]}…"
        results.append(row)
    workbook.save(path)


class _Sheets:
    """A sheet that goes on in another when it is full."""

    def __init__(self, workbook: Any, title: str, header: Sequence[str]) -> None:
        self.workbook, self.title, self.header = workbook, title, header
        self.n_sheets = self.rows_left = 0

    def start_sheet(self) -> None:
        from openpyxl.utils import get_column_letter

        self.n_sheets += 1
        title = self.title if self.n_sheets == 1 else f"{self.title} {self.n_sheets}"
        self.sheet = self.workbook.create_sheet(title)
        self.sheet.freeze_panes = "B2"
        for number, name in enumerate(self.header, start=1):
            width = COLUMN_WIDTHS[1] if number == 1 else max(COLUMN_WIDTHS[0], len(name) + 2)
            self.sheet.column_dimensions[get_column_letter(number)].width = width
        self.rows_left = ROWS_PER_SHEET
        self.append(self.header)

    def append(self, row: Sequence[Any]) -> None:
        if not self.rows_left:
            self.start_sheet()
        self.sheet.append([self._cell(value) for value in row])
        self.rows_left -= 1

    def _cell(self, value: Any) -> Any:
        if not isinstance(value, str):
            return None if isinstance(value, float) and not math.isfinite(value) else value
        from openpyxl.cell import WriteOnlyCell

        cell = WriteOnlyCell(self.sheet, _escaped(value))
        cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
        if value and not value[0].isalpha():
            cell.quotePrefix = True  # It stays text when the cell is edited.
        return cell


def _escaped(text: str) -> str:
    return TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _fits(text: str) -> bool:
    """Excel counts an emoji as two characters."""
    return len(_escaped(text).encode("utf-16-le")) <= 2 * CELL_CHARACTERS
