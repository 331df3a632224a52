import numpy as np
from helpers import unit_vectors

from spacy_csd.text.arrays import closest_on_each_side, cosine_rows
from spacy_csd.text.terms import content_terms


def test_only_content_words_remain_as_lemmas():
    words = ["the", "children", "were", "running", "42", "x", ",", "www.a.org", "a@b.c", "\n"]
    assert content_terms(words, "en", {"the", "be"}) == ["child", "run"]


def test_russian_spellings_of_a_word_meet():
    assert content_terms(["пчёлы", "пчелы", "пчела\u0301", "и"], "ru", {"и"}) == ["пчела"] * 3


def test_a_language_without_a_dictionary_keeps_its_words():
    assert content_terms(["熊猫", "的", "吃"], "zh", {"的"}) == ["熊猫", "吃"]


def test_closest_sentences_against_brute_force():
    vectors = unit_vectors(np.random.default_rng(0), 300)
    found = np.vstack([closest_on_each_side(c, i, 10, -2) for i, c in cosine_rows(vectors)])
    for i, row in enumerate(vectors @ vectors.T):
        expected = [row[: max(0, i - 9)].max(initial=-2), row[i + 10 :].max(initial=-2)]
        np.testing.assert_allclose(found[i], expected)
