import pytest
from helpers import write_table
from openpyxl import Workbook

from scripts.asap import RATER_COLUMNS, read_asap, read_folds
from spacy_csd.corpus.tables.grids import TableError

ROWS = [
    ["essay_id", "essay_set", "essay", *RATER_COLUMNS],
    [1, 1, "A letter of another set, with no organization score.", None, None, None],
    [2, 7, "I didn’t wait.", 0, 1, None],
    [3, 8, "We laughed.", 3, 4, 4],
    [4, 8, "They laughed.", 3, 3, 4],
]


def labels(sets):
    return {number: [(e.text, e.label) for e in essays] for number, essays in sets.items()}


def test_either_of_kaggles_files_is_found_in_a_folder(tmp_path):
    workbook = Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(tmp_path / "training_set_rel3.xlsx")
    expected = {7: [("I didn’t wait.", 0.5)], 8: [("We laughed.", 3.5), ("They laughed.", 3.5)]}
    assert labels(read_asap(tmp_path)) == expected
    (tmp_path / "training_set_rel3.xlsx").unlink()
    write_table(tmp_path / "training_set_rel3.tsv", ROWS, "cp1252", delimiter="\t")
    assert labels(read_asap(tmp_path)) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(ROWS[:3], "no essays of Set 8"), ([*ROWS, ROWS[2]], "essay 2 appears a second time")],
)
def test_a_wrong_file_is_refused(tmp_path, rows, cause):
    with pytest.raises(TableError, match=cause):
        read_asap(write_table(tmp_path / "a.csv", rows))


def test_folds_must_cover_the_essays(tmp_path):
    path = write_table(tmp_path / "folds.csv", [["essay_id", "fold"], [2, 0], [3, 1]])
    assert read_folds(path, [3, 2]) == [1, 0]
    with pytest.raises(TableError, match="no fold for 1 essays, such as 4"):
        read_folds(path, [2, 3, 4])


def test_the_real_file_also_as_kaggle_encodes_it(data, tmp_path):
    source = data / "asap/essays_7_8.tsv"
    sets = read_asap(source)
    assert [len(essays) for essays in sets.values()] == [1569, 723]
    assert sum(essay.label < 1 for essay in sets[7]) == 15
    assert sum(len(essay.ratings) == 3 for essay in sets[8]) == 128
    # The source has a byte that Windows-1252 does not define.
    parts = source.read_text(encoding="utf-8").split("\ufffd")
    (tmp_path / "a.tsv").write_bytes(b"\x9d".join(part.encode("cp1252") for part in parts))
    assert read_asap(tmp_path / "a.tsv") == sets
