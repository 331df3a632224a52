"""LDA from libraries: collapsed Gibbs sampling as in Mallet, and Hoffman's online updates."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..util import SetupError
from .em import normalized
from .settings import TopicSettings

# Terms x topics, with columns that sum to 1, and what is added to a text's count of each topic.
Topics = tuple[np.ndarray, np.ndarray]

# A run that has merged two topics seldom parts them, so the best of a few short ones goes on.
STARTS = 3
TRIAL_SWEEPS, TRIAL_PASSES = 20, 2


def fit_gibbs(counts: csr_array, settings: TopicSettings) -> Topics:
    try:
        import tomotopy
    except ImportError as error:
        raise SetupError(
            "The methods lda and artm need tomotopy, which has no build for Windows on Arm. "
            "Install it if you can, or use the method online."
        ) from error

    names = np.arange(counts.shape[1]).astype(str).astype(object)
    sweeps = min(TRIAL_SWEEPS, settings.n_iterations)

    def trial(seed: int) -> Any:
        model = tomotopy.LDAModel(k=settings.n_topics, seed=seed)
        for start, end in pairwise(counts.indptr):
            words = counts.indices[start:end].repeat(counts.data[start:end].astype(int))
            model.add_doc(names[words].tolist())
        model.train(sweeps, workers=1)  # More workers would not be repeatable.
        return model

    seeds = _seeds(settings)[: STARTS if settings.n_iterations > sweeps else 1]
    model = max(map(trial, seeds), key=lambda run: run.ll_per_word)
    if settings.n_iterations > sweeps:
        model.train(settings.n_iterations - sweeps, workers=1)
    phi = np.zeros((counts.shape[1], settings.n_topics))
    rows = [int(name) for name in model.used_vocabs]
    phi[rows] = np.column_stack([model.get_topic_word_dist(k) for k in range(settings.n_topics)])
    return normalized(phi, axis=0), np.array(model.alpha, dtype=np.float64)


def fit_online(counts: csr_array, settings: TopicSettings) -> Topics:
    from sklearn.decomposition import LatentDirichletAllocation

    # It takes the rows in order, and a corpus is often sorted by subject.
    shuffled = counts[np.random.default_rng(settings.seed).permutation(counts.shape[0])]
    passes = min(TRIAL_PASSES, settings.n_iterations)
    options = {"learning_method": "online", "learning_decay": 0.5, "total_samples": counts.shape[0]}
    trials = (
        LatentDirichletAllocation(settings.n_topics, max_iter=passes, random_state=seed, **options)
        for seed in _seeds(settings)
    )
    model = min((run.fit(shuffled) for run in trials), key=lambda run: run.bound_)
    for _ in range(settings.n_iterations - passes):
        model.partial_fit(shuffled)
    prior = np.full(settings.n_topics, model.doc_topic_prior_)
    return normalized(model.components_.T, axis=0), prior


def _seeds(settings: TopicSettings) -> list[int]:
    return np.random.default_rng(settings.seed).integers(2**31, size=STARTS).tolist()
