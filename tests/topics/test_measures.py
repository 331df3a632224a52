from itertools import combinations

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from helpers import unit_vectors
from scipy.spatial.distance import cosine, pdist
from scipy.stats import entropy

from spacy_csd.topics.corpus import Counts, TermText
from spacy_csd.topics.model import TopicModel
from spacy_csd.topics.quality import Reference, embedding_distance
from spacy_csd.topics.settings import TopicSettings

TOPS = (5, 10, 15, 20)


def reference_of(texts):
    return Reference(
        Counts.of((TermText([t], np.array([2 * len(t)]), [0]) for t in texts), "texts")
    )


@pytest.mark.parametrize("seed", range(3))
def test_npmi_agrees_with_gensim(seed):
    """All pairs meet here. Where two never do, gensim smooths and we give the limit, -1."""
    rng, words = np.random.default_rng(seed), [f"w{index}" for index in range(30)]
    texts = [rng.choice(words, 25, p=rng.dirichlet([0.5] * 30)).tolist() for _ in range(200)]
    topic = rng.permutation(words)[:20].tolist()
    settings = {"texts": texts, "dictionary": Dictionary(texts), "window_size": 99, "processes": 1}
    expected = [
        CoherenceModel(topics=[topic], coherence="c_npmi", topn=n, **settings).get_coherence()
        for n in TOPS
    ]
    assert reference_of(texts).npmi(topic) == pytest.approx(np.mean(expected), abs=1e-9)


def test_the_limits_of_npmi():
    reference = reference_of([["a", "b", "all", "each"], ["c", "all", "each"]])
    pairs = [["a", "b"], ["all", "each"], ["a", "c"], ["a", "all"], ["a", "unseen"], ["a"]]
    assert [reference.npmi(pair) for pair in pairs] == pytest.approx([1, 1, -1, 0, 0, 0])


def test_weight_is_a_frequency_per_million_words():
    reference = reference_of([["a", "a", "a", "b"], ["c"]])
    terms = ["a", "b", *"stuvwxyz"]
    assert reference.weight(terms) == pytest.approx(1e5 * np.mean([4 / 5, 4 / 10, 4 / 10, 4 / 10]))


def test_embedding_distance_against_scipy():
    vectors = unit_vectors(np.random.default_rng(0), 20)
    expected = np.mean([pdist(vectors[:count], "cosine").mean() for count in TOPS])
    assert embedding_distance(vectors) == pytest.approx(expected)


def test_a_texts_measures_in_both_forms():
    qualities = np.random.default_rng(0).random((3, 4))
    model = TopicModel("en", [], TopicSettings(4), list("abcd"), np.eye(4), np.zeros(4), qualities)
    shares, found = [0.5, 0.3, 0.2, 0], model.measure([*"aaaaabbbcc", "unknown"])
    expected = {"entropy": entropy(shares), "n_topics": 2}
    for name, scores in zip(("weight", "npmi", "coherence"), qualities):
        expected[f"{name}_threshold"] = scores[:2].mean()
        expected[f"{name}_cosine"] = cosine(shares, scores)
    assert found.pop("distribution") == pytest.approx(shares)
    assert found == pytest.approx(expected)
    for pair in combinations("abcd", 2):
        assert model.measure(pair)["n_topics"] == 2
    assert model.measure("abcd")["npmi_threshold"] is None
    assert set(model.measure(["unknown"]).values()) == {None, 0}
