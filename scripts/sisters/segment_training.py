"""Learning boundaries from texts with sections, and from collages of unrelated passages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_csd.network import Rows
from spacy_csd.segmentation.features import general_rows, tuned_rows
from spacy_csd.segmentation.model import SegmentModel
from spacy_csd.text.prose import Prose

from .networks import Lesson, fit_network

FOLDS, DIRECTIONS, CONTEXT_LAYERS = 5, 128, 4
# For each text with sections.
EXCERPTS, SECTION_COLLAGES, OTHER_COLLAGES = 4, 1, 14
MADE_UP_WEIGHT = 0.6


class Sectioned(NamedTuple):
    text: Prose
    boundaries: Sequence[int]

    @property
    def edges(self) -> list[int]:
        return [0, *self.boundaries, len(self.text)]


Passage = tuple[Prose, int, int]


def fit_segments(
    sectioned: Sequence[Sectioned], others: Sequence[Prose], fingerprint: str, seed: int = 0
) -> SegmentModel:
    """`others` need no sections; they lend the collages other genres."""
    if len(sectioned) < 2 * FOLDS or not all(each.boundaries for each in sectioned):
        raise ValueError(f"Training needs {2 * FOLDS} or more texts, each with a boundary.")
    rng = np.random.default_rng(seed)
    tuned, general = [], []
    for fold in range(FOLDS):
        # The network must meet the projection as it behaves on texts that did not shape it.
        projection = _projection([each for i, each in enumerate(sectioned) if i % FOLDS != fold])
        for example, weight in _examples(sectioned[fold::FOLDS], others, rng):
            tuned.append(_lesson(example, partial(tuned_rows, projection=projection), weight))
            general.append(_lesson(example, general_rows, weight))
    networks = (
        fit_network(lessons, binary_cross_entropy_with_logits, CONTEXT_LAYERS, seed)
        for lessons in (tuned, general)
    )
    return SegmentModel(fingerprint, _projection(sectioned), *networks)


def _lesson(example: Sectioned, describe: Callable[[Prose], Rows], weight: float) -> Lesson:
    targets = np.isin(np.arange(1, len(example.text)), example.boundaries)
    return Lesson(describe(example.text), targets, weight)


def _projection(sectioned: Sequence[Sectioned]) -> np.ndarray:
    """Discriminant analysis: steps between sections' means against steps between sentences."""

    def spread(sequences: list) -> np.ndarray:
        steps = np.vstack([np.diff(sequence, axis=0) for sequence in sequences]).astype(np.float64)
        return steps.T @ steps / len(steps)

    within = spread([each.text.vectors for each in sectioned])
    within += 0.5 * within.diagonal().mean() * np.eye(len(within))
    parts = (np.split(each.text.vectors, list(each.boundaries)) for each in sectioned)
    ratios, directions = eigh(
        spread([[p.mean(axis=0) for p in sections] for sections in parts]), within
    )
    return (directions * ratios.clip(0) ** 0.75)[:, -DIRECTIONS:].astype(np.float32)


def _examples(
    sectioned: Sequence[Sectioned], others: Sequence[Prose], rng: np.random.Generator
) -> Iterator[tuple[Sectioned, float]]:
    """Whole texts, excerpts as short as essays, and collages with abrupt changes."""
    sections = [
        [(each.text, *ends) for ends in zip(each.edges, each.edges[1:])] for each in sectioned
    ]
    wholes = [[(text, 0, len(text))] for text in others]
    for example, parts in zip(sectioned, sections):
        yield example, min(2, 160 / len(example.text))
        made_up = [_excerpt(parts, rng) for _ in range(EXCERPTS)]
        made_up += [_collage(sections, rng) for _ in range(SECTION_COLLAGES)]
        made_up += [_collage(wholes, rng) for _ in range(OTHER_COLLAGES if others else 0)]
        yield from ((_joined(passages), MADE_UP_WEIGHT) for passages in made_up if passages)


def _excerpt(sections: list[Passage], rng: np.random.Generator) -> list[Passage]:
    count = int(rng.integers(1, 5))
    first = rng.integers(max(1, len(sections) - count + 1))
    chosen = sections[first : first + count]
    return chosen if 3 <= chosen[-1][2] - chosen[0][1] <= 100 else []


def _collage(texts: list[list[Passage]], rng: np.random.Generator) -> list[Passage]:
    """A passage from each of a few texts. Now and then there is only one, and so no boundary."""
    usual_length, passages = rng.uniform(1, 16), []
    for index in rng.permutation(len(texts))[: rng.integers(1, 13)]:
        text, start, end = texts[index][rng.integers(len(texts[index]))]
        length = 2 + int(rng.poisson(usual_length * rng.uniform(0.3, 1.5)))
        if rng.random() < 0.5:
            start = int(rng.integers(start, max(start + 1, end - length)))
        passages.append((text, start, min(start + length, end)))
    return passages if sum(end - start for _, start, end in passages) > 1 else []


def _joined(passages: list[Passage]) -> Sectioned:
    text = Prose(
        [sentence for source, start, end in passages for sentence in source.sentences[start:end]],
        np.vstack([source.vectors[start:end] for source, start, end in passages]),
        np.concatenate([source.sentence_words[start:end] for source, start, end in passages]),
    )
    return Sectioned(text, np.cumsum([end - start for _, start, end in passages])[:-1].tolist())
