"""The default method: a logistic regression on each sentence's wording and vector."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from ..storage import Store
from ..text.arrays import product
from ..text.prose import Prose
from .features import Tones, Topic, beyond_topic, describe

DEFAULT_MODEL = Path(__file__).parent / "default"
# All training sentences are from texts on their topic, so the regression never learns that a
# claim about something else is none. A soft gate on the cosine says so.
GATE_COSINE, GATE_SLOPE = 0.25, 25


@dataclass(frozen=True, eq=False)
class ClaimModel:
    fingerprint: str  # Of the encoder that `tuned` belongs to.
    tuned: np.ndarray  # Weights of the features and of the vector, then the intercept.
    general: np.ndarray  # Of the features, then the intercept.
    tones: Tones
    threshold: float  # With the best F1 on the training articles, before the gate.

    def probabilities(
        self, text: Prose, topic: Topic, typical: np.ndarray, fingerprint: str
    ) -> np.ndarray:
        if not len(text):
            return np.empty(0)
        inputs, weights = describe(text, topic, typical, self.tones), self.general
        if fingerprint == self.fingerprint:
            inputs, weights = np.hstack([inputs, beyond_topic(text, topic)]), self.tuned
        closeness = inputs[:, :2].max(axis=1)  # To the topic as a whole, or to its concept.
        on_topic = expit(GATE_SLOPE * (closeness - GATE_COSINE))
        return on_topic * expit(product(inputs, weights[:-1]) + weights[-1])


STORE = Store(ClaimModel, 1, {"tones": Tones})
