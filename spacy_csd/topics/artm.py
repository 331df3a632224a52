"""Additive regularization of topic models (Vorontsov and Potapenko, 2015).

Each M-step is phi ∝ (counts + phi ∂R/∂phi)₊, and likewise for theta. Strengths are shares of the
counts that they act against, so that one value suits corpora of any size.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from .em import expected_counts, normalized
from .lda import Topics, fit_gibbs
from .settings import TopicSettings

# EM from random topics stops in poor optima, so it starts from a short run of the sampler.
WARM_UP_SWEEPS = 50
# Regularizers are off at first, and reach their full strength at this share of the iterations.
RAMP = (0.2, 0.7)


def fit_artm(counts: csr_array, settings: TopicSettings) -> Topics:
    """Topics that the regularizers have emptied are left out."""
    n_topics = settings.n_topics
    phi, _ = fit_gibbs(counts, replace(settings, iterations=WARM_UP_SWEEPS))
    theta = np.full((counts.shape[0], n_topics), 1 / n_topics)
    lengths, frequencies = counts.sum(axis=1)[:, None], counts.sum(axis=0)[:, None]
    for step in range(1, settings.n_iterations + 1):
        ramp = np.interp(step / settings.n_iterations, RAMP, (0, 1))
        sparsing, decorrelation, selection = (
            ramp * settings.strength(name) for name in ("sparsing", "decorrelation", "selection")
        )
        by_term, by_unit = expected_counts(counts, phi, theta)
        sizes = by_unit.sum(axis=0)
        shared = phi * (phi.sum(axis=1, keepdims=True) - phi)
        by_term -= sparsing * frequencies / n_topics
        by_term -= decorrelation * shared * sizes / max(shared.sum(axis=0).mean(), 1e-3)
        by_unit -= sparsing * lengths / n_topics
        by_unit -= selection * lengths * theta * sizes.mean() / np.maximum(sizes, 1e-9)
        phi, theta = normalized(by_term, axis=0), normalized(by_unit, axis=1)
    alive = phi.any(axis=0) & theta.any(axis=0)
    if alive.sum() < 2:
        raise ValueError("The regularizers left fewer than two topics. Make them weaker.")
    return phi[:, alive], np.zeros(alive.sum())
