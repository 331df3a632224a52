"""Which sentences count: one that repeats another, is off the topic or was spliced in does not.

All of it is learned without labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..text.arrays import incidence
from .essay import Essay

# Similarities are on a scale where two typical sentences of one essay are 0, and equal ones 1.
NEW_BELOW, REPEATED_ABOVE = 0.65, 0.85
OFF_TOPIC_PERCENTILES = (0.5, 5)

MIN_SENTENCES = 3
MIN_ESSAYS = 10
PASSAGE_SHARES = np.array([0.18, 0.25, 0.33])
PASSAGE_POSITIONS = np.linspace(0, 1, 13)
OPENING, MIDDLE, CLOSING = range(3)
# Log-odds before any evidence. A closing should tie back; the middle has many passages, each a
# chance of a false alarm.
PRIORS = np.array([-3.5, -5.5, -0.5])
Sentence = tuple[Essay, int]


@dataclass(frozen=True)
class Substance:
    """Per sentence, from 0 to 1."""

    novelty: np.ndarray
    relevance: np.ndarray  # Of the sentence itself.
    belonging: np.ndarray  # Of the passage around it.

    @property
    def weights(self) -> np.ndarray:
        return np.maximum(self.novelty * self.relevance * self.belonging, 1e-3)


@dataclass(frozen=True)
class SubstanceModel:
    """Thresholds come from the training essays, because each encoder has its own range."""

    typical_similarity: float
    off_topic_below: float
    on_topic_above: float

    def read(self, essay: Essay, foreignness: np.ndarray) -> Substance:
        similarities = essay.similarities()
        earlier = np.tril(similarities, -1).max(axis=1)
        earlier = (earlier - self.typical_similarity) / (1 - self.typical_similarity)
        novelty = np.interp(earlier, [NEW_BELOW, REPEATED_ABOVE], [1, 0])
        thresholds = [self.off_topic_below, self.on_topic_above]
        attachment = _attachment(similarities) if len(essay) > 1 else np.ones(1)
        relevance = np.interp(attachment, thresholds, [0, 1])
        return Substance(novelty, relevance, expit(-1.5 * foreignness))


def fit_substance(essays: Sequence[Essay]) -> SubstanceModel:
    attachments = [_attachment(essay.similarities()) for essay in essays if len(essay) > 1]
    if not attachments:
        return SubstanceModel(0.25, -1.0, -0.5)
    pooled = np.concatenate(attachments)
    low, high = np.percentile(pooled, OFF_TOPIC_PERCENTILES).tolist()
    return SubstanceModel(min(float(pooled.mean()), 0.99), low - 1e-3, high)


def _attachment(similarities: np.ndarray) -> np.ndarray:
    """Each sentence's mean similarity to the others."""
    return (similarities.sum(axis=1) - 1) / (len(similarities) - 1)


@dataclass(frozen=True)
class UnityModel:
    prompt: np.ndarray  # The mean sentence of the training essays; zeros in a model for any prompt.
    weights: np.ndarray  # One row for each of the three places.
    biases: np.ndarray

    def foreignness(self, essay: Essay) -> np.ndarray:
        """For each sentence, the highest log-odds that a passage around it was spliced in."""
        if len(essay) < MIN_SENTENCES or not self.weights.size:
            return np.full(len(essay), -np.inf)
        inside, places, ties = _passages(_sentences(essay), self.prompt)
        odds = (ties * self.weights[places]).sum(axis=1) + self.biases[places]
        return np.where(inside > 0, odds[:, None], -np.inf).max(axis=0)


