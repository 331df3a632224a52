"""How much better an essay's order is than a shuffle's, learned from shuffles without labels.

Every statistic has mean 0 over an essay's own shuffles, so neither topic nor length is evidence.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..text.arrays import incidence, standardized
from ..text.english import DEPENDENT_OPENING, FUNCTION_WORDS, PAST, PERSONS, PRESENT, STAGE_CUES
from .essay import Essay

SLOTS = {word: slot for slot, word in enumerate(sorted(FUNCTION_WORDS))}
OTHER = len(SLOTS)

RARE_IN_SENTENCES = 3
MIN_SENTENCES = 3
MIN_ESSAYS = 10
N_SHUFFLES = 8
N_FOLDS = 4
RIDGE = 10.0


@dataclass(frozen=True)
class Cues:
    """One value per sentence."""

    stage: np.ndarray
    dependent: np.ndarray
    quoted: np.ndarray
    tense: np.ndarray
    centrality: np.ndarray
    descriptors: np.ndarray  # sentences x features, centred within the essay


def find_cues(essay: Essay, similarities: np.ndarray) -> Cues:
    lowered = [text.lower() for text in essay.sentences]
    stage = np.array(
        [next((at for at, cue in STAGE_CUES if cue.match(text)), 0.0) for text in lowered]
    )
    dependent = np.array([DEPENDENT_OPENING.match(text) is not None for text in lowered], float)
    quoted = np.array([any(mark in text for mark in '"“”') for text in lowered], float)
    tense = np.tanh(
        [
            sum((word in PAST or word.endswith("ed")) - (word in PRESENT) for word in words)
            for words in essay.tokens
        ]
    )
    closeness = (similarities.sum(axis=1) - 1) / (len(essay) - 1)
    nearest = (similarities - np.eye(len(essay))).max(axis=1)
    # The factors bring each column to about the spread that the ridge penalty expects.
    descriptors = np.column_stack(
        [
            essay.vectors,
            _function_words(essay),
            3 * closeness,
            2 * nearest,
            np.log(essay.sentence_words) / 3,
            quoted / 2,
            tense / 2,
            dependent / 2,
            stage,
            stage == 1,
            stage == -1,
            [("?" in text) / 2 for text in lowered],
            [("!" in text) / 2 for text in lowered],
        ]
    )
    descriptors = (descriptors - descriptors.mean(axis=0)).astype(np.float32)
    return Cues(stage, dependent, quoted, tense, standardized(closeness), descriptors)


def _function_words(essay: Essay) -> np.ndarray:
    """Which function words a sentence has, and which word opens it."""
    present = np.zeros((len(essay), 2, OTHER + 1))
    for index, words in enumerate(essay.tokens):
        slots = list({SLOTS.get(word, OTHER) for word in words})
        present[index, 0, slots] = 0.7 / len(slots) ** 0.5
        present[index, 1, SLOTS.get(words[0], OTHER)] = 0.3
    return present.reshape(len(essay), -1)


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


@dataclass(frozen=True)
class OrderReading:
    evidence: float  # In standard deviations of shuffled essays.
    transitions: np.ndarray  # The strength of the link into each sentence but the first.


@dataclass(frozen=True)
class OrderModel:
    position_weights: np.ndarray  # From a sentence's descriptors to where it tends to stand.
    weights: np.ndarray

    def read(self, essay: Essay) -> OrderReading:
        if len(essay) < MIN_SENTENCES or not self.weights.size:
            return OrderReading(0.0, np.empty(0))
        arranged = _Arrangements(essay, np.arange(len(essay))[None])
        evidence = arranged.statistics(self.position_weights)[0] @ self.weights
        return OrderReading(float(evidence), self.weights[: len(arranged.steps)] @ arranged.steps)


def fit_order(essays: Sequence[Essay], rng: np.random.Generator) -> tuple[OrderModel, np.ndarray]:
    """The model, and each essay's evidence from a model of positions that had not seen it."""
    from sklearn.svm import LinearSVC

    evidence = np.zeros(len(essays))
    usable = [index for index, essay in enumerate(essays) if len(essay) >= MIN_SENTENCES]
    if len(usable) < MIN_ESSAYS:
        return OrderModel(np.empty(0), np.empty(0)), evidence
    arranged = []
    for essay in (essays[index] for index in usable):
        shuffles = [rng.permutation(len(essay)) for _ in range(N_SHUFFLES)]
        arranged.append(_Arrangements(essay, np.array([np.arange(len(essay)), *shuffles])))

    moments = [_moments(arranged[fold::N_FOLDS]) for fold in range(N_FOLDS)]
    gram, target = (np.sum(parts, axis=0) for parts in zip(*moments))
    ridge = RIDGE * np.eye(len(gram))
    without = [np.linalg.solve(gram - g + ridge, target - t) for g, t in moments]
    statistics = np.array([a.statistics(without[i % N_FOLDS]) for i, a in enumerate(arranged)])

    gains = (statistics[:, :1] - statistics[:, 1:]).reshape(-1, statistics.shape[2])
    spread = gains.std(axis=0) + 1e-3
    sides = np.resize([1, -1], len(gains))
    # Strongly regularized: the pairs are almost separable, and the weights must suit other prompts.
    ranker = LinearSVC(C=1 / len(gains), fit_intercept=False, dual=False)
    weights = ranker.fit(gains / spread * sides[:, None], sides).coef_[0] / spread
    weights /= (statistics[:, 1:] @ weights).std() + 1e-6
    evidence[usable] = statistics[:, 0] @ weights
    return OrderModel(np.linalg.solve(gram + ridge, target), weights), evidence


