import numpy as np
import pytest
from helpers import unit_vectors
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from spacy_csd.significance.curves import compute_curves
from spacy_csd.significance.settings import CurveSettings
from spacy_csd.significance.shape import fit_curve

X = np.arange(1, 1001) / 1000


@pytest.mark.parametrize(
    "truth", [(0.38, 0.55, 0.45, 0.3), (0.6, 0.05, 0.4, 0.35), (0.001, 0.8, 0.4, 0.25)]
)
def test_known_curves_are_recovered(truth):
    a, b, alpha, beta = truth
    fit = fit_curve(a * stats.beta.sf(X, alpha, beta) + b)
    assert [fit[name] for name in ("a", "b", "alpha", "beta")] == pytest.approx(truth, abs=1e-4)
    assert fit["r2"] == pytest.approx(1)
    assert stats.beta.pdf([fit["left"], fit["right"]], alpha, beta) == pytest.approx(1, abs=0.01)


@settings(max_examples=60)
@given(st.lists(st.floats(-0.2, 1), min_size=1, max_size=30))
def test_the_constraints_hold_for_any_curve(scores):
    fit = fit_curve(np.array(sorted(scores, reverse=True)))
    assert np.isfinite(list(fit.values())).all()
    assert fit["a"] >= 0 and fit["b"] >= 0 and fit["a"] + fit["b"] <= 1 + 1e-12
    assert 0 < fit["alpha"] < 1 and 0 < fit["beta"] < 1
    assert 0 <= fit["left"] <= fit["right"] <= 1


def test_flat_and_empty_curves():
    fit = fit_curve(np.full(50, 0.7))
    assert (fit["a"], fit["b"], fit["r2"]) == (0, 0.7, 1)
    assert fit_curve(np.empty(0)) is None


def test_a_long_texts_curve_is_nearly_a_normal_quantile_function_and_so_is_the_beta_curve():
    rng = np.random.default_rng(0)
    text = unit_vectors(rng, 120, 64), rng.integers(5, 30, 120)
    curve = compute_curves([text], CurveSettings(sizes=[0.3]))[0].csd1[0.3]
    quantiles = stats.norm.isf(X - 0.0005)
    assert np.corrcoef(curve, quantiles)[0, 1] ** 2 > 0.99
    ours, normal = fit_curve(curve), fit_curve(0.5 + 0.01 * quantiles)
    assert normal["r2"] > 0.995
    assert (ours["alpha"], ours["beta"]) == pytest.approx(
        (normal["alpha"], normal["beta"]), abs=0.1
    )
