"""The spaCy project, on generated stories in the layout of Kaggle's file."""

import json
import shlex
import shutil

import pytest
import spacy
import srsly
from helpers import (
    ESSAY,
    OFF_TOPIC,
    SHORT,
    copy_project,
    examples,
    graded_stories,
    run_python,
    write_table,
)

from scripts.ablate import ablate
from scripts.asap import RATER_COLUMNS
from scripts.default_model import build_default
from scripts.probe import probe, transfer
from spacy_csd.organization.model import DEFAULT_MODEL, STORE

DOCUMENTED_COMMAND = shlex.split(examples("docs/project.md")[0][1])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("project"))
    stories = [*graded_stories(118), ("We built a boat with my sister last summer.", 1), ("", 1)]
    rows = [
        [index, 7 + index // 4 % 2, text, score, score + (index % 5 == 0), ""]
        for index, (text, score) in enumerate(stories)
    ]
    header = ["essay_id", "essay_set", "essay", *RATER_COLUMNS]
    (folder / "my data").mkdir()
    write_table(folder / "my data/asap.tsv", [header, *rows], delimiter="\t")
    write_table(
        folder / "my data/folds.tsv", [["essay_id", "fold"], *((i, i % 3) for i in range(120))]
    )
    run_python("-m", *DOCUMENTED_COMMAND, cwd=folder)
    return folder


def test_every_essay_counts_for_every_system(project):
    figures = srsly.read_json(project / "metrics/agreement.json")
    for system in ("full", "paper", "length only, SVR", "commonest label"):
        counts = [of_set["folds"][system]["confusion"]["counts"] for of_set in figures.values()]
        assert sum(sum(row) for matrix in counts for row in matrix) == 120
    assert len(figures["set7"]["folds"]["full"]["qwk_by_fold"]) == 3
    assert figures["set8"]["folds"]["full"]["qwk"] > 0.6
    assert "the paper's Table 3" in (project / "metrics/agreement.md").read_text(encoding="utf-8")


def test_a_second_run_repeats_nothing(project):
    output = run_python("-m", *DOCUMENTED_COMMAND, cwd=project).stdout
    assert output.count("nothing changed") == 3


def test_spacy_evaluate_agrees_with_the_project(project):
    model, corpus = "training/set7-full/model-best", "corpus/set7-test.spacy"
    run_python("-m", "spacy", "evaluate", model, corpus, "--output", "scores.json", cwd=project)
    ours = srsly.read_json(project / "metrics/agreement.json")["set7"]["split"]["full"]
    assert srsly.read_json(project / "scores.json")["organization_qwk"] == pytest.approx(
        ours["qwk"]
    )


def test_spacy_package(project, tmp_path):
    model = project / "training/set8-paper/model-best"
    run_python("-m", "spacy", "package", model, tmp_path, "--name", "test", "--build", "wheel")
    [wheel] = tmp_path.glob("*/dist/*.whl")
    package = tmp_path / "site"
    shutil.unpack_archive(wheel, package, "zip")
    assert "spacy-csd" in (package / "en_test/meta.json").read_text().replace("_", "-")
    text = graded_stories(4, seed=5)[3][0]
    script = f"import en_test; print(en_test.load()({text!r})._.organization_score)"
    packaged = run_python("-c", script, cwd=package).stdout
    assert float(packaged) == spacy.load(model)(text)._.organization_score


def test_the_checks_and_the_default_model(project, monkeypatch):
    monkeypatch.chdir(project)
    news, letters, ellipse = (project / f"{name}.jsonl" for name in ("news", "letters", "ellipse"))
    srsly.write_jsonl(news, [{"text": OFF_TOPIC}] * 2)
    srsly.write_jsonl(letters, [{"text": SHORT}, {"text": ESSAY}])
    srsly.write_jsonl(ellipse, [{"text": t, "cohesion": s} for t, s in graded_stories(16, 2)])
    ablate()
    probe(news, letters, "en_core_web_sm")
    transfer(ellipse, news, letters, "en_core_web_sm")
    build_default(letters, project / "default")

    def figures(name):
        return json.loads((project / f"metrics/{name}.json").read_text())

    pooled = figures("agreement")["set7"]["folds"]["full"]["qwk"]
    assert figures("ablation")["everything"]["qwk7"] == pytest.approx(pooled)
    altered = figures("probes")["altered"]
    assert altered["Set 7"]["above its shuffle, 8+ sentences (%)"] > 90
    padded = "raised: sentences of news appended (%)"
    assert altered["Set 7"][padded] < 10 < altered["Set 7, paper"][padded]
    assert figures("transfer")["ranks"]["word count"]["spearman"] > 0.8
    rebuilt, shipped = STORE.load(project / "default"), STORE.load(DEFAULT_MODEL)
    assert rebuilt.source == shipped.source
    assert rebuilt.recipe.regression.penalties == shipped.recipe.regression.penalties


def test_a_missing_file_says_where_to_get_it(tmp_path):
    result = run_python(
        "-m", "spacy", "project", "run", "all", cwd=copy_project(tmp_path), check=False
    )
    assert result.returncode != 0
    assert "kaggle.com/c/asap-aes" in result.stderr
    assert "Traceback" not in result.stderr
