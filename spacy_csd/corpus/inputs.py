"""Files, folders and standard input as one stream of texts, and tables of graded essays."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .decoding import open_text
from .documents import MAX_TEXT_BYTES, READERS, read_document
from .documents.markup import without_markup
from .documents.refusals import EMPTY, Unreadable
from .folders import BUNDLE_SUFFIXES, is_our_output, walk
from .tables.essays import EssayTable, Tell
from .tables.grids import TABLE_SUFFIXES, TableError
from .tables.layouts import Asked
from .tables.rows import list_lines

STANDARD_INPUT = Path("-")
TEXT_SUFFIXES = {*READERS, *TABLE_SUFFIXES, ".doc", ".pages", ".gdoc"} - {""}
PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")

MAX_ROWS = 200_000


class Entry(NamedTuple):
    """One document, or the reason why it could not be read."""

    id: str
    text: str = ""
    error: str | None = None
    group: str = ""
    can_show_paragraphs: bool = True  # Not so in an export that has lost its line breaks.


def _tell_nobody(message: str) -> None:
    pass


@dataclass(frozen=True)
class Inputs:
    asked: Asked
    tell: Tell
    files: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)  # Of no kind that holds texts.
    tables: dict[Path, EssayTable] = field(default_factory=dict)  # Those already examined.

    def __iter__(self) -> Iterator[Entry]:
        for path in self.files:
            name = os.fsencode(path).decode(errors="replace")
            try:
                yield from self._read(path, name)
            except Exception as error:  # Each format's library has its own kinds.
                yield Entry(name, error=str(error) or type(error).__name__)

    @property
    def count(self) -> int | None:
        """How many entries there are, if that is known without reading."""
        has_tables = any(file.suffix.lower() in TABLE_SUFFIXES for file in self.files)
        return None if has_tables else len(self.files)

    def refuse_as_output(self, output: Path) -> None:
        if output.exists() and any(f.exists() and output.samefile(f) for f in self.files):
            raise ValueError(f"{output} is one of the inputs. Choose another output.")

    def _read(self, path: Path, name: str) -> Iterator[Entry]:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
            if len(data) > MAX_TEXT_BYTES:
                raise ValueError(f"The text is over the limit of {MAX_TEXT_BYTES // 10**6} MB.")
            text = open_text(io.BytesIO(data), "Standard input").read()
            yield Entry("stdin", without_markup(text))
        elif path.suffix.lower() in TABLE_SUFFIXES:
            yield from self._read_table(path, name)
        else:
            try:
                yield Entry(name, read_document(path))
            except Unreadable as error:
                # An empty text file is an empty answer, as an empty cell is, and not a broken file.
                if str(error) != EMPTY or path.suffix.lower() not in PLAIN_SUFFIXES:
                    raise
                yield Entry(name)

    def _read_table(self, path: Path, name: str) -> Iterator[Entry]:
        table = self.tables.get(path) or EssayTable(path, self.asked)
        for number, (row, text, own_id, group) in enumerate(table.essays(self.tell), start=1):
            own_id = own_id or f"{name}#{number}" + table.sheet_suffix(row)
            if row.problem:
                yield Entry(own_id, error=str(row.error(row.problem)))
            else:
                yield Entry(own_id, text, None, group, table.can_show_paragraphs)


def gather(
    paths: Sequence[Path],
    text_column: str | None,
    id_column: str | None,
    group_column: str | None = None,
    *,
    texts_only: bool = False,
    tell: Tell = _tell_nobody,
) -> Inputs:
    """List the files, and check the columns of tables that were named, before any work is done.

    A folder's photos and slides become errors, since each may be a student's only work. With
    `texts_only` they are passed over.
    """
    inputs = Inputs(Asked(text_column, id_column, group_column), tell)
    for path in paths:
        if path == STANDARD_INPUT:
            inputs.files.append(path)
        elif path.is_dir() and path.suffix.lower() not in BUNDLE_SUFFIXES:
            for file in walk(path):
                if is_our_output(file):
                    tell(f"Passing over {file}, which spacy-csd wrote.")
                elif texts_only and file.suffix.lower() not in TEXT_SUFFIXES:
                    inputs.passed_over.append(file)
                else:
                    inputs.files.append(file)
        elif not path.exists():
            raise ValueError(f"There is no file or folder {path}.")
        else:
            if path.suffix.lower() in TABLE_SUFFIXES:
                inputs.tables[path] = EssayTable(path, inputs.asked)
            inputs.files.append(path)
    if not inputs.files:
        kinds = " ".join(sorted(suffix for suffix in READERS if suffix))
        raise ValueError(f"Found no tables or documents ({kinds}) in {', '.join(map(str, paths))}.")
    return inputs


def read_graded(
    path: Path, text_column: str | None, score_column: str, tell: Tell = _tell_nobody
) -> tuple[list[str], np.ndarray]:
    table = EssayTable(path, Asked(text_column, score=score_column))
    essays = list(islice(table.essays(tell), MAX_ROWS + 1))
    rows = [essay.row for essay in essays]
    if len(rows) > MAX_ROWS:
        raise TableError(f"{path} has more than {MAX_ROWS:,} rows. Use a sample.")
    if not rows:
        raise TableError(f"{path} has a header but no essays.")
    for row in rows:
        if row.problem:
            raise row.error(row.problem)
    scores = [row.number(score_column) for row in rows]
    if unscored := [row for row, score in zip(rows, scores) if score is None]:
        raise TableError(
            f"{path}: column {score_column!r} has no score for {len(unscored)} of {len(rows)} "
            f"essays ({list_lines(unscored)}). Fill in the scores, or remove those rows."
        )
    texts, labels = [essay.text for essay in essays], np.array(scores)
    highest = max(labels[[bool(text) for text in texts]], default=np.inf)
    for row, label in zip(rows, labels):
        if label > highest:
            raise row.error(
                "a row without text has the highest score. If it is a total, remove it."
            )
    return texts, labels
