"""The default method: a learned rank for each sentence, less its likeness to those chosen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..network import Network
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


STORE = Store(SummaryModel, 1, {"network": Network})
