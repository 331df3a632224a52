"""Fitting a network."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from spacy_csd.network import Network, Rows, forward, standardize
from spacy_csd.util import batch_by_weight

MEMBERS, HIDDEN, SQUEEZED = 10, 32, 8
EPOCHS, ROWS_PER_BATCH = 6, 700
LEARNING_RATE, WEIGHT_DECAY = 5e-3, 1.0


class Lesson(NamedTuple):
    rows: Rows
    targets: np.ndarray
    weight: float  # Of each of its rows.


def fit_network(
    lessons: Sequence[Lesson], loss: Callable[..., torch.Tensor], n_context_layers: int, seed: int
) -> Network:
    """`loss` is one of torch's functions of scores and targets."""
    pooled = np.vstack([lesson.rows.features for lesson in lessons])
    mean, scale = pooled.mean(axis=0), pooled.std(axis=0) + 1e-6
    by_length = sorted(lessons, key=lambda lesson: len(lesson.targets))
    batches = [
        (
            _padded(standardize(lesson.rows.features, mean, scale) for lesson in batch),
            _padded(lesson.rows.vectors for lesson in batch),
            _padded(lesson.targets for lesson in batch),
            _padded(np.full(len(lesson.targets), lesson.weight) for lesson in batch),
        )
        for batch in batch_by_weight(by_length, lambda lesson: len(lesson.targets), ROWS_PER_BATCH)
    ]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        weights = [
            _initial(MEMBERS, lessons[0].rows.vectors.shape[1], SQUEEZED),
            _initial(MEMBERS, len(mean) + SQUEEZED + 1, HIDDEN),
            _initial(n_context_layers, MEMBERS, 3 * HIDDEN + 1, HIDDEN),
            _initial(MEMBERS, HIDDEN + 1, 1),
        ]
        optimizer = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=WEIGHT_DECAY)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, EPOCHS * len(batches))
        for _ in range(EPOCHS):
            for index in torch.randperm(len(batches)):
                features, vectors, targets, importance = batches[index]
                scores = forward(weights, features, vectors, importance > 0, training=True)
                errors = loss(scores, targets.expand_as(scores), reduction="none")
                optimizer.zero_grad()
                ((errors * importance).sum() / ROWS_PER_BATCH).backward()
                optimizer.step()
                schedule.step()
    return Network(mean, scale, *(layer.detach().numpy() for layer in weights))


def _padded(arrays: Iterable[np.ndarray]) -> torch.Tensor:
    return pad_sequence([torch.tensor(array, dtype=torch.float32) for array in arrays], True)


def _initial(*shape: int) -> torch.Tensor:
    return ((2 * torch.rand(shape) - 1) / max(1, shape[-2]) ** 0.5).requires_grad_()
