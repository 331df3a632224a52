import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from spacy_csd.organization import svm
from spacy_csd.organization.svm import RadialKernel


@pytest.mark.parametrize("n_labels", [2, 3, 7])
def test_the_classifier_votes_as_scikit_learn_does(n_labels, monkeypatch):
    monkeypatch.setattr(svm, "SVC_COSTS", (3.0,))
    rng = np.random.default_rng(n_labels)
    features = rng.uniform(size=(700, 5)) * [1, 10, 100, 1, 1]
    classes = ((features[:, 0] + rng.normal(0, 0.2, 700)).clip(0, 0.999) * n_labels).astype(int)
    classifier, _ = svm.fit_classifier(features[:200], classes[:200] / 2)
    scaled = (features - features[:200].mean(axis=0)) / features[:200].std(axis=0)
    expected = SVC(C=3).fit(scaled[:200], classes[:200]).predict(scaled[200:]) / 2
    np.testing.assert_array_equal(classifier.predict(features[200:]), expected)


def test_the_regression_is_scikit_learns_stretched_to_the_labels():
    rng = np.random.default_rng(0)
    features = rng.uniform(size=(300, 3))
    labels = 10 * features[:, 0] + rng.normal(0, 2, 300)
    gram = RadialKernel.fit(features, 1.0)(features)
    coefficients, intercept, held_out = svm.fit_stretched_svr(gram, labels)
    scaled = (features - features.mean(axis=0)) / features.std(axis=0)
    plain = SVR(C=svm.SVR_COST, epsilon=svm.SVR_EPSILON).fit(scaled, labels / labels.std())
    assert np.corrcoef(gram @ coefficients + intercept, plain.predict(scaled))[0, 1] > 0.99999
    assert (held_out.mean(), held_out.std()) == pytest.approx((labels.mean(), labels.std()))
