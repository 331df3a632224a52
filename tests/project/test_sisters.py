"""The sisters' project commands on generated data, and the shipped models on the real."""

import random
import shlex

import numpy as np
import pytest
import srsly
from helpers import ROOT, copy_project, pipeline_of
from scipy import stats
from texts import SUBJECTS, ZOO_CLAIMS, ZOO_FACTS, themed_text
from weasel.util import load_project_config

from scripts.__main__ import main
from scripts.files import read_records
from scripts.sisters.claims import ranking_figures
from scripts.sisters.data import doc_of
from scripts.sisters.segments import segmentation_errors
from scripts.sisters.topics import rank_correlation
from spacy_csd.claims.model import STORE as CLAIM_STORE
from spacy_csd.segmentation.model import STORE as SEGMENT_STORE
from spacy_csd.summary.model import STORE as SUMMARY_STORE
from spacy_csd.text.prose import Prose

PROJECT = srsly.read_yaml(ROOT / "project.yml")


def run(name, **variables):
    """A command of project.yml, in this process."""
    [[line]] = [command["script"] for command in PROJECT["commands"] if command["name"] == name]
    for key, value in {**PROJECT["vars"], **variables}.items():
        line = line.replace(f"${{vars.{key}}}", str(value))
    assert main(shlex.split(line)[3:]) == 0


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, rows):
        (tmp_path / "assets" / name).parent.mkdir(parents=True, exist_ok=True)
        srsly.write_gzip_jsonl(tmp_path / f"assets/{name}.jsonl.gz", rows)

    return write


def figures(name):
    return srsly.read_json(f"metrics/{name}.json")


def prose(doc):
    return Prose([s.text for s in doc._.csd_sents], doc._.csd_embeddings, doc._.csd_sent_words)


def test_segments(write, wordnet, nlp, tmp_path):
    rng, rows = random.Random(0), []
    for _ in range(20):
        first, second, third = rng.sample(list(SUBJECTS.values()), 3)
        rows.append({"sentences": [*first, "***", *second, *third], "boundaries": [7, 13]})
    write("segmentation/wiki300", rows)
    write("genres/facts", [{"text": " ".join(subject)} for subject in SUBJECTS.values()] * 2)
    run("segments", wordnet=wordnet)
    found = figures("segments")["wiki300"]
    assert found["default"]["pk"] == 0 and found["no boundaries"]["pk"] == pytest.approx(6 / 16)
    assert len(found) == 15 and found["cohesion, rank 10"]["pk"] < 0.2
    run("segments-model")
    model = SEGMENT_STORE.load(tmp_path / "spacy_csd/segmentation/default")
    text = prose(nlp(" ".join(SUBJECTS["banks"] + SUBJECTS["bees"])))
    assert [model.probabilities(text, encoder).argmax() for encoder in (model.fingerprint, "")] == [
        5,
        5,
    ]


def test_summaries(write, nlp, tmp_path):
    rows = [
        {"text": " ".join(subject), "summary": " ".join(subject[:3])}
        for subject in SUBJECTS.values()
    ]
    write("summaries/facts", rows * 2)
    run("summaries")
    found = figures("summaries")["facts"]
    assert found["first sentences"]["rouge1"] == 100 > found["PyTextRank"]["rouge1"] > 30
    write(
        "summaries/facts", [{**row, "summary": row["text"].split(". ")[-1]} for row in rows] * 600
    )
    run("summary-model")
    model = SUMMARY_STORE.load(tmp_path / "spacy_csd/summary/default")
    assert model.choose(prose(nlp(rows[0]["text"])), model.fingerprint, 1) == [5]


def test_claims(write, tmp_path, monkeypatch):
    rows = [
        {"doc_id": topic, "topic": topic, "sentence": text, "label": int(text in ZOO_CLAIMS)}
        for topic in ("Ban zoos", "Zoos are good", "zoos", "zoos again")
        for text in [*ZOO_FACTS, "---", *ZOO_CLAIMS]
    ]
    write("claims/zoos", rows)
    run("claims")
    found = figures("claims")["zoos"]
    assert found["default"]["map"] == pytest.approx(1) and 1 / 3 < found["random"]["map"] < 0.6
    monkeypatch.setattr(
        "spacy_csd.embedding.vocabulary.Vocabulary.whole_words", lambda _: ["harm", "open"]
    )
    run("claims-model")
    assert CLAIM_STORE.load(tmp_path / "spacy_csd/claims/default").tones.words == "harm open"
    article = ["Zoo (park)", "Some say that the zoo should close.", "The zoo opened early."]
    write("segmentation/wiki300", [{"sentences": article}] * 2)
    run("claim-lexicon")
    assert (tmp_path / "spacy_csd/claims/default/lexicon.txt").read_text() == "close\nshould\n"


def test_complexity_finds_a_planted_trend_that_length_does_not_explain(write):
    rng, rows = random.Random(0), []
    for index in range(60):
        level = 1 + index % 3
        themes = rng.sample(range(3), level) * (rng.choice([6, 12]) // level)
        rows.append({"text": themed_text(themes, rng), "level": level})
    write("graded/themes_en", rows)
    run("complexity")
    found = figures("complexity")["themes_en"]
    assert found["n"] == 30 and found["length"][1] > 0.05
    for method in ("lda", "artm"):
        entropy = found[method]["entropy"]["length controlled"]
        assert entropy["rho"] > 0.6 and entropy["p"] < 0.001


def test_rank_correlations_against_scipy_and_the_textbook():
    length, noise, other = np.random.default_rng(0).normal(size=(3, 40))
    values, levels = length + noise, (length + other).round()
    assert rank_correlation(values, levels) == pytest.approx(tuple(stats.spearmanr(values, levels)))
    r = stats.spearmanr(np.column_stack([values, levels, length])).statistic
    partial = (r[0, 1] - r[0, 2] * r[1, 2]) / np.sqrt((1 - r[0, 2] ** 2) * (1 - r[1, 2] ** 2))
    assert rank_correlation(values, levels, length)[0] == pytest.approx(partial)


def test_ties_in_a_ranking_earn_nothing_from_the_rows_order():
    labels = np.array([1] * 10 + [0] * 90)
    assert ranking_figures(labels, np.zeros(100))[0] < 0.2
    assert ranking_figures(labels, -np.arange(100)) == pytest.approx([1, 1, 1, 0.5, 0.2])


def test_the_shipped_segmenter_on_real_texts(data):
    nlp, errors = pipeline_of("csd_segments"), []
    for row in read_records(data / "segmentation/choi_3-11.jsonl.gz")[1:40:2]:
        doc, starts = doc_of(nlp, row["sentences"])
        found = np.searchsorted(starts, [span.start for span in nlp(doc).spans["csd_segments"]])
        errors.append(segmentation_errors(row["boundaries"], found[1:], len(starts))[0])
    assert np.mean(errors) < 0.08


@pytest.mark.parametrize("is_posix", [True, False], ids=["POSIX", "Windows"])
def test_a_path_reaches_its_step_whole(is_posix, tmp_path, capsys):
    """The project runner splits commands in these two ways."""
    variables = {"vars.data": "my data/O'Brien"}
    commands = load_project_config(copy_project(tmp_path), overrides=variables)["commands"]
    [[line]] = [command["script"] for command in commands if command["name"] == "complexity"]
    assert main(shlex.split(line, posix=is_posix)[3:]) == 1
    assert capsys.readouterr().err.startswith("Error: my data/O'Brien/graded has no")