class _Arrangements:
    """An essay's sentences in several orders, the rows of `orders`."""

    def __init__(self, essay: Essay, orders: np.ndarray) -> None:
        n = len(essay)
        similarities = essay.similarities()
        self.orders = orders
        self.cues = find_cues(essay, similarities)
        neighbours, further, steps = [], [], []
        for links in link_strengths(essay, similarities, self.cues):
            links = links - (links.sum() - links.trace()) / (n * n - n)
            near = links[orders[:, :-1], orders[:, 1:]]
            steps.append(near[0])
            neighbours.append(near.sum(axis=1))
            further.append(links[orders[:, :-2], orders[:, 2:]].sum(axis=1))
        self.steps = np.array(steps)
        flow = np.array(neighbours + further).T / np.sqrt(n)
        self.fixed = np.hstack([flow, _cue_statistics(self.cues, orders)])

    def statistics(self, position_weights: np.ndarray) -> np.ndarray:
        """orders x statistics. The first are the links between neighbours, as in `steps`."""
        actual = _places(self.orders.shape[1])
        expected = self.cues.descriptors @ position_weights
        spread = np.sqrt((expected**2).sum(axis=0) * (actual**2).sum(axis=0) / (len(actual) - 1))
        agreement = (expected[self.orders] * actual).sum(axis=1) / (spread + 1e-3)
        return np.hstack([self.fixed, agreement])


def _places(n: int) -> np.ndarray:
    """Each position as: first, last, near the start, near the end, late, and at either end."""
    index = np.arange(n)
    x = (index + 0.5) / n
    early = np.exp(-index / 2.5)
    places = np.column_stack(
        [index == 0, index == n - 1, early, early[::-1], x, np.cos(2 * np.pi * x)]
    )
    return places - places.mean(axis=0)


def _moments(arranged: Sequence[_Arrangements]) -> tuple[np.ndarray, np.ndarray]:
    descriptors = np.vstack([each.cues.descriptors for each in arranged]).astype(np.float64)
    places = np.vstack([_places(len(each.cues.stage)) for each in arranged])
    return descriptors.T @ descriptors, descriptors.T @ places


def _cue_statistics(cues: Cues, orders: np.ndarray) -> np.ndarray:
    n = orders.shape[1]
    x = 2 * (np.arange(n) + 0.5) / n - 1
    misplacement = (
        np.minimum(np.abs(x - 0.85 * cues.stage[:, None]), 1) * (cues.stage != 0)[:, None]
    )
    misplacement -= misplacement.mean(axis=1, keepdims=True)
    return np.column_stack(
        [
            cues.stage[orders] @ x,
            misplacement[orders, np.arange(n)].sum(axis=1),
            cues.dependent[orders[:, 0]] - cues.dependent.mean(),
            cues.centrality[orders[:, 0]],
            cues.centrality[orders[:, -1]],
        ]
    )
