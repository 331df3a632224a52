"""What the commands say about tables, and running them again in a folder with their outputs."""

import pandas as pd
from helpers import ROOT, SHORT, write_table
from texts import themed_corpus

from spacy_csd.cli import main


def run(*arguments):
    return main(list(map(str, arguments)))


def test_the_columns_are_told_apart_from_the_results(capsys):
    table = ROOT / "tests/cases/tables/two_periods.xlsx"
    assert run("analyze", table) == 0
    out, err = capsys.readouterr()
    assert f"Read 2 rows of {table}, sheet 'Period 2': texts from 'essay', ids from 'name'" in err
    assert run("analyze", table, "--quiet") == 0
    assert capsys.readouterr() == (out, "")


def test_ids_with_zeros_are_safe_in_a_workbook(tmp_path, capsys):
    table = write_table(tmp_path / "a.csv", [["id", "text"], ["007", SHORT]])
    for name in ("out.csv", "out.xlsx"):
        assert run("analyze", table, "--output", tmp_path / name) == 0
        assert ("Excel would change an id like 007" in capsys.readouterr().err) == ("csv" in name)
    assert pd.read_excel(tmp_path / "out.xlsx", dtype=object)["id"].tolist() == ["007"]


def test_our_outputs_never_become_students(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "class.csv", [["id", "text"], *enumerate(themed_corpus(9))])
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    topics = ["--n-topics", 2, "--iterations", 5, "--output", "model", "--table", "topics.xlsx"]
    assert run("topics", ".", *topics, "--plot", "a.pdf") == 0
    assert run("profile", ".", "--output", "profile.xlsx", "--plot", "a.png") == 0
    assert run("profile", ".", "--output", "profile.tsv", "--plot", "a.svg") == 0
    assert run("report", ".", "--output", "page.html") == 1
    for name in ("a.csv", "a.xlsx", "a.parquet", "a.jsonl", "a.csv"):
        assert run("analyze", ".", "--output", name, "--overwrite") == 1
    assert pd.read_csv("a.csv")["id"].tolist() == [*map(str, range(9)), "photo.jpg"]
    assert "Passing over page.html, which spacy-csd wrote." in capsys.readouterr().err
