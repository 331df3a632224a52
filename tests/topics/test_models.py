from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from spacy_csd.topics.corpus import Counts, TermText, unit_starts
from spacy_csd.topics.em import expected_counts, infer
from spacy_csd.topics.fitting import FITTERS
from spacy_csd.topics.settings import TopicSettings

PLAIN_ARTM = TopicSettings(5, "artm", sparsing=0, decorrelation=0, selection=0)


@pytest.fixture(scope="module")
def planted():
    """Five overlapping topics, mixed in every text."""
    rng = np.random.default_rng(0)
    phi, theta = rng.dirichlet([0.05] * 300, 5).T, rng.dirichlet([0.2] * 5, 500)
    counts = np.array([rng.multinomial(100, phi @ mixture) for mixture in theta], dtype=float)
    used = counts.any(axis=0)
    return csr_array(counts[:, used]), phi[used], theta


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("method", FITTERS)
def test_planted_topics_and_mixtures_are_recovered(planted, method, seed):
    counts, phi, theta = planted
    found, prior = FITTERS[method](counts, TopicSettings(5, method, seed=seed))
    errors = abs(phi[:, :, None] - found[:, None]).sum(axis=0) / 2
    true, matched = linear_sum_assignment(errors)
    assert len(true) == 5 and errors[true, matched].max() < 0.1
    mixtures = [infer(row.indices, row.data, found, prior) for row in counts[:50]]
    assert abs(np.array(mixtures)[:, matched] - theta[:50]).sum(axis=1).mean() / 2 < 0.1


@pytest.mark.parametrize("method", FITTERS)
def test_a_seed_repeats_and_another_differs(planted, method):
    first, again, other = (
        FITTERS[method](planted[0], TopicSettings(5, method, iterations=2, seed=seed))[0]
        for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_each_regularizer_does_its_job(planted):
    def fit(**changes):
        return FITTERS["artm"](planted[0], replace(PLAIN_ARTM, **changes))[0]

    def correlation(phi):
        return np.triu(phi.T @ phi, 1).sum()

    plain = fit()
    assert (fit(sparsing=0.3) < 1e-9).mean() > (plain < 1e-9).mean() + 0.05
    assert correlation(fit(decorrelation=0.1)) < 0.7 * correlation(plain)
    assert fit(n_topics=12).shape[1] == 12
    assert 5 <= fit(n_topics=12, selection=0.5).shape[1] <= 7


def test_the_e_step_against_dense_arithmetic(planted):
    counts, phi, theta = planted[0][:20], planted[1], planted[2][:20]
    shares = theta[:, None] * phi
    each = counts.toarray()[..., None] * shares / shares.sum(axis=2, keepdims=True)
    by_word, by_text = expected_counts(counts, phi, theta)
    np.testing.assert_allclose(by_word, each.sum(axis=0), atol=1e-9)
    np.testing.assert_allclose(by_text, each.sum(axis=1), atol=1e-9)


def test_units():
    text = TermText([["a"], ["a", "b"], [], ["c"], ["a"]], np.array([600, 400, 1, 2000, 5]), [0, 2])
    starts = [unit_starts(text, units) for units in ("segments", "paragraphs", "texts")]
    assert starts == [[0, 2, 3, 4], [0, 2], [0]]
    counts = Counts.of([text, text], "segments")
    assert (counts.owners.tolist(), counts.n_words) == ([0, 0, 0, 1, 1, 1], 6012)
    common = counts.without_rare_terms()
    assert (common.terms, common.matrix.toarray().ravel().tolist()) == (["a"], [2, 1, 2, 1])
