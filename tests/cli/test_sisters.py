import json
import re
from pathlib import Path

import pandas as pd
import pytest
import spacy
from helpers import pipeline_of, write_table
from spacy.tokens import DocBin
from texts import THREE_SUBJECTS, ZOO_CLAIMS, ZOOS, theme_lemmas, themed_corpus

from spacy_csd import to_dict
from spacy_csd.cli import main
from spacy_csd.cli.pipeline import PipelineChoice

TEXTS = {"subjects": THREE_SUBJECTS, "empty": "", "zoos": f"=1+1 {ZOOS}"}


def run(*arguments):
    return main(list(map(str, arguments)))


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "texts.csv", [["id", "text"], *TEXTS.items()])


@pytest.fixture
def corpus(tmp_path):
    rows = [(f"text{i}", f"{text} Zebediah{i}.") for i, text in enumerate(themed_corpus(30))]
    return write_table(tmp_path / "corpus.csv", [["id", "text"], *rows])


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "spacy"])
def test_analyze_with_all_four(sisters, topic_model, table, suffix):
    output = table.with_name(f"out.{suffix}")
    options = ["--with", "Segments,summary", "--with", "claims", "--topic-model", topic_model]
    assert run("analyze", table, *options, "--output", output) == 0
    if suffix == "spacy":
        rows = map(to_dict, DocBin().from_disk(output).get_docs(spacy.vocab.Vocab()))
    elif suffix == "jsonl":
        rows = map(json.loads, output.read_text().splitlines())
    else:
        frame = (pd.read_csv if suffix == "csv" else pd.read_parquet)(output).fillna(
            {"summary": ""}
        )
        lists = {name: frame[name].map(json.loads) for name in ("segments", "claims")}
        rows = frame.assign(**lists).to_dict("records")
    for row, doc in zip(rows, sisters.pipe(TEXTS.values()), strict=True):
        expected = to_dict(doc)
        inert = "'" if suffix == "csv" and expected["summary"].startswith("=") else ""
        assert row["summary"] == inert + expected["summary"]
        assert [c["text"] for c in row["claims"]] == [c["text"] for c in expected["claims"]]
        for name in ("segments", "n_segments", "n_claims", "topics_n_topics"):
            assert row[name] == expected[name]


def test_searching_a_corpus(table, capsys):
    assert run("analyze", table, "--with", "claims", "--topic", "Ban zoos? ${not.a.variable}") == 0
    best = capsys.readouterr().out.partition("The best claims of all\n")[2].splitlines()
    assert {line.partition("zoos: ")[2] for line in best} == set(ZOO_CLAIMS)


def test_other_options_start_a_resumed_run_afresh():
    choices = [{}, {"sisters": ("claims",)}, {"topic": "a"}, {"topic": "b"}, {"lang": "es"}]
    assert len({PipelineChoice(**choice).resolved().identity for choice in choices}) == 5


def test_a_topics_pipeline_serves_as_the_model(topic_model, table, capsys):
    assert run("analyze", table, "--model", topic_model, "--summary-sentences", 1) == 0
    printed = capsys.readouterr().out
    assert "topics: " in printed and "summary: " in printed


def test_a_pipeline_of_sisters_keeps_its_encoder_settings(table, capsys):
    pipeline_of(("csd_summary", {"precision": "fast"})).to_disk(table.with_name("model"))
    assert run("analyze", table, "--model", table.with_name("model")) == 0
    assert "summary: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--with", "topics"], "--topic-model"),
        (["--topic", " "], "not a topic"),
        (["--summary-sentences", "0"], "n_sentences=0"),
    ],
)
def test_analyze_errors(table, options, cause, capsys):
    assert run("analyze", table, *options, "--output", table.with_name("out.csv")) == 1
    assert cause in capsys.readouterr().err
    assert list(table.parent.iterdir()) == [table]


def test_a_sweep_keeps_the_best_and_lists_its_topics(corpus, capsys):
    output, listing, plot = (corpus.with_name(name) for name in ("m", "topics.jsonl", "sweep.png"))
    options = ["--n-topics", "2:3", "--method", "lda,online,artm", "--selection", 0.05]
    files = ["--output", output, "--table", listing, "--plot", plot]
    assert run("topics", corpus, *options, "--units", "paragraphs", *files) == 0
    printed = capsys.readouterr().out
    npmi = [
        float(line.split("|")[3])
        for line in printed.splitlines()
        if re.search(r", \d topics", line)
    ]
    model = spacy.load(output).get_pipe("csd_topics").topic_model
    assert len(npmi) == 6 and round(model.mean_qualities["npmi"], 3) == max(npmi)
    assert plot.read_bytes().startswith(b"\x89PNG")
    for row in map(json.loads, listing.read_text().splitlines()):
        [theme] = [
            i for i, lemmas in enumerate(theme_lemmas("en")) if row["words"].split()[0] in lemmas
        ]
        assert {int(text["id"][4:]) % 3 for text in row["texts"]} == {theme}
    saved = b"".join(file.read_bytes() for file in output.rglob("*") if file.is_file())
    assert b"hive" in saved and b"Zebediah" not in saved and b"text7" not in saved


def test_a_reference_corpus_gives_the_frequencies(corpus):
    reference = corpus.with_name("reference.txt")
    reference.write_text("The bees left their hive. " * 4)
    output = corpus.with_name("m")
    assert run("topics", corpus, "--n-topics", 3, "--reference", reference, "--output", output) == 0
    model = spacy.load(output).get_pipe("csd_topics").topic_model
    assert model.top_terms[model.qualities[0].argmax()][0] in theme_lemmas("en")[0]
    assert model.qualities[0].max() > 20_000


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--n-topics", "500"], "too small for 500 topics"),
        (["--n-topics", "1"], "n_topics=1"),
        (["--method", "nmf"], "method='nmf'"),
        (["--sparsing", "0.2"], "regularizer of ARTM"),
        (["--table", "corpus.csv", "--overwrite"], "one of the inputs"),
        (["--plot", "a.txt"], "End it in .png"),
        (["--reference", "other.txt"], "none of the corpus's words"),
        (["broken.docx"], "Cannot use broken.docx"),
        (["--output", "."], "already exists"),
    ],
)
def test_topics_errors_leave_nothing_behind(corpus, options, cause, capsys, monkeypatch):
    monkeypatch.chdir(corpus.parent)
    for name in ("other.txt", "broken.docx"):
        Path(name).write_text("Unrelated remarks.")
    assert run("topics", "--output", "m", corpus, *options) == 1
    assert cause in capsys.readouterr().err
    assert len(list(Path().iterdir())) == 3
