import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from spacy_csd.evaluation import metrics
from spacy_csd.evaluation.predictions import Predictions, summarize
from spacy_csd.organization.model import Assessment


@given(st.lists(st.tuples(st.integers(2, 12), st.integers(2, 12)), min_size=2))
def test_agreement_matches_scikit_learn(pairs):
    labels, scores = np.array(pairs).T
    assume(np.ptp(pairs) > 0)
    ours = metrics.agreement(labels / 2, scores / 2)
    kappa = cohen_kappa_score(labels, scores, labels=range(13), weights="quadratic")
    assert ours["qwk"] == pytest.approx(kappa, abs=1e-9)
    for average in ("macro", "weighted"):
        assert ours[f"f1_{average}"] == pytest.approx(f1_score(labels, scores, average=average))
    for name, half_points in (("exact", 0), ("within_half", 1), ("within_one", 2)):
        assert ours[name] == pytest.approx(np.mean(abs(labels - scores) <= half_points))
    counts = metrics.confusion(labels / 2, scores / 2)[1]
    np.testing.assert_array_equal(counts, confusion_matrix(labels, scores))


def test_prmse_recovers_the_share_of_true_variance():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=20_000)
    ratings = [value + rng.normal(size=rng.integers(2, 4)) for value in truth]
    assert metrics.prmse(ratings, truth + rng.normal(0, 0.5, 20_000)) == pytest.approx(
        0.75, abs=0.02
    )


def test_partial_correlation_matches_its_formula():
    a, b, c = np.random.default_rng(0).normal(size=(3, 200)).cumsum(axis=0)
    r = np.corrcoef([a, b, c])
    expected = (r[0, 1] - r[0, 2] * r[1, 2]) / np.sqrt((1 - r[0, 2] ** 2) * (1 - r[1, 2] ** 2))
    assert metrics.correlation(a, b, c) == pytest.approx(expected)
    assert metrics.correlation(a, np.ones(200)) is None


def test_the_bootstrap_interval_has_the_width_of_repeated_samples():
    labels, noise = np.random.default_rng(0).normal(size=(2, 500, 300))
    kappas = [metrics.qwk(sample, sample + errors) for sample, errors in zip(labels, noise)]
    low, high = metrics.qwk_interval(labels[0], labels[0] + noise[0])
    assert low < kappas[0] < high
    assert high - low == pytest.approx(3.92 * np.std(kappas), rel=0.25)


def test_an_unscored_essay_counts_with_the_commonest_label():
    assessments = [Assessment([], 2, 2.1, (1.5, 2.5)), Assessment([]), Assessment([], 3, 3, (2, 3))]
    summary = summarize(Predictions.of(assessments, 4), np.array([2.0, 1, 4]), np.ones(3))
    assert summary["confusion"]["counts"][0] == [0, 0, 0, 1]
    assert (summary["exact"], summary["refused"], summary["coverage"]) == (1 / 3, 1, 0.5)
    assert summary["smd"] == pytest.approx((3 - 7 / 3) / np.sqrt((14 / 9 + 2 / 3) / 2))
