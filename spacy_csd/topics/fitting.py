"""From a corpus's counts to a model, with each topic's quality, top words and top texts."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..util import progress
from .artm import fit_artm
from .corpus import MIN_UNITS_PER_TERM, Counts
from .em import expected_counts, infer
from .lda import fit_gibbs, fit_online
from .model import TopicModel, top_terms
from .quality import QUALITIES, Reference, embedding_distance
from .settings import TopicSettings

FITTERS = {"lda": fit_gibbs, "online": fit_online, "artm": fit_artm}

TOP_TEXTS = 5
LISTING_COLUMNS = {
    "topic": int,
    "share": float,
    "words": str,
    **dict.fromkeys(QUALITIES, float),
    "texts": list,
}


class TopicFitter:
    """Fits any number of models to one corpus. Without a reference, the corpus is its own."""

    def __init__(
        self,
        counts: Counts,
        reference: Counts | None,
        lang: str,
        stop_words: Collection[str],
        embed: Callable[[Sequence[str]], np.ndarray],
    ) -> None:
        self.counts = counts.without_rare_terms()
        self.reference = Reference(reference or counts)
        self.lang, self.stop_words, self.embed = lang, sorted(stop_words), embed
        if self.counts.terms and self.reference.columns.keys().isdisjoint(self.counts.terms):
            raise ValueError("The reference corpus has none of the corpus's words.")

    def sweep(self, candidates: Sequence[TopicSettings]) -> tuple[TopicModel, list[dict[str, Any]]]:
        """The model with the highest mean NPMI, and the settings and mean qualities of all."""
        for settings in candidates:
            self._check(settings)
        best, rows = None, []
        for settings in progress(candidates, "Fitting", "model"):
            model = self.fit(settings)
            rows.append({**vars(settings), "kept": len(model.prior), **model.mean_qualities})
            if best is None or model.mean_qualities["npmi"] > best.mean_qualities["npmi"]:
                best = model
        assert best is not None
        return best, rows

    def _check(self, settings: TopicSettings) -> None:
        n_units, n_terms = self.counts.matrix.shape
        if min(n_units, n_terms) < settings.n_topics:
            raise ValueError(
                f"The corpus is too small for {settings.n_topics} topics: it has {n_terms} words "
                f"that occur in {MIN_UNITS_PER_TERM} or more {settings.units}, and {n_units} "
                f"{settings.units} with such a word. Use more texts, smaller units or fewer topics."
            )

    def fit(self, settings: TopicSettings) -> TopicModel:
        self._check(settings)
        matrix, terms = self.counts.matrix, self.counts.terms
        phi, prior = FITTERS[settings.method](matrix, settings)
        even = np.ones((matrix.shape[0], phi.shape[1]))
        order = np.argsort(-expected_counts(matrix, phi, even)[1].sum(axis=0), kind="stable")
        phi = phi[:, order].astype(np.float32)
        tops = top_terms(phi, terms)
        vectors = self.embed([term for top in tops for term in top])
        by_topic = np.split(vectors, np.cumsum([len(top) for top in tops])[:-1])
        qualities = [
            list(map(self.reference.weight, tops)),
            list(map(self.reference.npmi, tops)),
            list(map(embedding_distance, by_topic)),
        ]
        return TopicModel(
            self.lang, self.stop_words, settings, terms, phi, prior[order], np.array(qualities)
        )


def list_topics(model: TopicModel, counts: Counts, ids: Sequence[str]) -> list[dict[str, Any]]:
    """`counts` are those that the model was fitted on, and `ids` name their texts."""
    texts, owners = np.unique(counts.owners, return_inverse=True)
    units = np.arange(len(owners))
    by_text = csr_array((np.ones(len(owners)), (owners, units))) @ counts.matrix
    rows = zip(
        *(np.split(values, by_text.indptr[1:-1]) for values in (by_text.indices, by_text.data))
    )
    shares = np.array([infer(terms, uses, model.phi, model.prior) for terms, uses in rows])
    overall = np.average(shares, axis=0, weights=by_text.sum(axis=1))
    return [
        {
            "topic": index + 1,
            "share": float(overall[index]),
            "words": " ".join(terms),
            **dict(zip(QUALITIES, model.qualities[:, index].tolist())),
            "texts": [
                {"id": ids[texts[row]], "share": float(shares[row, index])}
                for row in np.argsort(-shares[:, index], kind="stable")[:TOP_TEXTS]
            ],
        }
        for index, terms in enumerate(model.top_terms)
    ]
