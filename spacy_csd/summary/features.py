"""What the rankers see of each sentence. Stored models depend on all of it."""

import re
from collections.abc import Iterator

import numpy as np

from ..embedding.windows import unit_length
from ..network import Rows
from ..text.arrays import closest_on_each_side, cosine_rows, product, sparse_incidence, standardized
from ..text.english import DEPENDENT_OPENING
from ..text.prose import CAPITALIZED, NUMBER, Prose

QUOTATION = re.compile(r'["“”]')


def general_rows(text: Prose) -> Rows:
    """For any encoder and language: significance, position and length, relative to the text."""
    n, vectors, words = len(text), text.vectors, text.sentence_words
    index = np.arange(n)
    parts = [
        product(words, vectors),
        vectors[:3].sum(axis=0),
        vectors[-max(1, n // 20) :].sum(axis=0),
    ]
    links = np.einsum("ij,ij->i", vectors[1:], vectors[:-1])
    usual_link = links.mean() if n > 1 else 0.0
    relative = [
        *_neighbourhood(vectors, words / words.sum()).T,
        *(product(unit_length(np.array(parts)), vectors.T)),
        np.concatenate([[usual_link], links]),
        np.concatenate([links, [usual_link]]),
        np.log(words),
    ]
    columns = [
        *map(standardized, relative),
        *(index == place for place in range(3)),
        np.log1p(index),
        np.log1p(index[::-1]),
        index / n,
        np.full(n, np.log(min(n, 400))),
        np.log(words),
        np.minimum(words, 60),
    ]
    return Rows(np.column_stack(columns), np.empty((n, 0)))


def tuned_rows(text: Prose) -> Rows:
    """For English and one encoder: also the vectors themselves, and the words."""
    mean = text.vectors.mean(axis=0)
    columns = [
        general_rows(text).features,
        product(text.vectors, mean),
        *_vocabulary(text),
        _wording(text),
    ]
    return Rows(np.column_stack(columns), 10 * (text.vectors - mean))


def _neighbourhood(vectors: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Significance, and the similarity of the closest sentence before and of the closest after."""
    parts, usual = [], float((vectors.mean(axis=0) ** 2).sum())
    for start, cosines in cosine_rows(vectors):
        # The floor hides float32's noise between a sentence and itself.
        distances = product(np.sqrt((2 - 2 * cosines).clip(1e-4)), mass.astype(np.float32))
        closest = closest_on_each_side(cosines, start, 1, usual)
        parts.append(np.column_stack([1 / (1 + distances), closest]))
    return np.vstack(parts).astype(np.float64)


def _vocabulary(text: Prose) -> Iterator[np.ndarray]:
    """How much of a sentence the text repeats, and how much of that it is first to say."""
    stems = sparse_incidence(text.stems)
    spread, sizes = stems.sum(axis=0), np.maximum(stems.sum(axis=1), 1)
    by_stem = stems.tocsc()
    first_uses = by_stem.indices[by_stem.indptr[:-1]]
    repeated = stems @ np.log(spread)
    introduced = np.log1p(np.bincount(first_uses, np.log(spread), len(text)))
    yield from (repeated / sizes, standardized(repeated / sizes), np.log1p(repeated))
    yield from (introduced, standardized(introduced))
    yield np.bincount(first_uses, minlength=len(text)) / sizes
    yield stems @ (spread == 1) / sizes
    yield sizes / text.sentence_words


def _wording(text: Prose) -> np.ndarray:
    return np.array(
        [
            (
                len(set(words)) / len(words),
                len(NUMBER.findall(sentence)) / len(words),
                len(CAPITALIZED.findall(sentence)) / len(words),
                sum(map(len, words)) / len(sentence),
                QUOTATION.search(sentence) is not None,
                DEPENDENT_OPENING.match(" ".join(words[:4])) is not None,
                "?" in sentence,
                "(" in sentence,
                sentence.endswith("."),
            )
            for sentence, words in zip(text.sentences, text.tokens)
        ]
    )
