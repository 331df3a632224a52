"""What the networks see of each gap between two sentences. Stored models depend on all of it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import minimum_filter1d, uniform_filter1d
from scipy.sparse import csr_array

from ..embedding.windows import unit_length
from ..network import Rows
from ..text.arrays import (
    centred,
    closest_on_each_side,
    cosine_rows,
    product,
    sparse_incidence,
    tf_idf,
)
from ..text.english import DEPENDENT_OPENING, word_set
from ..text.prose import Prose
from .runs import Runs

LONGEST_RUN = 200
WIDTHS = (1, 2, 3, 5, 8, 13, 21, 34)
# Penalty and sharpness, from fine divisions to coarse ones.
DIVISIONS = ((1.4, 6), (2, 4), (2.8, 3), (4, 2), (3, 1))
PROJECTED_DIVISIONS = ((2.2, 3), (3.5, 2), (4, 1), (7, 1))
REFERRING = word_set("he she it they his her their its him them this these such also however")
NAME = re.compile(r" ([A-Z]\w+)")
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
OPENING_LETTERS = 40
DISTANT = 10


def general_rows(text: Prose) -> Rows:
    """For any encoder and language: only the geometry of the centred vectors, and lengths."""
    n, runs = len(text), Runs(centred(text.vectors), LONGEST_RUN)
    gaps, words = np.arange(1, n), np.log(text.sentence_words)
    words -= words.mean()
    columns = [
        *_valleys(runs, WIDTHS),
        *_attachments(runs),
        *_divisions(runs, DIVISIONS),
        words[1:],
        words[:-1],
        np.log(np.minimum(gaps, 40)),
        np.log(np.minimum(n - gaps, 40)),
        np.full(n - 1, np.log(min(n, 200))),
    ]
    return Rows(np.column_stack(columns), np.empty((n - 1, 0)))


def tuned_rows(text: Prose, projection: np.ndarray) -> Rows:
    """For English and one encoder: also the vectors themselves, and the words."""
    n, mean = len(text), text.vectors.mean(axis=0)
    raw = Runs(text.vectors, 2 * WIDTHS[-1])
    by_sentence = np.hstack([_echoes(text.vectors), _wording(text), _chronology(text)])
    projected = Runs(centred(unit_length(product(text.vectors, projection))), LONGEST_RUN)
    columns = [
        general_rows(text).features,
        *(cosines - cosines.mean() for cosines in map(raw.cosine_across, WIDTHS)),
        *_attachments(raw),
        np.full(n - 1, mean @ mean),
        np.full(n - 1, raw.cosine_across(1).mean()),
        *_valleys(projected, (2, 5, 10, 20)),
        *_divisions(projected, PROJECTED_DIVISIONS),
        *_vocabulary(text),
        by_sentence[1:],
        by_sentence[:-1],
    ]
    vectors = 10 * (text.vectors - mean)
    return Rows(np.column_stack(columns), np.hstack([vectors[1:], vectors[:-1]]))


def _valleys(runs: Runs, widths: Sequence[int]) -> Iterator[np.ndarray]:
    """The similarity across each gap, and how far that is above the lowest nearby."""
    for width in widths:
        cosines = runs.cosine_across(width)
        yield cosines
        yield cosines - minimum_filter1d(cosines, 2 * width + 1, mode="nearest")


def _attachments(runs: Runs) -> Iterator[np.ndarray]:
    """How well the sentence on either side of a gap suits what comes before it, and after."""
    for width in (3, 10):
        start, gaps, end = runs.windows(width)
        yield runs.dot(start, gaps, gaps + 1) / (gaps - start)
        yield runs.dot(gaps - 1, gaps, end) / (end - gaps)
        yield runs.dot(gaps, gaps + 1, end) / np.maximum(end - gaps - 1, 1)
        yield runs.dot(start, gaps - 1, gaps) / np.maximum(gaps - start - 1, 1)


def _divisions(runs: Runs, settings: Sequence[tuple[float, float]]) -> Iterator[np.ndarray]:
    for penalty, sharpness in settings:
        chance = runs.boundary_probabilities(penalty, sharpness)
        yield from (
            chance,
            np.log(chance + 1e-3),
            7 * uniform_filter1d(chance, 7, mode="constant") - chance,
        )


def _vocabulary(text: Prose) -> Iterator[np.ndarray]:
    stems = sparse_incidence(text.stems)
    runs = Runs(tf_idf(stems, np.log((len(text) + 1) / stems.sum(axis=0))), 2 * WIDTHS[-2])
    for width in WIDTHS[:-1]:
        overlap = np.sqrt(runs.cosine_across(width).clip(1e-6))
        yield overlap - overlap.mean()
        yield overlap - minimum_filter1d(overlap, 2 * width + 1, mode="nearest")
    yield from _chains(stems)
    yield from _chains(sparse_incidence(map(NAME.findall, text.sentences)))


def _chains(incidence: csr_array) -> Iterator[np.ndarray]:
    """At each gap, how many chains of a repeated word go on, start, go on and end."""
    by_word, n = incidence.tocsc(), incidence.shape[0]
    sentences = by_word.indices
    steps = np.concatenate([[np.inf], np.diff(sentences), [np.inf]])[: len(sentences) + 1]
    steps[by_word.indptr] = np.inf
    for width in (4, 15):
        before, after = steps[:-1] <= width, steps[1:] <= width
        counts = [
            np.log1p(np.bincount(sentences[kind], minlength=n))
            for kind in (before, after & ~before, after, before & ~after)
        ]
        yield from (counts[0][1:], counts[1][1:], counts[2][:-1], counts[3][:-1])


def _echoes(vectors: np.ndarray) -> np.ndarray:
    """Likeness to distant parts of the text. An introduction says what later sections repeat."""
    mean = vectors.mean(axis=0)
    distant = [
        closest_on_each_side(cosines, start, DISTANT, mean @ mean)
        for start, cosines in cosine_rows(vectors)
    ]
    landmarks = np.column_stack([mean, vectors[0], vectors[:3].mean(axis=0)])
    echoes = np.hstack([np.vstack(distant), product(vectors, landmarks)])
    return np.column_stack([echoes - echoes.mean(axis=0), np.arange(len(echoes)) / len(echoes)])


def _chronology(text: Prose) -> np.ndarray:
    """Whether a sentence names a year, and how far that is after or before the last one named."""
    rows, last = [], 0
    for sentence in text.sentences:
        years = [int(year) for year in YEAR.findall(sentence)]
        step = years[0] - last if years and last else 0
        rows.append((bool(years), max(step, 0), max(-step, 0)))
        last = years[-1] if years else last
    return np.log1p(rows)


def _wording(text: Prose) -> np.ndarray:
    return np.array(
        [
            (
                DEPENDENT_OPENING.match(sentence[:OPENING_LETTERS].lower()) is not None,
                not REFERRING.isdisjoint(words[:8]),
                sentence[0].islower() or sentence[0].isdigit(),
                sentence.endswith("."),
            )
            for sentence, words in zip(text.sentences, text.tokens)
        ]
    )
