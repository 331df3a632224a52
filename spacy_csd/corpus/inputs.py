"""Files, folders and standard input as one stream of texts, and tables of graded essays."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .decoding import open_text
from .documents import MAX_TEXT_BYTES, READERS, read_document
from .grids import TABLE_SUFFIXES, TableError
from .tables import ID_NAMES, find_text_column, read_table, scan_table

STANDARD_INPUT = Path("-")
FOLDER_SUFFIXES = {*READERS, ".doc", ".pages", ".gdoc", *TABLE_SUFFIXES} - {""}

MAX_ROWS = 200_000


class Entry(NamedTuple):
    """One document, or the reason why it could not be read."""

    id: str
    text: str = ""
    error: str | None = None
    group: str = ""
    can_show_paragraphs: bool = True  # Not so in an export that has lost its line breaks.


@dataclass(frozen=True)
class Inputs:
    files: list[Path]
    passed_over: list[Path]  # In the folders, but of no kind that holds essays.
    text_column: str | None
    id_column: str | None
    group_column: str | None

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
            yield Entry("stdin", open_text(io.BytesIO(data), "Standard input").read())
        elif path.suffix.lower() in TABLE_SUFFIXES:
            yield from self._read_table(path, name)
        else:
            yield Entry(name, read_document(path))

    def _read_table(self, path: Path, name: str) -> Iterator[Entry]:
        text = self.text_column or find_text_column(path)
        ids = [self.id_column] if self.id_column else ID_NAMES
        named = [column for column in (text, self.id_column, self.group_column) if column]
        rows = scan_table(path, named, optional=ids)
        for number, row in enumerate(rows, start=1):
            own_id = next((row.cells[column] for column in ids if column in row.cells), "")
            own_id = own_id or f"{name}#{number}"
            if row.problem:
                yield Entry(own_id, error=str(row.error(row.problem)))
            else:
                yield Entry(
                    own_id, row.cells[text], group=row.cells.get(self.group_column or "", "")
                )


def gather(
    paths: Sequence[Path],
    text_column: str | None,
    id_column: str | None,
    group_column: str | None = None,
) -> Inputs:
    """List the files, and check the columns of tables that were named, before any work is done."""
    inputs = Inputs([], [], text_column, id_column, group_column)
    for path in paths:
        if path == STANDARD_INPUT:
            inputs.files.append(path)
        elif path.is_dir():
            for file in _walk(path):
                wanted = file.suffix.lower() in FOLDER_SUFFIXES
                (inputs.files if wanted else inputs.passed_over).append(file)
        elif not path.exists():
            raise ValueError(f"There is no file or folder {path}.")
        else:
            if path.suffix.lower() in TABLE_SUFFIXES:
                next(inputs._read_table(path, str(path)), None)
            inputs.files.append(path)
    if not inputs.files:
        kinds = " ".join(sorted(suffix for suffix in READERS if suffix))
        raise ValueError(f"Found no tables or documents ({kinds}) in {', '.join(map(str, paths))}.")
    return inputs


def _walk(folder: Path) -> Iterator[Path]:
    """In order of name, without hidden files and Word's lock files."""
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from _walk(path)


def read_graded(
    path: Path, text_column: str | None, score_column: str
) -> tuple[list[str], np.ndarray]:
    text_column = text_column or find_text_column(path)
    if text_column.casefold() == score_column.casefold():
        raise TableError(f"The texts and the scores cannot both be in column {text_column!r}.")
    rows = list(islice(read_table(path, [text_column, score_column]), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TableError(f"{path} has more than {MAX_ROWS:,} rows. Use a sample.")
    if not rows:
        raise TableError(f"{path} has a header but no essays.")
    scores = [row.number(score_column) for row in rows]
    unscored = [str(row.line) for row, score in zip(rows, scores) if score is None]
    if unscored:
        lines = ", ".join(unscored[:10]) + (" ..." if len(unscored) > 10 else "")
        raise TableError(
            f"{path}: column {score_column!r} has no score for {len(unscored)} of {len(rows)} "
            f"essays (line {lines}). Fill in the scores, or remove those rows."
        )
    texts, labels = [row.cells[text_column] for row in rows], np.array(scores)
    highest = max(labels[[bool(text) for text in texts]], default=np.inf)
    for row, label in zip(rows, labels):
        if label > highest:
            raise row.error(
                "a row without text has the highest score. If it is a total, remove it."
            )
    return texts, labels
