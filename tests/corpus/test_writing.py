import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from spacy_csd.corpus import workbook_writing
from spacy_csd.corpus.writing import WRITERS

COLUMNS = {"id": str, "score": float}


def written(path, rows):
    WRITERS[".xlsx"](path, COLUMNS, rows)
    return load_workbook(path)


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_excel_is_told_the_encoding(tmp_path, suffix):
    WRITERS[suffix](tmp_path / "a", COLUMNS, [{"id": "José"}])
    data = (tmp_path / "a").read_bytes()
    assert data.startswith(codecs.BOM_UTF8 + b"id") and "José".encode() in data


def test_text_stays_text_and_numbers_numbers(tmp_path):
    ids = ["=1+1", "007", "#N/A", "José", ["a", "é"]]
    rows = [{"id": name, "score": score} for name, score in zip(ids, [3.5, 2, None, 1e999, True])]
    _, *cells = written(tmp_path / "a.xlsx", rows).active.rows
    assert [name.value for name, _ in cells] == [*ids[:4], '["a", "é"]']
    assert {name.data_type for name, _ in cells} == {"s"}
    assert [score.value for _, score in cells] == [3.5, 2, None, None, True]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from([*"a= \n\r\0\x1b\uffff😀", "_x0041_"]), min_size=1)))
def test_any_character_comes_back(tmp_path_factory, characters):
    texts = list(map("".join, characters))
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    _, *rows = written(path, [{"id": text} for text in texts]).active.values
    assert [unescape(text) for text, _ in rows] == texts


@pytest.mark.parametrize("text", ["word " * 7000, "😀" * 17_000, "\x01" * 5000], ids=len)
def test_a_text_too_long_for_a_cell_is_kept_whole(tmp_path, text):
    workbook = written(tmp_path / "a.xlsx", [{"id": text}])
    assert "see text 1 in the sheet 'long texts'" in workbook["results"]["A2"].value
    assert "".join(unescape(piece) for n, piece in workbook["long texts"].values if n == 1) == text


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "ROWS_PER_SHEET", 3)
    workbook = written(tmp_path / "a.xlsx", ({"id": name} for name in "abcd"))
    assert {sheet.title: [row[0] for row in sheet.values] for sheet in workbook} == {
        "results": ["id", "a", "b"],
        "results 2": ["id", "c", "d"],
    }
