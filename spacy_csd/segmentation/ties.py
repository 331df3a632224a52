"""The cohesive ties of Chan et al. (2000), each as a sentences x sentences array of weights."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array, csr_array, eye_array

from ..text.arrays import count_matrix, sparse_incidence, tf_idf
from ..text.terms import IDEOGRAPH
from .wordnet import Thesaurus, word_distances

TIES = ("repetition", "collocation", "thesaurus", "saliency")
STEM_LETTERS = 5
COLLOCATION_WINDOW = 10
MAX_TERMS = 30_000
ROWS_AT_ONCE = 512


class Ties:
    """Between sentences that are given as their content words."""

    def __init__(
        self,
        sentences: Sequence[Sequence[str]],
        thesaurus: Thesaurus | None = None,
        idf: Mapping[str, float] | None = None,
    ) -> None:
        self.sentences, self._thesaurus, self._idf = sentences, thesaurus, idf
        counts, self.terms = count_matrix(sentences)
        if len(self.terms) > MAX_TERMS:
            raise ValueError(
                f"This text has {len(self.terms):,} different words, and the cohesion method "
                f"takes {MAX_TERMS:,}. Split it, or use the default method."
            )
        self.counts = counts.astype(np.float32)

    def repetition(self) -> np.ndarray:
        """Equation 1, summed over all pairs of words: the share of the longer that both have."""
        pairs = np.array(list(self._overlaps())).reshape(-1, 3).T
        one_way = self._between_terms(pairs[2], pairs[0].astype(int), pairs[1].astype(int))
        return self._summed(one_way + one_way.T + eye_array(len(self.terms)))

    def collocation(self) -> np.ndarray:
        """Equation 2, summed likewise: cf / (f + f' - cf), counted over a sliding window."""
        stream = [term for sentence in self.sentences for term in sentence]
        starts = range(max(1, len(stream) - COLLOCATION_WINDOW + 1))
        # Terms are numbered as they first appear, so the columns are those of `counts`.
        windows = sparse_incidence(stream[i : i + COLLOCATION_WINDOW] for i in starts)
        both, each = (windows.T @ windows).tocoo(), windows.sum(axis=0)
        shares = both.data / (each[both.row] + each[both.col] - both.data)
        return self._summed(self._between_terms(shares * (both.row != both.col), *both.coords))

    def thesaurus(self) -> np.ndarray:
        """Equations 3 and 4: closeness to the nearest word, less the mean root of all distances."""
        assert self._thesaurus is not None
        distances = word_distances(self.terms, self._thesaurus)
        n, sizes = len(self.sentences), self.counts.sum(axis=1)
        shares = csr_array(self.counts / np.maximum(sizes, 1)[:, None])
        farthest = np.sqrt(np.float32(distances.max(initial=1)))
        own_terms = np.split(shares.indices, shares.indptr[1:-1])
        weights, present = np.zeros((n, n), dtype=np.float32), np.flatnonzero(sizes)
        for index in present:
            rows = distances[own_terms[index]].astype(np.float32)
            mass = shares.data[shares.indptr[index] : shares.indptr[index + 1]]
            nearest, spread = shares @ rows.min(axis=0), shares @ (mass @ np.sqrt(rows))
            weights[index] = 1 / (1 + nearest) - spread / farthest
        weights = (weights + weights.T) / 2
        # The difference can be negative. A sentence without content words has the weakest tie.
        weakest = weights[np.ix_(present, present)].min(initial=np.inf) if len(present) else 0
        return (weights - weakest) * np.outer(sizes > 0, sizes > 0)

    def saliency(self) -> np.ndarray:
        """Equations 5 and 6: the cosine of tf-idf vectors. By default a sentence is a document."""
        if self._idf is None:
            idf = np.log(len(self.sentences) / self.counts.sign().sum(axis=0))
        else:
            rarest = max(self._idf.values())
            idf = np.array([self._idf.get(term, rarest) for term in self.terms])
        unit = tf_idf(self.counts, idf.astype(np.float32))
        return (unit @ unit.T).toarray()

    def _overlaps(self) -> Iterator[tuple[int, int, float]]:
        """Chinese words are related by any shared character, others by a shared stem."""
        families = defaultdict(list)
        for index, term in enumerate(self.terms):
            for root in set(IDEOGRAPH.findall(term)) or [term[:STEM_LETTERS]]:
                families[root].append(index)
        for pair in sorted(
            {pair for family in families.values() for pair in combinations(family, 2)}
        ):
            a, b = (self.terms[index] for index in pair)
            shared = SequenceMatcher(None, a, b).find_longest_match().size
            yield *pair, shared / max(len(a), len(b))

    def _between_terms(self, values: np.ndarray, *places: np.ndarray) -> csr_array:
        return coo_array((values, places), shape=(len(self.terms),) * 2).tocsr()

    def _summed(self, between_terms: csr_array) -> np.ndarray:
        reach = self.counts @ between_terms.astype(np.float32)
        starts = range(0, len(self.sentences), ROWS_AT_ONCE)
        return np.vstack([(reach[i : i + ROWS_AT_ONCE] @ self.counts.T).toarray() for i in starts])
