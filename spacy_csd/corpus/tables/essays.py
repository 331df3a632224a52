"""A table as a stream of essays, and an account of what was taken from it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..documents.markup import without_markup
from .grids import RECORD_SUFFIXES, Line, Sheet
from .headings import n_words
from .layouts import Asked, Layout, Samples, find_layouts
from .rows import MAX_LISTED, Row, Table, find_tables, list_lines, open_sheets
from .strays import is_nobody

SAMPLE_ROWS = 200
# So many essays of this length would have a line break among them, if the export had kept any.
LONG_ESSAYS, LONG_ESSAY_WORDS = 10, 150
LINE_BREAK = re.compile(r"[\n\r\v\u2028\u2029]")

Tell = Callable[[str], None]


class Essay(NamedTuple):
    row: Row  # It has the score, under the name that was asked for.
    text: str
    id: str
    group: str


class EssayTable:
    def __init__(self, path: Path, asked: Asked) -> None:
        self.path, self.asked = path, asked
        with open_sheets(path) as sheets:
            tables = find_tables(path, sheets, [name for name in asked if name])
            samples = {t.sheet: list(islice(t.lines(sheets), SAMPLE_ROWS)) for t in tables}
            self.layouts = find_layouts(path, tables, samples, asked)
            self.can_show_paragraphs = not self._has_lost_line_breaks(sheets, samples)
            self.shared_ids = self._shared_ids(sheets) if len(self.layouts) > 1 else set()

    def essays(self, tell: Tell) -> Iterator[Essay]:
        with open_sheets(self.path) as sheets:
            for layout in self.layouts:
                yield from self._essays(layout, sheets, tell)
        taken = {layout.table.sheet for layout in self.layouts}
        for name, sheet in sheets.items():
            if name not in taken:
                reason = "is hidden" if sheet.is_hidden else "lacks those columns"
                tell(f"Passed over sheet {name!r}, which {reason}.")

    def sheet_suffix(self, row: Row) -> str:
        return f" ({row.sheet})" if len(self.layouts) > 1 else ""

    def _essays(self, layout: Layout, sheets: Mapping[str, Sheet], tell: Tell) -> Iterator[Essay]:
        table, n_rows, ways_used = layout.table, 0, set()
        left_out: list[Row] = []
        may_have_strays = self.path.suffix.lower() not in RECORD_SUFFIXES
        previous = table.header.last_line
        for line in table.lines(sheets):
            row, (name, way) = layout.row(line), layout.name(line)
            gap, previous = line.number - previous - 1, line.number + line.n_breaks
            if may_have_strays and is_nobody(layout, line, row, name, gap):
                if line.cells and len(left_out) <= MAX_LISTED:
                    left_out.append(row)
                continue
            n_rows += 1
            ways_used.add(way)
            if n_rows == SAMPLE_ROWS:  # A wrong column should show before a long run ends.
                tell(f"Reading {table.place}: {layout.describe(ways_used)}.")
            if name in self.shared_ids:
                name += self.sheet_suffix(row)
            text = without_markup(line.cells.get(layout.text, ""))
            group = table.sheet if layout.group is None else line.cells.get(layout.group, "")
            yield Essay(row, text, name, group if self.asked.group else "")
        rows = "1 row" if n_rows == 1 else f"{n_rows:,} rows"
        tell(f"Read {rows} of {table.place}: {layout.describe(ways_used)}.")
        if left_out:
            tell(f"Left out as tests, totals or stray cells: {list_lines(left_out)}.")

    def _has_lost_line_breaks(self, sheets: Mapping[str, Sheet], samples: Samples) -> bool:
        def texts(lines_of: Callable[[Table], Iterable[Line]]) -> Iterator[str]:
            for layout in self.layouts:
                for line in lines_of(layout.table):
                    yield without_markup(line.cells.get(layout.text, ""))

        first = texts(lambda table: samples[table.sheet])
        long_texts = (text for text in first if n_words(text) >= LONG_ESSAY_WORDS)
        if len(list(islice(long_texts, LONG_ESSAYS))) < LONG_ESSAYS:
            return False
        return not any(map(LINE_BREAK.search, texts(lambda table: table.lines(sheets))))

    def _shared_ids(self, sheets: Mapping[str, Sheet]) -> set[str]:
        n_sheets: Counter[str] = Counter()
        for layout in self.layouts:
            n_sheets.update({layout.name(line)[0] for line in layout.table.lines(sheets)})
        return {name for name, count in n_sheets.items() if name and count > 1}
