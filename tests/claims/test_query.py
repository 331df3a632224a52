import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_csd.claims.concept import concept_names, own_subject
from spacy_csd.claims.query import Match, Words, best_match, find_names, induce, match_score

SENTENCE = st.lists(st.sampled_from(["that", "zoo", "harm", "help", "cage", "x"]), max_size=9)


def with_mentions(forms):
    return Words(forms, find_names(forms, [["zoo"]]))


@given(SENTENCE)
def test_the_tightest_match_against_brute_force(forms):
    def places(word):
        return [index for index, form in enumerate(forms) if form == word]

    triples = [(a, b, c) for a in places("that") for b in places("zoo") for c in places("harm")]
    slops = [c - a - 1 for a, b, c in triples if a < b < c]
    match = best_match(with_mentions(forms), {"harm"})
    assert (match and match.slop) == min(slops, default=None)


def test_the_score_averages_similarity_and_slop():
    claim, topic = np.array([[1, 0], [0.6, 0.8]]), np.array([[1, 0], [0, 1]])
    assert match_score(Match(0, 5), claim, topic) == pytest.approx((0.9 + 1 / 4) / 2)


@given(st.lists(SENTENCE, max_size=30))
def test_induction_against_the_sources_rule(sentences):
    once = [forms for forms in sentences if forms.count("zoo") == 1]
    split = [
        ("that" in words[: words.index("zoo")], words[words.index("zoo") + 1 :]) for words in once
    ]
    expected = []
    for word in ("harm", "help"):  # The others are a stop word, a noun and a single letter.
        classes = [has_that for has_that, suffix in split if word in suffix]
        if classes and np.mean(classes) > np.mean([has_that for has_that, _ in split]) + 1e-12:
            expected.append(word)
    unrelated = [["that", "harm"]]
    tagged = (
        (with_mentions(words), [form == "cage" for form in words]) for words in once + unrelated
    )
    assert induce(tagged, {"that"}, min_count=1) == expected


@pytest.mark.parametrize(
    ("topic", "names"),
    [
        ("We should ban zoos", {"zoos"}),
        ("Shouldn't violent video games be banned?", {"violent video games", "video games"}),
        ("harm", {"harm"}),
    ],
)
def test_a_motions_concept(topic, names):
    assert set(concept_names(topic)) == names


def test_a_texts_own_subject():
    assert own_subject([["zoo", "say"], ["zoo", "say", "lion"], ["zoo", "say"]]) == "zoo"
    assert own_subject([["zoo", "lion"], ["zoo", "lion"], ["zoo"]]) == "zoo and lion"
    assert own_subject([[]]) == ""
