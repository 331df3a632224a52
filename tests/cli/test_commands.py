import re
import sys
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, graded_stories, run_python, write_table
from texts import CHINESE

import spacy_csd
from spacy_csd.cli import main

COLUMNS = ["--text-column", "Essay", "--score-column", "Mark"]


def table(path, stories):
    return str(write_table(path, [["essay", "mark"], *stories], delimiter=";"))


def kappa(output, system):
    return float(re.search(rf"\| {system} +\| (\S+)", output)[1])


@pytest.mark.parametrize("recipe", ["full", "paper"])
def test_train_then_load_and_evaluate(tmp_path, capsys, recipe):
    def on_own_scale(stories):
        return [(text, 10 * score) for text, score in stories]

    data = table(tmp_path / "train.csv", [*on_own_scale(graded_stories(60)), ("", 10)])
    output = str(tmp_path / "new folder/model")
    assert main(["train", data, *COLUMNS, "--output", output, "--recipe", recipe]) == 0
    printed = capsys.readouterr().out
    assert kappa(printed, recipe) > 0.7
    assert kappa(printed, "length only, SVR") > 0.7 > kappa(printed, "commonest label")

    nlp = spacy.load(output)
    held_out = on_own_scale(graded_stories(20, seed=1))
    assert {nlp(text)._.organization_score for text, _ in held_out} == {10, 20, 30, 40}
    assert nlp.max_length > 1_000_000
    assert "birdhouse" not in (Path(output) / "vocab/strings.json").read_text(encoding="utf-8")
    assert main(["evaluate", output, table(tmp_path / "test.csv", held_out), *COLUMNS]) == 0
    assert kappa(capsys.readouterr().out, "pipeline") > 0.7


@pytest.mark.parametrize(
    ("stories", "cause"),
    [
        (graded_stories(12), "at least 40 scored essays with text, and got 12"),
        ([(text, 3) for text, _ in graded_stories(50)], "Every essay has the score 3"),
        ([*graded_stories(50), ("Unmarked.", "")], "no score for 1 of 51 essays (line 52)"),
        ([(t, 3 + (i == 0)) for i, (t, _) in enumerate(graded_stories(50))], "Nearly every essay"),
    ],
)
def test_data_that_cannot_be_trained_on(tmp_path, capsys, stories, cause):
    data = table(tmp_path / "train.csv", stories)
    assert main(["train", data, *COLUMNS, "--output", str(tmp_path / "model")]) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["train.csv"]


def test_nothing_is_overwritten(tmp_path, capsys):
    data = table(tmp_path / "train.csv", graded_stories(50))
    assert main(["train", data, *COLUMNS, "--output", str(tmp_path)]) == 1
    assert "already exists" in capsys.readouterr().err


def test_evaluating_a_pipeline_without_a_scorer(tmp_path, capsys):
    spacy.blank("en").to_disk(tmp_path / "blank")
    data = table(tmp_path / "test.csv", graded_stories(5))
    assert main(["evaluate", str(tmp_path / "blank"), data, *COLUMNS]) == 1
    assert 'add_pipe("csd")' in capsys.readouterr().err


def test_help_needs_no_spacy_and_the_command_still_gets_the_attributes():
    result = run_python("-m", "spacy_csd", "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "evaluate" in result.stdout
    assert "typer" in result.stderr and "spacy.tokens" not in result.stderr
    table = run_python("-m", "spacy_csd", "analyze", "assets/sample_essay.txt").stdout
    assert "weakest transition" in table


@pytest.mark.parametrize("command", ["analyze", "report", "profile", "train", "evaluate", "topics"])
def test_every_command_has_the_shared_options(command, capsys):
    assert main([command, "-h"]) == 0
    assert {"--lang", "--quiet"} <= set(capsys.readouterr().out.replace(",", " ").split())


def test_the_version_and_mistaken_options(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"spacy-csd {spacy_csd.__version__}\n"
    for arguments, cause in (
        (["analyze", "a.txt", "--with", "claim"], "'claim' is not some of"),
        (["report", "a.txt"], "--output"),
        (["profile", "a.txt", "--by-input", "--group-column", "a"], "not both"),
        (["topics", "a.txt", "--output", "m", "--n-topics", "3-5"], "FIRST:LAST:STEP"),
    ):
        assert main(arguments) == 2
        assert cause in capsys.readouterr().err


def test_progress_shows_only_on_a_terminal_and_quiet_silences_it(tmp_path, capsys, monkeypatch):
    def printed(*before):
        page = ["--output", str(tmp_path / "page.html"), "--overwrite"]
        assert main([*before, str(ROOT / "assets/sample_essay.txt"), *page]) == 0
        return capsys.readouterr()

    assert printed("report").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert printed("report", "--quiet") == printed("--quiet", "report") == ("", "")
    out, err = printed("report")
    assert "Wrote" in out and "Analysing" in err


def test_lang_chooses_the_encoder_and_must_suit_a_model(other_scorer, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(CHINESE, encoding="utf-8")
    analyze = ["analyze", str(tmp_path / "a.txt")]
    for options, is_known in (([], False), (["--lang", "zh"], True)):
        assert main([*analyze, *options]) == 0
        assert ("know the script" not in capsys.readouterr().out) == is_known
    for options, cause in (
        (["--model", other_scorer, "--lang", "zh"], "'en'"),
        (["--lang", "qq"], "'qq'"),
    ):
        assert main([*analyze, *options]) == 1
        assert f"language {cause}" in capsys.readouterr().err
