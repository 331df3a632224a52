import csv
import os
import signal
import subprocess
import sys
import textwrap
from threading import Timer

import numpy as np
import pandas as pd
import pytest
from helpers import ESSAY, SHORT, graded_stories, pipeline, write_table
from spacy.tokens import DocBin

from spacy_csd import extract_df, to_dict
from spacy_csd.cli import main
from spacy_csd.cli import pipeline as cli_pipeline
from spacy_csd.corpus.journal import Journal

READ_BACK = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "xlsx": pd.read_excel,
    "jsonl": lambda path: pd.read_json(path, lines=True, precise_float=True),
    "parquet": pd.read_parquet,
}


def analyze(*arguments):
    return main(["analyze", *map(str, arguments)])


def assert_same_numbers(frame, expected):
    columns = expected.select_dtypes("number").columns
    assert len(columns) > 100
    np.testing.assert_allclose(frame[columns].astype(float), expected[columns], rtol=0, atol=1e-5)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"a.txt": ESSAY, "b.docx": "broken", "c.txt": "", "d.txt": SHORT}.items():
        (tmp_path / "in" / name).write_text(text, encoding="utf-8")
    return tmp_path / "in"


@pytest.fixture
def stories(tmp_path):
    rows = [(index, text) for index, (text, _) in enumerate(graded_stories(200))]
    return write_table(tmp_path / "stories.csv", [["id", "text"], *rows])


@pytest.mark.parametrize("suffix", READ_BACK)
def test_a_row_for_each_input_and_an_error_for_the_unreadable(nlp, folder, suffix, capsys):
    output = folder.parent / f"new/out.{suffix}"
    assert analyze(folder, "--output", output) == 1
    frame = READ_BACK[suffix](output)
    assert [name[-5:] for name in frame["id"]] == ["a.txt", ".docx", "c.txt", "d.txt"]
    assert frame["error"].notna().tolist() == [False, True, False, False]
    assert_same_numbers(frame.drop(1), extract_df(nlp.pipe([ESSAY, "", SHORT])))
    assert list(output.parent.iterdir()) == [output]
    printed = capsys.readouterr()
    assert printed.out == "" and "b.docx" in printed.err


def test_docbin_output(nlp, essay, folder):
    analyze(folder, "--output", folder.parent / "out.spacy")
    docs = list(DocBin().from_disk(folder.parent / "out.spacy").get_docs(nlp.vocab))
    assert [doc.text for doc in docs] == [ESSAY, "", "", SHORT]
    assert to_dict(docs[0]) == pytest.approx(to_dict(essay), abs=1e-5)
    assert docs[1].user_data["id"].endswith("b.docx") and docs[1].user_data["error"]


def test_hard_wrapped_crlf_text_gives_the_same_row(essay, tmp_path):
    wrapped = "\n\n".join(textwrap.fill(part, 50) for part in ESSAY.split("\n\n"))
    (tmp_path / "a.txt").write_text(wrapped, encoding="utf-16", newline="\r\n")
    assert analyze(tmp_path / "a.txt", "--output", tmp_path / "out.csv") == 0
    assert_same_numbers(pd.read_csv(tmp_path / "out.csv"), extract_df([essay]))


def test_the_printed_table_is_safe_for_a_terminal(essay, tmp_path, capsys):
    rows = [
        ["id", "text"],
        ["\x1b]0;title\x07Ann", ESSAY],
        ["Bo", "Go on. " * 10_001],
        ["Cy", "Hi."],
    ]
    assert analyze(write_table(tmp_path / "a.csv", rows)) == 1
    _, scored, too_long, too_short = capsys.readouterr().out.splitlines()
    assert "\x1b" not in scored and f" {essay._.organization_score:g} " in scored
    assert "the limit is 10,000" in too_long
    assert "50 to 2,000 words" in too_short


