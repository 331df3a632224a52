"""Training the default segmenter, and comparing it with the other methods."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc

from spacy_csd.components.base import find_stage
from spacy_csd.components.pipelines import analyse
from spacy_csd.components.segments import Cohesion, Segments
from spacy_csd.components.sentences import as_prose, ensure_sentences
from spacy_csd.evaluation.tables import figures_table
from spacy_csd.segmentation.boundaries import choose_boundaries
from spacy_csd.segmentation.cohesion import coordinates, lateral_weights, shift_probabilities
from spacy_csd.segmentation.model import STORE, SegmentModel
from spacy_csd.segmentation.ties import TIES
from spacy_csd.util import import_extra

from ..files import data_sets, publish, read_records
from .data import REPORTING, TRAINING, doc_of, fingerprint_of, mean_interval, pipeline_with
from .segment_training import Sectioned, fit_segments

SENTENCES_PER_OTHER_TEXT = 150
HIGHER_RANK = 10
COLUMNS = {
    "pk": ("Pk", ".3f"),
    "pk_interval": ("95% interval", ".3f"),
    "window_diff": ("WindowDiff", ".3f"),
    "f1": ("F1 of exact boundaries", ".2f"),
    "segments": ("segments", ".1f"),
}


def train_segments(sectioned: Path, genres: Path, output: Path) -> None:
    nlp = pipeline_with("csd_embeddings")
    records = read_records(sectioned, "sentences", "boundaries")[TRAINING]
    openings = []
    for file in data_sets(genres).values():
        for record in read_records(file, "text")[TRAINING]:
            ensure_sentences(doc := nlp.make_doc(record["text"]))
            openings.append([span.text for span in doc._.csd_sents[:SENTENCES_PER_OTHER_TEXT]])
    docs, starts = zip(*(doc_of(nlp, record["sentences"]) for record in records))
    examples = []
    for doc, firsts, record in zip(analyse(nlp, docs, sectioned.name), starts, records):
        analysed = [span.start for span in doc._.csd_sents]
        boundaries = set(np.searchsorted(analysed, firsts[record["boundaries"]]).tolist())
        examples.append(Sectioned(as_prose(doc), sorted(boundaries - {0, len(analysed)})))
    others = analyse(nlp, [doc_of(nlp, opening)[0] for opening in openings if opening], genres.name)
    STORE.save(fit_segments(examples, list(map(as_prose, others)), fingerprint_of(docs[0])), output)
    print(f"Saved the model to {output}.")


def evaluate_segments(folder: Path, wordnet: Path) -> None:
    import_extra("nltk", "evaluation")
    nlp = pipeline_with("csd_segments")
    model = find_stage(nlp, Segments).segmenter.require()
    cohesion = Cohesion("en", STOP_WORDS, thesaurus=str(wordnet))
    figures = {}
    for name, file in data_sets(folder).items():
        records = read_records(file, "sentences", "boundaries")[REPORTING]
        docs, starts = zip(*(doc_of(nlp, record["sentences"]) for record in records))
        scores = defaultdict(list)
        for doc, firsts, record in zip(analyse(nlp, docs, name), starts, records):
            truth = record["boundaries"]
            # A sentence without words has no place among those analysed.
            places = np.searchsorted(firsts, [span.start for span in doc._.csd_sents])
            found = {method: places[b] for method, b in _ours(doc, len(truth) + 1, model, cohesion)}
            found["TextTiling (NLTK)"] = np.array(_text_tiling(record["sentences"]), dtype=int)
            found["no boundaries"] = np.empty(0, dtype=int)
            for method, boundaries in found.items():
                scores[method].append(segmentation_errors(truth, boundaries.tolist(), len(firsts)))
        figures[name] = {method: _summary(np.array(rows)) for method, rows in scores.items()}
    tables = {name: figures_table(rows, COLUMNS) for name, rows in figures.items()}
    publish("segments", figures, tables)


def segmentation_errors(truth: Sequence[int], found: Sequence[int], n: int) -> list[float]:
    """Pk and WindowDiff, with a window of half the true mean length, and counts of boundaries."""
    metrics = import_extra("nltk.metrics.segmentation", "evaluation")
    gaps = ["".join("01"[i in cuts] for i in range(1, n)) for cuts in (set(truth), set(found))]
    width = max(1, round(n / (len(truth) + 1) / 2))
    exact = len(set(truth) & set(found))
    return [
        metrics.pk(*gaps, width),
        metrics.windowdiff(*gaps, width),
        exact,
        len(truth),
        len(found),
    ]


def _ours(
    doc: Doc, n_segments: int, model: SegmentModel, cohesion: Cohesion
) -> Iterator[tuple[str, list[int]]]:
    text, sentences = as_prose(doc), [span.start for span in doc._.csd_sents]
    yield "default", [sentences.index(span.start) for span in list(doc.spans["csd_segments"])[1:]]
    probabilities = model.probabilities(text, fingerprint_of(doc))
    yield "default, told the number", choose_boundaries(probabilities, n_segments)
    yield "default, as for other encoders", choose_boundaries(model.probabilities(text, ""))
    ties = cohesion.ties_of(doc)
    arrays = {tie: getattr(ties, tie)() for tie in TIES}
    variants = {
        "cohesion": (list(TIES), cohesion.rank),
        **{f"cohesion, no {tie}": ([t for t in TIES if t != tie], cohesion.rank) for tie in TIES},
        **{f"cohesion, only {tie}": ([tie], cohesion.rank) for tie in TIES},
        f"cohesion, rank {HIGHER_RANK}": (list(TIES), HIGHER_RANK),
    }
    for name, (chosen, rank) in variants.items():
        points = coordinates(lateral_weights(arrays[tie] for tie in chosen), rank)
        yield name, choose_boundaries(shift_probabilities(points))


def _text_tiling(sentences: Sequence[str]) -> list[int]:
    """With its defaults. It cuts only between paragraphs, so each sentence is made one."""
    tiling = import_extra("nltk.tokenize.texttiling", "evaluation")
    paragraphs = [" ".join(sentence.split()) for sentence in sentences]
    try:
        tiles = tiling.TextTilingTokenizer(stopwords=STOP_WORDS).tokenize("\n\n".join(paragraphs))
    except ValueError:  # The text is too short for it.
        return []
    starts = np.cumsum([len(paragraph) + 2 for paragraph in paragraphs])[:-1]
    cuts = np.searchsorted(starts, np.cumsum([len(tile) for tile in tiles])[:-1]) + 1
    return sorted(set(cuts.tolist()) - {len(sentences)})


def _summary(rows: np.ndarray) -> dict[str, Any]:
    pk, window_diff, exact, n_true, n_found = rows.T
    return {
        "pk": pk.mean(),
        "pk_interval": mean_interval(pk),
        "window_diff": window_diff.mean(),
        "f1": 2 * exact.sum() / max(1, n_true.sum() + n_found.sum()),
        "segments": n_found.mean() + 1,
    }
