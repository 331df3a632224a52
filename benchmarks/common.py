"""Texts, peers and timing."""

import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import spacy

from scripts.asap import read_asap
from scripts.files import read_records
from spacy_csd.components.sentences import find_sentences
from spacy_csd.embedding.files import ENGLISH_ENCODER

WARM_UP = "This sentence only warms things up. So does the next one. " * 10


def data_path(name):
    if not os.environ.get("CSD_DATA"):
        sys.exit("Set CSD_DATA to the folder of texts that docs/speed.md describes.")
    return Path(os.environ["CSD_DATA"]) / name


def essays(count):
    """The last essays of Set 8; the solver and the encoder were tuned on the first."""
    return [essay.text for essay in read_asap(data_path("asap/essays_7_8.tsv"))[8][-count:]]


def genre(name, count):
    records = read_records(data_path(f"genres/{name}.jsonl.gz"), "text")
    return [record["text"] for record in records[-count:]]


@cache
def tokenizer():
    return spacy.blank("en").tokenizer


def sentences(text):
    doc = tokenizer()(text)
    return [span.text for span in find_sentences(doc).spans(doc)]


def book(n_sentences):
    """Chapters of novels, end to end."""
    chapters = genre("narrative", n_sentences // 100)
    every = [" ".join(each.split()) for chapter in chapters for each in sentences(chapter)]
    return "\n\n".join(every[:n_sentences])


def pipeline(**settings):
    nlp = spacy.blank("en")
    nlp.max_length = 5_000_000
    nlp.add_pipe("csd", config={"device": "cpu", **settings})
    nlp(WARM_UP)
    return nlp


@cache
def peer_encoder():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENGLISH_ENCODER, device="cpu")
    model.encode(sentences(WARM_UP))
    return model


def seconds(*works, rounds=2):
    """Each work's best time. They take turns, so that a busy spell slows them all."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def in_fresh_process(script, **environment):
    """The numbers that a script prints."""
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(command, env={**os.environ, **environment}, text=True)
    return [float(word) for word in output.split()]


def peak_gigabytes():
    """Unlike `ru_maxrss`, this does not start from the parent's peak. Linux only."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9
