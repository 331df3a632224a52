"""The organization ratings of ASAP Sets 7 and 8, from Kaggle's file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy_csd.corpus.tables.grids import TableError
from spacy_csd.corpus.tables.rows import read_table

SETS = (7, 8)
RATER_COLUMNS = ("rater1_trait2", "rater2_trait2", "rater3_trait2")
KAGGLE_NAMES = ("training_set_rel3.tsv", "training_set_rel3.xlsx")
WHERE_TO_GET_IT = (
    "Download training_set_rel3.tsv or .xlsx from https://www.kaggle.com/c/asap-aes/data (it needs "
    "a free account) into assets/, or name your copy: spacy project run all . --vars.asap PATH"
)


@dataclass(frozen=True)
class RatedEssay:
    essay_id: int
    text: str
    ratings: tuple[float, ...]

    @property
    def label(self) -> float:
        """The mean of the two or three ratings, to the nearest half point."""
        return round(2 * sum(self.ratings) / len(self.ratings)) / 2


def find_asap(path: Path) -> Path:
    """`path` itself, or Kaggle's file in that folder or under its other extension."""
    folder = path if path.is_dir() else path.parent
    candidates = [path]
    if path.is_dir() or path.name in KAGGLE_NAMES:
        candidates += [folder / name for name in KAGGLE_NAMES]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise TableError(f"The ASAP essays are not at {path}. {WHERE_TO_GET_IT}")


def read_asap(path: Path) -> dict[int, list[RatedEssay]]:
    essays: dict[int, list[RatedEssay]] = {number: [] for number in SETS}
    seen = set()
    for row in read_table(find_asap(path), ["essay_id", "essay_set", "essay", *RATER_COLUMNS]):
        essay_set = row.required_number("essay_set")
        if essay_set not in essays:
            continue
        essay_id = int(row.required_number("essay_id"))
        if essay_id in seen:
            raise row.error(f"essay {essay_id} appears a second time.")
        seen.add(essay_id)
        ratings = [row.required_number(column) for column in RATER_COLUMNS[:2]]
        if (third := row.number(RATER_COLUMNS[2])) is not None:
            ratings.append(third)
        essays[int(essay_set)].append(RatedEssay(essay_id, row.cells["essay"], tuple(ratings)))
    for number, found in essays.items():
        if not found:
            raise TableError(f"{path} has no essays of Set {number}. {WHERE_TO_GET_IT}")
    return essays


def read_folds(path: Path, essay_ids: Sequence[int]) -> list[int]:
    """Each essay's test fold, from a table with the columns essay_id and fold."""
    folds: dict[int, int] = {}
    for row in read_table(path, ["essay_id", "fold"]):
        essay_id, fold = int(row.required_number("essay_id")), int(row.required_number("fold"))
        if folds.setdefault(essay_id, fold) != fold:
            raise row.error(f"essay {essay_id} is in two folds.")
    missing = [essay_id for essay_id in essay_ids if essay_id not in folds]
    if missing:
        raise TableError(f"{path} has no fold for {len(missing)} essays, such as {missing[0]}.")
    if len({folds[essay_id] for essay_id in essay_ids}) < 2:
        raise TableError(f"{path} puts all the essays of a set into one fold.")
    return [folds[essay_id] for essay_id in essay_ids]
