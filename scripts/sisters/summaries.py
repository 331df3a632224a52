"""Training the default summarizer, and comparing it with the other methods."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from torch.nn.functional import mse_loss

from spacy_csd.components.base import find_stage
from spacy_csd.components.pipelines import analyse
from spacy_csd.components.sentences import as_prose
from spacy_csd.components.summary import USUAL_SENTENCES, Summary
from spacy_csd.evaluation.tables import figures_table
from spacy_csd.summary.features import general_rows, tuned_rows
from spacy_csd.summary.model import STORE, SummaryModel
from spacy_csd.text.prose import Prose
from spacy_csd.util import import_extra

from ..files import data_sets, publish, read_records
from .data import REPORTING, TRAINING, fingerprint_of, mean_interval, pipeline_with
from .networks import Lesson, fit_network

BASELINE = "first sentences"
ROUGES = ("rouge1", "rouge2", "rougeL")
COLUMNS = {
    "rouge1": ("ROUGE-1", ".1f"),
    "gain": ("over the first", "+z.1f"),
    "gain_interval": ("95% interval", ".1f"),
    "recall": ("its recall", ".1f"),
    "rouge2": ("ROUGE-2", ".1f"),
    "rougeL": ("ROUGE-L", ".1f"),
    "words": ("words", ".0f"),
}


class Summarized(NamedTuple):
    """A text, and each sentence's ROUGE-1 against a reference summary."""

    text: Prose
    f1: np.ndarray
    precision: np.ndarray


def fit_summaries(examples: Sequence[Summarized], fingerprint: str, seed: int = 0) -> SummaryModel:
    usual = np.mean([len(example.text) for example in examples])
    networks = []
    for describe in (tuned_rows, general_rows):
        lessons = []
        for text, f1, precision in examples:
            # F1 alone favours long sentences, of which a few together overshoot any summary.
            worth = f1 * precision**2
            targets = (worth - worth.mean()) / (worth.std() + 1e-6)
            lessons.append(Lesson(describe(text), targets, (usual / len(text)) ** 0.5))
        networks.append(fit_network(lessons, mse_loss, 0, seed))
    return SummaryModel(fingerprint, *networks)


def train_summary(folder: Path, output: Path) -> None:
    scorer, nlp, examples = _scorer(["rouge1"]), pipeline_with("csd_embeddings"), []
    for name, file in data_sets(folder).items():
        records = read_records(file, "text", "summary")[TRAINING]
        for doc, record in zip(analyse(nlp, [r["text"] for r in records], name), records):
            if len(text := as_prose(doc)):
                scores = [scorer.score(record["summary"], one)["rouge1"] for one in text.sentences]
                precision, _, f1 = np.array(scores).T
                examples.append(Summarized(text, f1, precision))
    STORE.save(fit_summaries(examples, fingerprint_of(doc)), output)
    print(f"Saved the model to {output}.")


def evaluate_summaries(folder: Path, parser: str) -> None:
    scorer = _scorer(ROUGES)
    import_extra("pytextrank", "evaluation")
    peer = spacy.load(parser)
    peer.add_pipe("textrank")
    nlp = pipeline_with("csd_embeddings")
    nlp.add_pipe("csd_curves", config={"sizes": [1.0]})
    for method in ("default", "overlap", "block"):
        settings = {"method": method, "spans_key": method, "n_sentences": USUAL_SENTENCES}
        nlp.add_pipe("csd_summary", name=method, config=settings)
    figures = {}
    for name, file in data_sets(folder).items():
        records = read_records(file, "text", "summary")[REPORTING]
        texts, scores = [record["text"] for record in records], defaultdict(list)
        for doc, record in zip(analyse(nlp, texts, name), records):
            for method, spans in _summaries(nlp, doc, peer):
                summary = " ".join(span.text for span in sorted(spans, key=lambda s: s.start))
                result = scorer.score(record["summary"], summary)
                shares = [*(result[rouge].fmeasure for rouge in ROUGES), result["rouge1"].recall]
                scores[method].append([*(100 * share for share in shares), len(summary.split())])
        baseline = np.array(scores[BASELINE])[:, 0]
        figures[name] = {m: _figures(np.array(rows), baseline) for m, rows in scores.items()}
    tables = {name: figures_table(rows, COLUMNS) for name, rows in figures.items()}
    publish("summaries", figures, tables)


def _scorer(rouges: Sequence[str]) -> Any:
    """Google's, with Porter's stemmer, which is slow enough to be worth a cache."""
    stemmer = import_extra("rouge_score.tokenizers", "evaluation").DefaultTokenizer(
        use_stemmer=True
    )
    word = cache(stemmer.tokenize)
    tokenizer = SimpleNamespace(tokenize=lambda text: [t for w in text.split() for t in word(w)])
    module = import_extra("rouge_score.rouge_scorer", "evaluation")
    return module.RougeScorer(list(rouges), tokenizer=tokenizer)


def _summaries(nlp: Language, doc: Doc, peer: Language) -> Iterator[tuple[str, list[Span]]]:
    sentences, model = doc._.csd_sents, find_stage(nlp, Summary).ranker.require()
    yield "default", list(doc.spans["default"])
    general = model.choose(as_prose(doc), "", USUAL_SENTENCES)
    yield "default, as for other encoders", [sentences[index] for index in general]
    yield BASELINE, sentences[:USUAL_SENTENCES]
    yield from ((method, list(doc.spans[method])) for method in ("overlap", "block"))
    key = np.argsort(-doc._.csd_sent_significance, kind="stable")[:USUAL_SENTENCES]
    yield "CSD-2 alone", [sentences[index] for index in key]
    yield "PyTextRank", list(peer(doc.text)._.textrank.summary(limit_sentences=USUAL_SENTENCES))


def _figures(rows: np.ndarray, baseline: np.ndarray) -> dict[str, Any]:
    figures = dict(zip([*ROUGES, "recall", "words"], rows.mean(axis=0).tolist()))
    if (gains := rows[:, 0] - baseline).any():
        figures.update(gain=gains.mean(), gain_interval=mean_interval(gains))
    return figures
