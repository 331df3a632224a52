"""The default method: a logistic regression on each sentence's wording and vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..storage import Store
from ..text.arrays import product
from ..text.prose import Prose
from .features import Topic, beyond_topic, describe
from .tones import Tones

DEFAULT_MODEL = Path(__file__).parent / "default"
# The spread that each kind of input is given, which sets how far its weights may grow.
FEATURE_SCALE, VECTOR_SCALE, SHORTLIST_SCALE = 0.12, 0.6, 3.0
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


class Labelled(NamedTuple):
    text: Prose
    topic: Topic
    labels: np.ndarray
    # Sentences that a ranker has picked have more claims than articles, so their own intercept.
    is_shortlist: bool


def fit_claims(
    examples: Sequence[Labelled], typical: np.ndarray, tones: Tones, fingerprint: str
) -> ClaimModel:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import precision_recall_curve

    features = np.vstack([describe(own.text, own.topic, typical, tones) for own in examples])
    vectors = np.vstack([beyond_topic(own.text, own.topic) for own in examples])
    labels = np.concatenate([own.labels for own in examples])
    shortlisted = np.concatenate([np.full(len(own.labels), own.is_shortlist) for own in examples])

    def fit(inputs: np.ndarray) -> np.ndarray:
        scale = np.full(inputs.shape[1], VECTOR_SCALE)
        scale[: features.shape[1]] = FEATURE_SCALE / (features.std(axis=0) + 1e-6)
        mean = inputs.mean(axis=0)
        design = np.column_stack([(inputs - mean) * scale, SHORTLIST_SCALE * shortlisted])
        regression = LogisticRegression(max_iter=1000, tol=1e-6).fit(design, labels)
        weights = regression.coef_[0, :-1] * scale
        return np.append(weights, regression.intercept_[0] - mean @ weights)

    both = np.hstack([features, vectors])
    tuned = fit(both)
    scores = expit(both @ tuned[:-1] + tuned[-1])
    precision, recall, cuts = precision_recall_curve(labels[~shortlisted], scores[~shortlisted])
    best = (precision * recall / (precision + recall + 1e-12))[:-1].argmax()
    return ClaimModel(fingerprint, tuned, fit(features), tones, round(float(cuts[best]), 2))


STORE = Store(ClaimModel, 1, {"tones": Tones})
