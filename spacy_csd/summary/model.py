"""The default method: a learned rank for each sentence, less its likeness to those chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch.nn.functional import mse_loss

from ..learning.network import Network
from ..learning.training import Lesson, fit_network
from ..storage import Store
from ..text.arrays import centred, product
from ..text.prose import Prose
from .features import general_rows, tuned_rows

DEFAULT_MODEL = Path(__file__).parent / "default"
REDUNDANCY = 0.7
# A sentence this close to a chosen one is taken only when nothing else is left.
DUPLICATE = 0.95


@dataclass(frozen=True, eq=False)
class SummaryModel:
    fingerprint: str  # Of the encoder that `tuned` belongs to.
    tuned: Network
    general: Network

    def choose(self, text: Prose, fingerprint: str, count: int) -> list[int]:
        if count >= len(text):
            return list(range(len(text)))
        if fingerprint == self.fingerprint:
            scores = self.tuned(tuned_rows(text))
        else:
            scores = self.general(general_rows(text))
        # Centred, so that likeness means the same whatever the encoder's usual cosine.
        vectors, likeness, chosen = centred(text.vectors), np.zeros(len(text)), []
        for _ in range(count):
            worth = scores - REDUNDANCY * likeness - 1000 * (likeness > DUPLICATE)
            chosen.append(int(worth.argmax()))
            scores[chosen[-1]] = -np.inf
            likeness = np.maximum(likeness, product(vectors, vectors[chosen[-1]]))
        return sorted(chosen)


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


STORE = Store(SummaryModel, 1, {"network": Network})
