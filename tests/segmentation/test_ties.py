import shutil
from itertools import product

import numpy as np
import pytest
import spacy
from helpers import pipeline_of
from sklearn.metrics.pairwise import cosine_similarity
from texts import THREE_SUBJECTS

from spacy_csd.segmentation.cohesion import coordinates
from spacy_csd.segmentation.ties import COLLOCATION_WINDOW, Ties
from spacy_csd.segmentation.wordnet import UNRELATED, WordNetFolder, word_distances

SENTENCES = [
    ["dog", "chase", "cat", "dog"],
    ["economy", "bank", "money"],
    [],
    ["economic", "growth", "bank", "loan", "loan"],
    ["cat", "sleep", "xyzzy"],
]
WORDS = sorted({word for sentence in SENTENCES for word in sentence})


def by_pairs(between_words):
    return [[sum(between_words(*p) for p in product(a, b)) for b in SENTENCES] for a in SENTENCES]


@pytest.fixture(scope="module")
def nltk_wordnet(wordnet, tmp_path_factory):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version=None):  # It would look for a downloaded copy.
            return None

    folder = shutil.copytree(wordnet, tmp_path_factory.mktemp("nltk") / "wordnet")
    (folder / "lexnames").write_text("".join(f"{i:02} file{i} 0\n" for i in range(45)))
    nltk.data.path.append(str(folder))
    with pytest.warns(UserWarning, match="multilingual"):
        return Reader(str(folder), None)


def test_repetition_counts_same_words_and_shared_stems():
    def overlap(a, b):
        return 6 / 8 if {a, b} == {"economy", "economic"} else a == b

    np.testing.assert_allclose(Ties(SENTENCES).repetition(), by_pairs(overlap))


def test_chinese_words_are_tied_by_shared_characters():
    weights = Ties([["恒生指数"], ["指数"], ["恒生银行"], ["熊猫"]]).repetition()
    assert weights[0].tolist() == [1, 0.5, 0.5, 0]


def test_collocation_against_its_definition():
    stream = [word for sentence in SENTENCES for word in sentence]
    starts = range(len(stream) - COLLOCATION_WINDOW + 1)
    windows = {w: {i for i in starts if w in stream[i : i + COLLOCATION_WINDOW]} for w in WORDS}

    def measure(a, b):
        return (a != b) * len(windows[a] & windows[b]) / len(windows[a] | windows[b])

    np.testing.assert_allclose(Ties(SENTENCES).collocation(), by_pairs(measure), rtol=1e-5)


@pytest.mark.parametrize("table", [None, {"dog": 0.5, "bank": 3.0}])
def test_saliency_is_the_cosine_of_tf_idf(table):
    counts = np.array([[sentence.count(word) for word in WORDS] for sentence in SENTENCES])
    idf = [table.get(w, 3) for w in WORDS] if table else np.log(5 / (counts > 0).sum(axis=0))
    found = Ties(SENTENCES, idf=table).saliency()
    np.testing.assert_allclose(found, cosine_similarity(counts * idf), atol=1e-6)


def test_wordnet_distances_agree_with_nltk(wordnet, nltk_wordnet):
    def expected(a, b):
        senses = [[s for s in nltk_wordnet.synsets(w) if s.pos() in "nv"] for w in (a, b)]
        paths = [x.shortest_path_distance(y) for x, y in product(*senses)]
        return 0 if a == b else min([UNRELATED, *(path for path in paths if path is not None)])

    found = word_distances(WORDS, WordNetFolder(wordnet))
    assert found.tolist() == [[expected(a, b) for b in WORDS] for a in WORDS]
    assert len(set(found.flat)) > 6


def test_the_thesaurus_tie_against_its_definition(wordnet):
    thesaurus = WordNetFolder(wordnet)
    steps = word_distances(WORDS, thesaurus).astype(float)
    filled = [[WORDS.index(word) for word in sentence] for sentence in SENTENCES if sentence]

    def one_way(a, b):
        pairs = steps[np.ix_(a, b)]
        return 1 / (1 + pairs.min(axis=0).mean()) - np.sqrt(pairs / UNRELATED).mean()

    expected = np.array([[(one_way(a, b) + one_way(b, a)) / 2 for b in filled] for a in filled])
    found = Ties(SENTENCES, thesaurus).thesaurus()
    assert not found[2].any()
    found = np.delete(np.delete(found, 2, 0), 2, 1)
    np.testing.assert_allclose(found, expected - expected.min(), atol=1e-5)


def test_a_librarys_wordnet_serves_as_the_thesaurus(wordnet, nltk_wordnet):
    spacy.registry.misc.register("nltk_wordnet.v1", func=lambda: nltk_wordnet.synsets)
    maps = [
        pipeline_of(
            ("csd_segments", {"method": "cohesion", "ties": ["thesaurus"], "thesaurus": source})
        )(THREE_SUBJECTS)._.csd_segment_map
        for source in (str(wordnet), "nltk_wordnet.v1")
    ]
    # NLTK also finds the base forms of words, and so a few more senses.
    assert np.corrcoef(maps[0][:, 0], maps[1][:, 0])[0, 1] > 0.95


@pytest.mark.parametrize("n", [30, 500])
def test_the_map_is_the_truncated_svd(n):
    half = np.random.default_rng(0).random((n, 4))
    left, values, _ = np.linalg.svd(half @ half.T)
    found = coordinates(half @ half.T, 2)
    np.testing.assert_allclose(abs(found), abs(left[:, :2] * values[:2]), atol=1e-8)
