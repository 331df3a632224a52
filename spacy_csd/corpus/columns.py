"""Finding the column of texts when nobody named it."""

from itertools import islice
from pathlib import Path

from .grids import grids
from .tables import MAX_ROWS_ABOVE_HEADER, TableError, plain_name

TEXT_NAMES = {"text", "full text", "essay", "essay text", "body", "content", "response", "answer"}
ID_NAMES = ("id", "essay_id", "text_id", "doc_id", "student_id", "student", "name", "filename")
PROSE_WORDS = 12


def find_text_column(path: Path) -> str:
    """The only column that is named like a text and holds prose, or else the only one of either."""
    if not path.is_file():
        raise TableError(f"There is no file {path}.")
    candidates: list[str] = []
    best = (False, 0, 0.0)
    for grid in grids(path):
        rows = [line.cells for line in islice(grid, MAX_ROWS_ABOVE_HEADER) if any(line.cells)]
        for index, header in enumerate(rows):
            named = [name for name in header if plain_name(name) in TEXT_NAMES]
            prose = _prose_columns(header, rows[index + 1 :])
            found = [name for name in named if name in prose] or named + prose
            # A title is narrower than the header, and so is a row split at the wrong separator.
            fit = _share_as_wide(header, rows[index + 1 :])
            likeness = (bool(named), sum(map(bool, header)), fit)
            if found and likeness > best:
                candidates, best = found, likeness
            # Nothing below the first text is a header, though a title may be as long as a text.
            if likeness[1] > 1 and any(map(_is_prose, header)):
                break
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise TableError(
            f"{path} has no header over a column of texts. Name it with --text-column."
        )
    names = ", ".join(map(repr, candidates))
    raise TableError(f"{path}: the texts could be in any of {names}. Name one with --text-column.")


def _share_as_wide(header: list[str], rows: list[list[str]]) -> float:
    return sum(len(row) == len(header) for row in rows) / max(1, len(rows))


def _is_prose(cell: str) -> bool:
    return len(cell.split()) >= PROSE_WORDS


def _prose_columns(header: list[str], rows: list[list[str]]) -> list[str]:
    """Columns with a short heading, in which at least half of the filled cells are prose."""
    if _share_as_wide(header, rows) <= 0.5:
        return []
    columns = []
    for index, name in enumerate(header):
        cells = [row[index] for row in rows if len(row) > index and row[index].strip()]
        if (
            name.strip()
            and not _is_prose(name)
            and 2 * sum(map(_is_prose, cells)) >= len(cells) > 0
        ):
            columns.append(name)
    return columns
