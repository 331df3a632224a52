"""Which sheets of a file hold essays, and the columns to take from each."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .columns import Way, describe_columns, id_columns, text_columns
from .grids import Line, TableError
from .headings import quoted
from .rows import TO_COMPUTE, Row, Table, lacking

ANONYMOUS = re.compile(r"anonym(ous|e)?|an[oó]nimo|[* ]+", re.I)
LINK = re.compile(r"https?://\S+")
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|N/A|ERROR!|DIV/0!|NUM!|NULL!|SPILL!)")

Samples = Mapping[str, Sequence[Line]]  # The first rows of each sheet.


class Asked(NamedTuple):
    """The columns that the user named."""

    text: str | None = None
    id: str | None = None
    group: str | None = None
    score: str | None = None


class Layout(NamedTuple):
    table: Table
    text: int
    ids: list[Way]
    group: int | None
    scores: dict[str, int]

    def row(self, line: Line) -> Row:
        if SPREADSHEET_ERROR.fullmatch(text := line.cells.get(self.text, "")):
            line = line._replace(problem=f"the cell shows {text}. Paste the text into it again.")
        others = (self.text, self.group, *(self.ids[0] if self.ids and not self.scores else ()))
        return self.table.row(line, self.scores, others)

    def name(self, line: Line) -> tuple[str, Way]:
        """By the first way that gives a name."""
        for way in self.ids:
            name = " ".join([line.cells[index] for index in way if index in line.cells])
            if len(self.ids) == 1:
                return name, way
            is_vague = ANONYMOUS.fullmatch(name) or (
                self.table.header.roles[way[0]] == "time" and self.text not in line.cells
            )
            if name and not is_vague:
                return name, way
        return "", ()

    def describe(self, ways_used: Collection[Way]) -> str:
        def shown(*columns: int) -> str:
            return " and ".join(quoted(self.table.header.headings[index]) for index in columns)

        parts = [f"texts from {shown(self.text)}"]
        if self.scores:
            parts.append(f"scores from {shown(*self.scores.values())}")
        else:
            ways = " or ".join(shown(*way) for way in self.ids if way in ways_used)
            parts.append(f"ids from {ways or 'their order'}")
        if self.group is not None:
            parts.append(f"groups from {shown(self.group)}")
        return ", ".join(parts)


def find_layouts(path: Path, tables: list[Table], samples: Samples, asked: Asked) -> list[Layout]:
    usable = [table for table in tables if not asked.score or table.header.has(asked.score)]
    guessed = {} if asked.text else _guess_text_columns(usable, samples)
    headings = [t.header.headings[guessed[t.sheet]] for t in usable if t.sheet in guessed]
    layouts = []
    for table in usable:
        text = guessed.get(table.sheet)
        for name in [asked.text] if asked.text else dict.fromkeys(headings):
            if text is None:
                text = table.header.find(name, table.place, in_part=bool(asked.text))
        if text is not None:
            layouts.append(_layout(table, samples[table.sheet], text, asked))
    if layouts:
        return layouts
    if asked.text or (tables and not usable):
        raise lacking([name for name in (asked.text, asked.score) if name], tables, path)
    if any(line.uncomputed for sample in samples.values() for line in sample):
        raise TableError(f"{path} has formulas without stored values. {TO_COMPUTE}")
    if not path.stat().st_size:
        raise TableError(f"{path} is empty.")
    if tables and not any(samples.values()):
        raise TableError(f"{path} has no rows below its header.")
    raise TableError(
        f"{path} has no header over a column of texts. Add a row of headings, or name the column "
        "with --text-column."
    )


def _layout(table: Table, sample: Sequence[Line], text: int, asked: Asked) -> Layout:
    def find(name: str) -> int:
        if (index := table.header.find(name, table.place, in_part=True)) is None:
            raise lacking([name], [table], table.path)
        return index

    _, own_id, group, score = asked
    ids: list[Way] = [(find(own_id),)] if own_id else id_columns(table.header, sample, text)
    if table.sheet and group and group.casefold() == "sheet" and not table.header.has(group):
        group = None  # The sheets themselves are the groups.
    scores = {score: find(score)} if score else {}
    if text in scores.values():
        raise TableError(f"The texts and the scores cannot both be in column {score!r}.")
    return Layout(table, text, ids, find(group) if group else None, scores)


def _guess_text_columns(tables: list[Table], samples: Samples) -> dict[str, int]:
    """Only for the sheets that are plainly essays, and not a rubric, a roster or notes."""
    by_sheet = {table.sheet: table for table in tables}
    options = {
        sheet: columns
        for sheet, table in by_sheet.items()
        if (columns := text_columns(table.header, describe_columns(table.header, samples[sheet])))
    }
    if not options:
        return {}
    length = {sheet: max(column.mean_words for column in options[sheet]) for sheet in options}
    fullest = max(options, key=lambda sheet: length[sheet] * len(samples[sheet]))
    likely = [
        sheet
        for sheet, columns in options.items()
        if by_sheet[sheet].header.n_known
        and length[sheet] >= length[fullest] / 4
        and not all(column.is_aside for column in columns)
    ] or [fullest]
    for sheet in likely:
        table, (first, *others) = by_sheet[sheet], options[sheet]
        if others:
            listed = table.header.listed([column.position for column in options[sheet]])
            raise TableError(
                f"{table.place}: the texts could be in any of {listed}. Name one with "
                "--text-column. A few words of a long heading are enough."
            )
        cells = [line.cells.get(first.position) for line in samples[sheet]]
        if any(cells) and all(LINK.fullmatch(cell) for cell in cells if cell):
            raise TableError(
                f"{table.place} has links in place of essays. Download the files into a folder, "
                "and name that."
            )
        if first.is_aside and first.is_constant:
            raise TableError(
                f"{table.place} has no prose but one text that is the same in every row. Name "
                "the column of essays with --text-column."
            )
    return {sheet: options[sheet][0].position for sheet in likely}
