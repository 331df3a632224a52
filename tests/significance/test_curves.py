from itertools import combinations

import numpy as np
import pytest
from helpers import pot_distance, unit_vectors
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_csd.significance import estimate
from spacy_csd.significance.curves import TextCurves, compute_curves
from spacy_csd.significance.settings import CurveSettings


def text(n, seed=0):
    rng = np.random.default_rng(seed)
    return unit_vectors(rng, n), rng.integers(1, 30, n)


def curves_of(cloud, **options):
    return compute_curves([cloud], CurveSettings(**options))[0]


def relative_error(curve, exact):
    x = np.linspace(0, 1, 1000)
    return np.abs(np.quantile(curve, x) - np.quantile(exact, x)).mean() / np.ptp(exact)


@settings(max_examples=15)
@given(st.integers(1, 8), st.integers(0, 1000))
def test_curves_match_brute_force(n, seed):
    vectors, mass = text(n, seed)
    curves = curves_of((vectors, mass))

    def scores(size):
        blocks = combinations(range(n), size)
        return [1 / (1 + pot_distance(vectors, mass, list(block))) for block in blocks]

    for tenths in range(1, 10):
        expected = sorted(scores(max(1, tenths * n // 10)), reverse=True)
        np.testing.assert_allclose(curves.csd1[tenths / 10], expected, rtol=0, atol=1e-9)
    singles = np.array(scores(1))
    np.testing.assert_allclose(curves.significance, singles, rtol=0, atol=1e-9)
    key = np.argsort(-singles.round(9), kind="stable")[: max(1, 3 * n // 10)]
    np.testing.assert_allclose(curves.csd2, singles * np.isin(np.arange(n), key), atol=1e-9)


def test_csd2_ties_go_to_the_earlier_sentence():
    assert np.flatnonzero(curves_of((np.eye(10), np.ones(10))).csd2).tolist() == [0, 1, 2]


def test_features_read_the_curve_at_j_over_n():
    features = TextCurves({0.3: np.array([1.0, 0.8, 0.6, 0.2])}, {}, np.empty(0)).features
    assert len(features) == 10
    assert features["csd1_0.3_at_0.05"] == 1.0
    assert features["csd1_0.3_at_0.35"] == pytest.approx(0.92)
    assert features["csd1_0.3_at_0.95"] == pytest.approx(0.28)


@pytest.mark.parametrize(("sampler", "tolerance"), [("uniform", 0.02), ("paper", 0.1)])
def test_sampled_curves_are_near_the_exact_one(sampler, tolerance):
    exact = curves_of(text(20), sizes=[0.3], n_blocks=None).csd1[0.3]
    sampled = curves_of(text(20), sizes=[0.3], sampler=sampler).csd1[0.3]
    assert (len(exact), len(sampled)) == (38760, 1000)
    assert relative_error(sampled, exact) < tolerance


def test_a_curve_depends_on_its_seed_but_not_on_other_texts_or_sizes():
    alone = curves_of(text(30), sizes=[0.5]).csd1[0.5]
    together = compute_curves([text(25, 1), text(30)], CurveSettings())[1].csd1[0.5]
    np.testing.assert_array_equal(alone, together)
    assert not np.array_equal(alone, curves_of(text(30), sizes=[0.5], seed=1).csd1[0.5])


def test_five_hundred_sentences_are_solved_exactly():
    assert curves_of(text(500), sizes=[0.5], n_blocks=1001).exact


@pytest.mark.parametrize("n_distinct", [700, 100])
def test_long_texts_are_estimated_closely_and_say_so(n_distinct, monkeypatch):
    vectors, mass = text(700)
    cloud = vectors[np.arange(700) % n_distinct], mass
    estimated = curves_of(cloud, sizes=[0.2, 0.5])
    monkeypatch.setattr(estimate, "MAX_EXACT_EDGES", np.inf)
    exact = curves_of(cloud, sizes=[0.2, 0.5])
    assert exact.exact and not estimated.exact
    for size, curve in exact.csd1.items():
        assert relative_error(estimated.csd1[size], curve) < 0.03


def test_a_long_text_of_identical_sentences_is_flat():
    curve = curves_of((np.ones((600, 4)) / 2, np.ones(600)), sizes=[0.5]).csd1[0.5]
    assert curve.tolist() == [1.0] * 1000