def test_formulas_stay_text(tmp_path):
    ids = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3", "a;=1+1", "-5"]
    table = write_table(tmp_path / "a.csv", [["id", "text"], *((name, "Hi.") for name in ids)])
    analyze(table, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        written = [row["id"] for row in csv.DictReader(file)]
    assert written == ["'=1+1", "'@SUM(A1)", "'+cmd|x", "'-2+3", "a;=1+1", "-5"]
    assert '"a;=1+1"' in (tmp_path / "out.csv").read_text()


def test_a_trained_pipeline_sets_the_columns(tmp_path, folder):
    pipeline(sizes=[0.25]).to_disk(tmp_path / "model")
    analyze(folder / "a.txt", "--model", tmp_path / "model", "--output", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").filter(like="csd1_").shape == (1, 10)


def test_nothing_is_overwritten_unasked_and_an_input_never(tmp_path, stories, folder, capsys):
    before = stories.read_bytes()
    (tmp_path / "link.csv").symlink_to(stories)
    for source, output in (
        (stories, stories),
        (tmp_path, stories),
        (stories, tmp_path / "link.csv"),
    ):
        assert analyze(source, "--output", output, "--overwrite") == 1
        assert "is one of the inputs" in capsys.readouterr().err
    assert analyze(folder / "a.txt", "--output", stories) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert stories.read_bytes() == before
    assert analyze(folder / "a.txt", "--output", stories, "--overwrite") == 0
    assert len(pd.read_csv(stories)) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "no file or folder"),
        (["stories.csv", "--text-column", "essay"], "no column 'essay'"),
        (["stories.csv", "--id-column", "pupil"], "no column 'pupil'"),
        (["stories.csv", "--output", "out.xls"], "End it in .csv"),
        (["stories.csv", "--model", "nowhere", "--output", "out.csv"], "nowhere"),
    ],
)
def test_mistakes_are_named_and_leave_nothing_behind(
    stories, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(stories.parent)
    assert analyze(*arguments) == 1
    assert cause in capsys.readouterr().err
    assert list(stories.parent.iterdir()) == [stories]


KILLED_INSIDE_THE_THIRD_BATCH = """
import os, signal, sys
from spacy_csd.cli import main
from spacy_csd.corpus.journal import Journal

def dying(results):
    for result in results:
        if result.row["id"] == "150":
            os.kill(os.getpid(), signal.SIGKILL)
        yield result

append = Journal.append
Journal.append = lambda self, results: append(self, dying(results))
main(sys.argv[1:])
"""


def test_resuming_after_a_kill(nlp, stories, monkeypatch):
    output = stories.with_name("out.csv")
    command = ["-c", KILLED_INSIDE_THE_THIRD_BATCH, "analyze", stories, "--output", output]
    assert subprocess.run([sys.executable, *command]).returncode == -signal.SIGKILL
    assert not output.exists()

    table = pd.read_csv(stories)
    table.loc[100, "text"] = SHORT
    table.to_csv(stories, index=False)
    redone, analyse = [], cli_pipeline.analyse_entries
    monkeypatch.setattr(
        cli_pipeline, "analyse_entries", lambda *a: redone.extend(a[1]) or analyse(*a)
    )
    assert analyze(stories, "--output", output) == 0
    assert [entry.id for entry in redone] == [str(index) for index in range(100, 200)]
    frame = pd.read_csv(output)
    assert frame["id"].tolist() == list(range(200))
    assert_same_numbers(frame, extract_df(nlp.pipe(table["text"])))


def test_two_runs_cannot_write_one_output(stories, capsys):
    other = Journal(stories.with_name("out.csv.partial"), "")
    assert analyze(stories, "--output", stories.with_name("out.csv")) == 1
    assert "another run" in capsys.readouterr().err
    other.close()


def test_a_cluster_gives_the_same_rows_though_a_worker_dies(stories, monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(cli_pipeline, "ENTRIES_PER_BATCH", 10)
    alone, spread = stories.with_name("alone.csv"), stories.with_name("spread.csv")
    analyze(stories, "--output", alone)
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "memory_limit": 0}
    with LocalCluster(dashboard_address=None, **options) as cluster, Client(cluster) as client:
        victims = [min(client.run(os.getpid).values())]
        append = Journal.append

        def append_then_kill(journal, results):
            append(journal, results)
            if results[0].row["id"] == "30":
                os.kill(victims.pop(), signal.SIGKILL)

        monkeypatch.setattr(Journal, "append", append_then_kill)
        assert analyze(stories, "--output", spread, "--scheduler", cluster.scheduler_address) == 0
        loads = client.run(lambda: cli_pipeline.load_pipeline.cache_info().misses)
    assert not victims
    assert max(loads.values()) == 1
    assert pd.read_csv(spread)["id"].tolist() == list(range(200))
    assert_same_numbers(pd.read_csv(spread), pd.read_csv(alone))


def test_a_cluster_without_workers_and_a_lost_scheduler(stories, capsys):
    from distributed import LocalCluster

    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster:
        address = cluster.scheduler_address
        assert analyze(stories, "--scheduler", address, "--worker-timeout", 0) == 1
        waiting, error = capsys.readouterr().err.splitlines()[-2:]
        assert "Waiting" in waiting and error.startswith("Error: The cluster has no workers")
        Timer(1, cluster.close).start()
        assert analyze(stories, "--scheduler", address) == 1
        assert f"Error: The connection to {address} was lost" in capsys.readouterr().err
