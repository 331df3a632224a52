import io
import json
from pathlib import Path

import pandas as pd
import pytest
from helpers import SHORT, write_table

from spacy_csd.corpus.inputs import Entry, gather

PARAGRAPHS = ["José didn’t want to wait, so he went to the café.", "It was “closed” all day."]
TEXT = "\n\n".join(PARAGRAPHS)


def read(*paths, text_column=None, id_column=None):
    return list(gather(paths, text_column, id_column))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    rows = [["text"], *[[SHORT]] * 2000, [TEXT]]
    assert read(write_table(tmp_path / "a.csv", rows, encoding))[-1].text == TEXT


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp1252"))))
    assert read(Path("-")) == [Entry("stdin", TEXT)]


def test_standard_input_loses_its_markup(monkeypatch):
    page = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(page.encode())))
    assert read(Path("-")) == [Entry("stdin", TEXT)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_every_kind_of_table_with_its_columns_found_unasked(tmp_path, suffix):
    frame = pd.DataFrame({"Essay ID": ["007", "8", "9"], "Year": 8, "Essay": [TEXT, None, "NA"]})
    path = tmp_path / f"a.{suffix}"
    {
        "csv": lambda: frame.to_csv(path, index=False, sep=";"),
        "tsv": lambda: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        "xlsx": lambda: frame.to_excel(path, index=False, startrow=2),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(path),
    }[suffix]()
    assert read(path) == [Entry("007", TEXT), Entry("8", ""), Entry("9", "NA")]


def test_a_column_of_prose_is_obvious_whatever_its_name(tmp_path):
    rows = [["Survey, spring term"], [], ["Pupil", "Tell us about bees"], ["Ann", SHORT]]
    path = write_table(tmp_path / "a.csv", [*rows, ["Bo", SHORT], ["Cy", SHORT]], delimiter=";")
    assert [entry[:2] for entry in read(path)] == [(f"{path}#{n}", SHORT) for n in (1, 2, 3)]
    assert read(path, id_column="pupil")[0].id == "Ann"


@pytest.mark.parametrize(
    "rows",
    [
        [["draft", "final"], [SHORT, SHORT]],
        [["text", "story"], ["A", SHORT]],
        [["a", "b"], [1, 2]],
        [[1, SHORT], [2, SHORT], [3, SHORT]],
    ],
)
def test_a_doubtful_column_is_never_guessed(tmp_path, rows):
    with pytest.raises(ValueError, match="--text-column"):
        read(write_table(tmp_path / "a.csv", rows))


def test_a_bad_row_spoils_only_itself(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"Open\n2,Fine\n3,Too,many\n4,Last\n')
    lines = [json.dumps({"id": 5}), "{broken", json.dumps({"text": "Half \ud83d", "id": 6})]
    (tmp_path / "b.jsonl").write_text("\n".join(lines))
    entries = read(tmp_path)
    assert [entry.text for entry in entries] == ["", "Fine", "", "Last", "", "", "Half ?"]
    assert [index for index, entry in enumerate(entries) if entry.error] == [0, 2, 5]
    assert "line 4" in entries[2].error
