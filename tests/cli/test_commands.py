import re
from pathlib import Path

import pytest
import spacy
from helpers import graded_stories, run_python, write_table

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
    assert "argparse" in result.stderr and "spacy.tokens" not in result.stderr
    table = run_python("-m", "spacy_csd", "analyze", "assets/sample_essay.txt").stdout
    assert "weakest transition" in table
