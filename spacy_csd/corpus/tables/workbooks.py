"""The sheets of an Excel workbook, with their cells as Excel shows them."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ..documents.archives import check_unpacked_size
from .grids import Grid, Line, Sheet, TableError

# Excel keeps both a locked workbook and an old .xls in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([-+/ ()])|([0#])')


@contextmanager
def open_workbook(path: Path) -> Iterator[dict[str, Sheet]]:
    from openpyxl import load_workbook

    with path.open("rb") as file:
        if file.read(len(COMPOUND_FILE)) == COMPOUND_FILE:
            raise TableError(
                f"{path} is protected by a password, or is in Excel's old format. Open it in "
                "Excel, and save a copy as .xlsx without a password."
            )
        check_unpacked_size(path)
        # Its warnings are about styles and other things that would be lost on saving.
        with _blaming_damage(path), warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            if not workbook.worksheets:
                raise TableError(
                    f"{path} has no sheet that can be read. Open it in Excel, and save it as "
                    "'Excel Workbook', not as 'Strict Open XML'."
                )
            yield {
                sheet.title: Sheet([partial(_lines, path, sheet)], sheet.sheet_state != "visible")
                for sheet in workbook.worksheets
            }


@contextmanager
def _blaming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The zip, the XML and openpyxl each have their own kinds.
        raise TableError(
            f"{path} is damaged, or is not an Excel workbook. Download it again, or open it in "
            "Excel and save a new copy as .xlsx."
        ) from error


def _lines(path: Path, sheet: Any) -> Grid:
    """By openpyxl's parser of rows. Its public rows are padded, and hide a missing value."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
    from openpyxl.xml.functions import iterparse

    book = sheet.parent
    with _blaming_damage(path), sheet._get_source() as source:
        parser = WorkSheetParser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats
        )
        for _, element in iterparse(source):
            if element.tag != ROW_TAG:
                continue
            number, parsed = parser.parse_row(element)
            cells, uncomputed = {}, []
            for cell, node in zip(parsed, element):
                value, column = cell["value"], cell["column"] - 1
                if value is None:
                    # A formula whose value is the empty text has the type "str".
                    if node.find(FORMULA_TAG) is not None and node.get("t") != "str":
                        uncomputed.append(column)
                elif cell["data_type"] == "n" and value % 1 == 0:
                    style = ReadOnlyCell(sheet, **cell).number_format if cell["style_id"] else ""
                    cells[column] = _whole_number(int(value), style)
                elif text := _unescaped(str(value)).strip():
                    cells[column] = text
            element.clear()
            parser.row_dimensions.clear()
            yield Line(number, cells, uncomputed=uncomputed)


def _unescaped(text: str) -> str:
    """Excel escapes a carriage return inside a cell, and openpyxl leaves it so."""
    text = ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _whole_number(value: int, style: str) -> str:
    """Formats such as 00000 or "S"000-00 are part of an id. Others are only dress."""
    style = style.partition(";")[0]
    if value < 0 or "00" not in style or FORMAT_PART.sub("", style):
        return str(value)
    parts = FORMAT_PART.findall(style)
    places = [place for *_, place in parts if place]
    digits = str(value).zfill(places.count("0")).rjust(len(places))
    # As in Excel, the first place takes all the digits that are left over.
    cut = len(digits) - len(places) + 1
    shown = iter([digits[:cut], *digits[cut:]])
    return "".join(next(shown).strip() if place else "".join(text) for *text, place in parts)
