"""What disorder and padding cost.

Graded essays hold too few such faults to learn their price from, so it is set here, in standard
deviations of the labels. A model stores the values that it was trained with.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from .reading import Reading


@dataclass(frozen=True)
class Penalties:
    disorder: float = 2.4
    order_bonus: float = 0.26
    foreign_passage: float = 0.35
    stray_sentences: float = 0.5
    repetition: float = 3.0
    # Evidence of order grows with the root of the number of sentences; real essays have about
    # eight times this much.
    expected_order: float = 0.12
    # With this many sentences, lack of evidence is half believed.
    sentences_to_judge: float = 24.0

    def disorder_of(self, reading: Reading) -> float:
        """From 0 to 1: how clearly the order is no better than a shuffle's."""
        shortfall = self.expected_order * np.sqrt(len(reading.shares)) - reading.order.evidence
        return float(expit(2 * shortfall))

    def __call__(self, reading: Reading) -> float:
        certainty = 1 / (1 + (self.sentences_to_judge / len(reading.shares)) ** 2)
        return float(
            self.disorder * certainty * self.disorder_of(reading)
            - self.order_bonus * np.arcsinh(reading.order.evidence / 1.5)
            + self.foreign_passage * expit(1.5 * (reading.foreignness - 0.5))
            + self.stray_sentences * reading.stray_share
            + self.repetition * reading.repeated_share**2
        )
