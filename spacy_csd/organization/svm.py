"""scikit-learn's support vector machines, fitted into plain arrays that predict without it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

# One extreme feature must not carry an essay away from every support vector.
MAX_DEVIATIONS = 4

N_INNER_FOLDS = 5
SVC_COSTS = (0.3, 1.0, 3.0, 10.0)
SVR_COST = 0.7
SVR_EPSILON = 0.3


@dataclass(frozen=True)
class RadialKernel:
    """exp(-|x - y|^2), between features that were standardized and then scaled."""

    mean: np.ndarray
    precision: np.ndarray  # 1 / standard deviation, and 0 for a feature that never varied.
    scale: np.ndarray
    points: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, sharpness: float, emphasis: np.ndarray | None = None
    ) -> Self:
        """A `sharpness` of 1 is scikit-learn's gamma="scale"."""
        spread = features.std(axis=0)
        precision = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        gamma = sharpness / max(1, int(np.count_nonzero(precision)))
        scale = np.sqrt(gamma) * (np.ones_like(spread) if emphasis is None else emphasis)
        kernel = cls(features.mean(axis=0), precision, scale, features)
        return replace(kernel, points=kernel._scaled(features).astype(np.float32))

    def keeping(self, rows: np.ndarray) -> Self:
        return replace(self, points=self.points[rows])

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.exp(-cdist(self._scaled(features), self.points, "sqeuclidean"))

    def _scaled(self, features: np.ndarray) -> np.ndarray:
        deviations = (features - self.mean) * self.precision
        return self.scale * np.clip(deviations, -MAX_DEVIATIONS, MAX_DEVIATIONS)


@dataclass(frozen=True)
class Classifier:
    """An SVC: one machine per pair of labels, and the label with most votes wins."""

    kernel: RadialKernel
    labels: np.ndarray
    coefficients: np.ndarray  # As SVC.dual_coef_, with support vectors grouped by label.
    n_support: np.ndarray
    intercepts: np.ndarray

    def predict(self, features: np.ndarray) -> np.ndarray:
        similarity = self.kernel(features)
        edges = np.concatenate([[0], self.n_support.cumsum()])
        # pulls[a][:, row]: what label a's support vectors add to its contest with another label.
        pulls = [similarity[:, i:j] @ self.coefficients[:, i:j].T for i, j in pairwise(edges)]
        votes = np.zeros((len(features), len(self.labels)))
        for (a, b), intercept in zip(combinations(range(len(self.labels)), 2), self.intercepts):
            first_wins = pulls[a][:, b - 1] + pulls[b][:, a] + intercept > 0
            votes[:, a] += first_wins
            votes[:, b] += ~first_wins
        return self.labels[votes.argmax(axis=1)]


def fit_classifier(features: np.ndarray, labels: np.ndarray) -> tuple[Classifier, np.ndarray]:
    """The SVC whose cost is most often exactly right on inner folds, and those predictions."""
    from sklearn.svm import SVC

    values, classes = np.unique(labels, return_inverse=True)
    kernel = RadialKernel.fit(features, sharpness=1.0)
    gram = kernel(features)
    machines = [SVC(kernel="precomputed", C=cost) for cost in SVC_COSTS]
    predictions = [_held_out(svc, gram, classes).astype(int) for svc in machines]
    best = int(np.argmax([(predicted == classes).mean() for predicted in predictions]))
    svc = machines[best].fit(gram, classes)
    sign = -1 if len(values) == 2 else 1  # scikit-learn flips the binary case.
    classifier = Classifier(
        kernel.keeping(svc.support_),
        values,
        sign * svc.dual_coef_,
        svc.n_support_,
        sign * svc.intercept_,
    )
    return classifier, values[predictions[best]]


def fit_stretched_svr(
    gram: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    """A coefficient per row, the intercept, and each row's held-out prediction.

    Regression shrinks towards the mean and would never give the ends of the scale, so predictions
    are stretched until held-out ones have the mean and spread of the targets.
    """
    from sklearn.svm import SVR

    scaled = (targets - targets.mean()) / (targets.std() + 1e-12)
    svr = SVR(kernel="precomputed", C=SVR_COST, epsilon=SVR_EPSILON)
    held_out = _held_out(svr, gram, scaled)
    # The floor keeps a model that found next to nothing from blowing up its noise.
    stretch = targets.std() / max(held_out.std(), 0.4)
    offset = targets.mean() - stretch * held_out.mean()
    svr.fit(gram, scaled)
    coefficients = np.zeros(len(targets))
    coefficients[svr.support_] = stretch * svr.dual_coef_[0]
    return coefficients, float(offset + stretch * svr.intercept_[0]), offset + stretch * held_out


def _held_out(machine: Any, gram: np.ndarray, targets: np.ndarray) -> np.ndarray:
    predictions = np.empty(len(targets))
    for test in _inner_folds(len(targets)):
        if np.ptp(targets[~test]) == 0:
            predictions[test] = targets[~test][0]
        else:
            machine.fit(gram[np.ix_(~test, ~test)], targets[~test])
            predictions[test] = machine.predict(gram[np.ix_(test, ~test)])
    return predictions


def _inner_folds(n: int) -> Iterator[np.ndarray]:
    folds = np.random.default_rng(0).permutation(n) % N_INNER_FOLDS
    return (folds == fold for fold in range(N_INNER_FOLDS))
