"""Each topic's top words and the texts that have most of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .corpus import Counts
from .em import infer
from .model import TopicModel
from .names import QUALITIES

TOP_TEXTS = 5
LISTING_COLUMNS = {
    "topic": int,
    "share": float,
    "words": str,
    **dict.fromkeys(QUALITIES, float),
    "texts": list,
}


def list_topics(model: TopicModel, counts: Counts, ids: Sequence[str]) -> list[dict[str, Any]]:
    """`counts` are those that the model was fitted on, and `ids` name their texts."""
    texts, owners = np.unique(counts.owners, return_inverse=True)
    units = np.arange(len(owners))
    by_text = csr_array((np.ones(len(owners)), (owners, units))) @ counts.matrix
    rows = zip(*(np.split(own, by_text.indptr[1:-1]) for own in (by_text.indices, by_text.data)))
    shares = np.array([infer(terms, own, model.phi, model.prior) for terms, own in rows])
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
