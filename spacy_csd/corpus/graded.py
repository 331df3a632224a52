"""A user's table of essays and their scores."""

from itertools import islice
from pathlib import Path

import numpy as np

from .columns import find_text_column
from .tables import TableError, read_table

MAX_ROWS = 200_000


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
