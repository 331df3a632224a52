"""The command line and the vectorizer, against `nlp.pipe`."""

import csv
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_csd import CSDVectorizer

from .common import WARM_UP, essays, in_fresh_process, pipeline, seconds

# Both scripts start Python, load the encoder and read the same file.
ANALYZE = """
from benchmarks.common import peak_gigabytes
from spacy_csd.cli import main
assert main(["analyze", {0!r}, "--output", {0!r} + ".csv", "--overwrite", "-q"]) == 0
print(peak_gigabytes())
"""
PIPE = """
import csv, spacy
from benchmarks.common import peak_gigabytes
nlp = spacy.blank("en")
nlp.add_pipe("csd")
for doc in nlp.pipe(row["text"] for row in csv.DictReader(open({0!r}, encoding="utf-8"))):
    pass
"""


def table(folder, texts):
    path = Path(folder) / f"{len(texts)}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(texts)])
    return str(path)


def command():
    with TemporaryDirectory() as folder:
        few, many = table(folder, essays(500)), table(folder, essays(500) * 10)
        peaks = []
        ours, pipe = seconds(
            lambda: peaks.extend(in_fresh_process(ANALYZE.format(few))),
            lambda: in_fresh_process(PIPE.format(few)),
        )
        yield "`analyze` on 500 essays", f"{ours / pipe:.2f}× the time of `nlp.pipe` ({ours:.0f} s)"
        [peak] = in_fresh_process(ANALYZE.format(many))
    yield "its peak memory on 5,000", f"{peak / min(peaks):.2f}× that on 500 ({peak:.1f} GB)"
    ask = [sys.executable, "-m", "spacy_csd", "--help"]
    [answer] = seconds(lambda: subprocess.check_output(ask))
    yield "`spacy-csd --help`", f"{answer:.2f} s"


def vectorizer():
    texts, nlp = essays(500), pipeline()
    transformer = CSDVectorizer(features=["csd1", "organization"], device="cpu")
    transformer.transform([WARM_UP])
    ours, pipe = seconds(lambda: transformer.transform(texts), lambda: list(nlp.pipe(texts)))
    yield "`CSDVectorizer` on 500 essays", f"{ours / pipe:.2f}× the time of `nlp.pipe`"
