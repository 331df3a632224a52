import csv

import pytest
from helpers import write_table
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_csd.corpus.inputs import read_graded
from spacy_csd.corpus.tables.grids import TableError

TEXTS = [
    "José didn’t want to wait, so he went to the café; it was “closed”.",
    '"Wait," she said.\n\nWe waited\tfor an hour.',
    "NA",
]
SCORES = [3.5, 2.0, 4.0]
ROWS = [["id", "text", "score"], *([i, *row] for i, row in enumerate(zip(TEXTS, SCORES)))]


def read(path):
    texts, scores = read_graded(path, "text", "score")
    return texts, scores.tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_encodings_and_separators(tmp_path, encoding, separator):
    assert read(write_table(tmp_path / "a.csv", ROWS, encoding, delimiter=separator)) == (
        TEXTS,
        SCORES,
    )


UNTIDY = [
    ["Year 8 essays, text and score"],
    [],
    ["ID", " Text ", "SCORE", ""],
    [0, TEXTS[0], "3,5"],
    ["", "", ""],
    [1, TEXTS[1], " 2 "],
    ["ID", " Text ", "SCORE"],
    [2, TEXTS[2], 4, "", ""],
    [],
]


def test_a_title_empty_rows_letter_case_and_decimal_commas(tmp_path):
    assert read(write_table(tmp_path / "a.CSV", UNTIDY, delimiter=";")) == (TEXTS, SCORES)


def test_excel_with_a_cover_sheet(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in UNTIDY:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == (TEXTS, SCORES)


@pytest.mark.parametrize(
    "texts",
    [
        ['"Wait," she said.', "Plain."],
        ['"Wait, she said.', "Plain.", 'He said "no"'],
    ],
)
def test_tsv_without_quoting(tmp_path, texts):
    (tmp_path / "a.tsv").write_text("text\tscore\n" + "".join(f"{text}\t1\n" for text in texts))
    assert read(tmp_path / "a.tsv") == (texts, [1] * len(texts))


@settings(max_examples=60)
@given(
    st.lists(st.text('ab ",;¶\n').map(lambda text: f"x{text}x".replace("¶", "\n\t")), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, texts, separator, quoting):
    rows = [["score", "text"], *enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    assert read(write_table(path, rows, delimiter=separator, quoting=quoting))[0] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column 'text' or 'score'"),
        ("essay,score\nHi,1\n", "no column 'text'. It has: 'essay', 'score'"),
        ("text,score\n", "no essays"),
        ("id,text,score\n1,Hi,1\n2,Ho,2\nTotal,,3\n", "line 4: .* If it is a total"),
        ('text\tscore\n"Wait\t1\nNo"\t2\n', "line 2: this could be several rows"),
        ("text,score,Score\nHi,1,2\n", "more than one column 'score'"),
        ("text,score\nHi,1\nHo,\nHa,\n", r"no score for 2 of 3 essays \(line 3, 4\)"),
        ("text,score\nHi,B+\n", "line 2: 'B\\+' in column 'score' is not a number"),
        ("text,score\nHi,nan\n", "not a number"),
        ("text;score\nHi;1,234\n", "thousands or a decimal"),
        ("score,text\n1,Well, hello\n", "line 2: there are more cells"),
        ('score,text\n1,"Hello\n2,Bye\n', "line 2: the quotes do not pair up"),
    ],
)
def test_errors_name_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(TableError, match=cause):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", "not an Excel"), ("a.xls", "Save it as")])
def test_files_that_are_not_what_they_should_be(tmp_path, name, cause):
    (tmp_path / name).write_text("text,score\n")
    with pytest.raises(TableError, match=cause):
        read(tmp_path / name)
