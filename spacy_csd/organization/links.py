"""The ways in which one sentence can be tied to another, each as an n x n array."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..text.arrays import incidence
from ..text.english import FUNCTION_WORDS, PERSONS
from .cues import Cues
from .essay import Essay

RARE_IN_SENTENCES = 3


def link_strengths(essay: Essay, similarities: np.ndarray, cues: Cues) -> Iterator[np.ndarray]:
    """Entry [i, j] says how well sentence j follows sentence i. The diagonal means nothing."""
    tokens, stems, n = essay.tokens, essay.stems, len(essay)
    content = incidence(stems)
    meaning = _beyond_typical(similarities)
    wording = _beyond_typical(np.sqrt(_overlap(content)))
    yield meaning
    yield np.maximum(meaning, 0) ** 2
    yield wording
    yield (2 * meaning + wording) * (cues.dependent * (cues.stage == 0))

    # What two sentences share once all the others are accounted for: a partial correlation.
    blend = (similarities + _overlap(incidence(tokens))) / 2
    precision = np.linalg.inv(blend + 0.3 * np.eye(n))
    spread = np.sqrt(precision.diagonal())
    partial = -precision / np.outer(spread, spread)
    yield partial
    yield np.sqrt(np.maximum(partial, 0) + 1e-3)

    rare = content[:, content.sum(axis=0) <= RARE_IN_SENTENCES]
    yield np.tanh(rare @ rare.T)
    endings = [words[len(words) // 2 :] for words in stems]
    openings = [words[: max(2, len(words) // 3)] for words in stems]
    yield _beyond_typical(np.sqrt(_overlap(incidence(endings + openings))[:n, n:]))
    yield np.sqrt(_overlap(incidence([itertools.pairwise(words) for words in tokens])))
    yield _overlap(incidence([[w for w in words if w in FUNCTION_WORDS] for words in tokens]))
    yield _overlap(incidence([[PERSONS[w] for w in words if w in PERSONS] for words in tokens]))
    lengths = np.log(essay.sentence_words)
    yield -np.abs(lengths[:, None] - lengths)
    yield np.outer(cues.quoted, cues.quoted)
    yield np.outer(cues.tense, cues.tense)


def _overlap(items: np.ndarray) -> np.ndarray:
    """Cosines between rows, with items weighted by their rarity in this essay."""
    weighted = items * np.log((len(items) + 1) / (items.sum(axis=0) + 0.5))
    weighted /= np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-9)
    return weighted @ weighted.T


def _beyond_typical(links: np.ndarray) -> np.ndarray:
    """Less what each of the two sentences has in common with any other."""
    n = len(links)
    links = links * (1 - np.eye(n))
    typical = links.sum(axis=1, keepdims=True) + links.sum(axis=0) - links.sum() / n
    return links - typical / (n - 1)
