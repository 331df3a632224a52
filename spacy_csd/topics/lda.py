"""LDA from libraries: collapsed Gibbs sampling as in Mallet, and Hoffman's online updates."""

import numpy as np
from scipy.sparse import csr_array

from .em import normalized
from .settings import TopicSettings

# Terms x topics, with columns that sum to 1, and what is added to a text's count of each topic.
Topics = tuple[np.ndarray, np.ndarray]


def fit_gibbs(counts: csr_array, settings: TopicSettings) -> Topics:
    import tomotopy

    model = tomotopy.LDAModel(k=settings.n_topics, seed=settings.seed)
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    for start, end in zip(counts.indptr, counts.indptr[1:]):
        own = counts.indices[start:end].repeat(counts.data[start:end].astype(int))
        model.add_doc(names[own].tolist())
    model.train(settings.n_iterations, workers=1)  # More workers would not be repeatable.
    phi = np.zeros((counts.shape[1], settings.n_topics))
    rows = [int(name) for name in model.used_vocabs]
    phi[rows] = np.column_stack([model.get_topic_word_dist(k) for k in range(settings.n_topics)])
    return normalized(phi, axis=0), np.array(model.alpha, dtype=np.float64)


def fit_online(counts: csr_array, settings: TopicSettings) -> Topics:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        settings.n_topics,
        learning_method="online",
        max_iter=settings.n_iterations,
        random_state=settings.seed,
    )
    # It takes the rows in order, and a corpus is often sorted by subject.
    model.fit(counts[np.random.default_rng(settings.seed).permutation(counts.shape[0])])
    return normalized(model.components_.T, axis=0), np.full(
        len(model.components_), model.doc_topic_prior_
    )
