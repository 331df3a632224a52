"""The part of the full recipe that learns from labels: support vector regression."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from .content import ContentKernel, ContentWeights
from .reading import Penalties, Reading
from .svm import RadialKernel, fit_stretched_svr

SHARPNESS = 0.15
# How far apart a standard deviation of a feature sets two essays; 1 unless listed.
EMPHASIS = dict.fromkeys(("csd1", "csd2", "flow", "opening_closing", "topic_shifts"), 0.5)
# Length says more on one prompt than across prompts, which differ in the time allowed.
ONE_PROMPT_EMPHASIS = {**EMPHASIS, "length": 1.5}


@dataclass(frozen=True)
class Regression:
    """estimate = merit - penalties. Merit is fitted to the labels with the penalties added back."""

    groups: list[str]
    kernel: RadialKernel
    coefficients: np.ndarray
    intercept: float
    content: ContentWeights | None
    penalties: Penalties
    label_spread: float

    def predict(self, readings: Sequence[Reading]) -> np.ndarray:
        merit = self.kernel(_features(readings, self.groups)) @ self.coefficients + self.intercept
        if self.content is not None:
            merit += self.content([each.content for each in readings if each.content])
        return merit - self.label_spread * np.array([self.penalties(each) for each in readings])


def fit_regression(
    readings: Sequence[Reading],
    labels: np.ndarray,
    without: Collection[str] = (),
    penalties: Penalties | None = None,
) -> tuple[Regression, np.ndarray]:
    """The model and its held-out predictions. `without` and `penalties` are for ablations."""
    penalties = penalties or Penalties()
    contents = [each.content for each in readings if each.content]
    groups = [group for group in readings[0].features if group not in without]
    by_group = ONE_PROMPT_EMPHASIS if contents else EMPHASIS
    emphasis = [by_group.get(group, 1.0) for group in groups for _ in readings[0].features[group]]
    features = _features(readings, groups)
    kernel = RadialKernel.fit(features, SHARPNESS, np.array(emphasis))
    gram = kernel(features)
    content = ContentKernel(contents) if contents and "content" not in without else None
    if content is not None:
        gram += content.gram()

    spread = float(labels.std())
    lost = spread * np.array([penalties(each) for each in readings])
    coefficients, intercept, held_out = fit_stretched_svr(gram, labels + lost)
    support = np.flatnonzero(coefficients)
    model = Regression(
        groups,
        kernel.keeping(support),
        coefficients[support],
        intercept,
        None if content is None else content.weights(coefficients),
        penalties,
        spread,
    )
    return model, held_out - lost


def _features(readings: Sequence[Reading], groups: list[str]) -> np.ndarray:
    return np.array([[x for group in groups for x in each.features[group]] for each in readings])
