"""The E-step that ARTM's training and every model's inference share."""

import numpy as np
from scipy.sparse import csr_array

from ..util import vectorized_kernel

INFERENCE_STEPS = 50


def expected_counts(
    counts: csr_array, phi: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How often each topic is used by each word, and by each text.

    `counts` is texts x words, `phi` words x topics and `theta` texts x topics. Each occurrence is
    shared out in proportion to phi[word] * theta[text].
    """
    return _expect(counts.indptr, counts.indices, counts.data, phi, theta)


def infer(words: np.ndarray, counts: np.ndarray, phi: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """One text's topic distribution, with the topics held fixed. Nothing in it is random."""
    used_phi, n_topics = phi[words].astype(np.float64), phi.shape[1]
    row = csr_array(counts[None].astype(np.float64))
    theta = np.full((1, n_topics), 1 / n_topics)
    for _ in range(INFERENCE_STEPS):
        theta = normalized(expected_counts(row, used_phi, theta)[1] + prior, axis=1)
    return theta[0]


def normalized(weights: np.ndarray, axis: int) -> np.ndarray:
    """Negative weights become 0, and the rest sum to 1 unless none is left."""
    positive = np.maximum(weights, 0)
    return positive / np.maximum(positive.sum(axis=axis, keepdims=True), 1e-300)


@vectorized_kernel
def _expect(
    starts: np.ndarray, words: np.ndarray, counts: np.ndarray, phi: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    by_word, by_text = np.zeros_like(phi), np.zeros_like(theta)
    for text in range(len(theta)):
        mixture, of_text = theta[text], by_text[text]
        for entry in range(starts[text], starts[text + 1]):
            topics, used = phi[words[entry]], by_word[words[entry]]
            total = 0.0
            for topic in range(len(topics)):
                total += topics[topic] * mixture[topic]
            if total > 1e-200:
                scale = counts[entry] / total
                for topic in range(len(topics)):
                    used[topic] += scale * mixture[topic]
                    of_text[topic] += scale * topics[topic]
    return by_word * phi, by_text * theta