def fit_unity(
    essays: Sequence[Essay], prompt_specific: bool, rng: np.random.Generator
) -> UnityModel:
    from sklearn.linear_model import LogisticRegression

    essays = [essay for essay in essays if len(essay) >= MIN_SENTENCES]
    if len(essays) < MIN_ESSAYS:
        return UnityModel(np.empty(0), np.empty(0), np.empty(0))
    vectors = np.vstack([essay.vectors for essay in essays])
    centre = vectors.mean(axis=0)
    prompt = centre * prompt_specific
    # The half of all sentences that is furthest from the prompt stands in for other topics.
    typicality = vectors @ centre
    every = [sentence for essay in essays for sentence in _sentences(essay)]
    pool = [every[index] for index in np.flatnonzero(typicality <= np.median(typicality))]

    native: list[list[np.ndarray]] = [[], [], []]
    foreign: list[list[np.ndarray]] = [[], [], []]
    for original in map(_sentences, essays):
        _, places, ties = _passages(original, prompt)
        for place, at in enumerate([0, int(rng.integers(1, len(original))), len(original)]):
            native[place].append(ties[places == place])
            added = _draw(pool, max(1, round(len(original) * rng.uniform(0.25, 0.5))), rng)
            inside, where, spliced = _passages(original[:at] + added + original[at:], prompt)
            covers = inside[:, at : at + len(added)].sum(axis=1) >= 0.8 * inside.sum(axis=1)
            foreign[place].append(spliced[covers & (where == place)])

    weights, biases = [], []
    for negative, positive in zip(map(np.vstack, native), map(np.vstack, foreign)):
        ties = np.vstack([negative, positive])
        mean, spread = ties.mean(axis=0), ties.std(axis=0) + 1e-3
        classifier = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000)
        classifier.fit((ties - mean) / spread, np.arange(len(ties)) >= len(negative))
        weights.append(classifier.coef_[0] / spread)
        biases.append(classifier.intercept_[0] - mean @ weights[-1])
    return UnityModel(prompt, np.array(weights), np.array(biases) + PRIORS)


def _sentences(essay: Essay) -> list[Sentence]:
    return [(essay, index) for index in range(len(essay))]


def _draw(pool: list[Sentence], count: int, rng: np.random.Generator) -> list[Sentence]:
    """A run of the pool's sentences, or stray ones."""
    picks = rng.integers(len(pool), size=count)
    if rng.random() < 0.5:
        picks = (picks[0] + np.arange(count)) % len(pool)
    return [pool[index] for index in picks]


def _passages(
    sentences: list[Sentence], prompt: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For some dozens of passages: their sentences, their place, and their ties to the rest."""
    n = len(sentences)
    vectors = np.array([essay.vectors[index] for essay, index in sentences], dtype=np.float64)
    words = np.array([essay.sentence_words[index] for essay, index in sentences])
    similarities = vectors @ vectors.T
    lengths = np.maximum(1, np.rint(PASSAGE_SHARES * n)).astype(int)[:, None]
    starts = np.rint(PASSAGE_POSITIONS * (n - lengths)).astype(int)
    starts, ends = starts.ravel(), (starts + lengths).ravel()
    places = np.where(starts == 0, OPENING, np.where(ends == n, CLOSING, MIDDLE))
    inside = ((np.arange(n) >= starts[:, None]) & (np.arange(n) < ends[:, None])).astype(np.float64)
    outside = 1 - inside
    emphasis = inside * np.sqrt(words)
    emphasis /= emphasis.sum(axis=1, keepdims=True)

    to_outside = outside @ similarities
    mean = (emphasis * to_outside).sum(axis=1) / outside.sum(axis=1)
    rest = (outside * to_outside).sum(axis=1)
    within = (inside * (inside @ similarities)).sum(axis=1)
    centres = (inside * to_outside).sum(axis=1) / np.sqrt(within * rest + 1e-9)
    edge = np.full((1, n), -1.0)
    before = np.maximum.accumulate(np.vstack([edge, similarities]))
    after = np.maximum.accumulate(np.vstack([similarities, edge])[::-1])[::-1]
    nearest = np.maximum(before[starts], after[ends])
    content = incidence([essay.stems[index] for essay, index in sentences])
    used_inside = inside @ content
    shared = ((used_inside > 0) & (used_inside < content.sum(axis=0))).sum(axis=1)
    on_prompt = vectors @ prompt
    ties = [
        mean,
        centres,
        (emphasis * nearest).sum(axis=1),
        (inside * nearest).max(axis=1),
        shared / ((used_inside > 0).sum(axis=1) + 1),
        emphasis @ on_prompt,
        (inside * on_prompt).max(axis=1),
        # What the rest is like, to judge the passage against.
        rest / outside.sum(axis=1) ** 2,
        outside @ (similarities - np.eye(n)).max(axis=1) / outside.sum(axis=1),
        outside @ on_prompt / outside.sum(axis=1),
        np.log(inside.sum(axis=1)),
        np.log(outside @ words),
    ]
    return inside, places, np.column_stack(ties)
