from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_csd.segmentation.boundaries import CUT_ABOVE, EXACTNESS, choose_boundaries, with_sum
from spacy_csd.segmentation.runs import Runs


def divisions(n):
    return [division for count in range(n) for division in combinations(range(1, n), count)]


@pytest.mark.parametrize("as_array", [np.asarray, csr_array])
def test_products_of_runs_across_the_chunks(as_array):
    vectors = np.random.default_rng(0).normal(size=(600, 5))
    runs = Runs(as_array(vectors), 40)
    start, gaps, end = runs.windows(20)
    expected = [vectors[a:b].sum(0) @ vectors[b:c].sum(0) for a, b, c in zip(start, gaps, end)]
    np.testing.assert_allclose(runs.dot(start, gaps, end), expected, atol=1e-9)


@given(st.integers(2, 8), st.integers(0, 999), st.floats(0, 4), st.floats(0.1, 3))
def test_boundary_probabilities_against_every_division(n, seed, penalty, sharpness):
    vectors = np.random.default_rng(seed).normal(size=(n, 2))
    costs = [
        sum(((run - run.mean(0)) ** 2).sum() + penalty for run in np.split(vectors, division))
        for division in divisions(n)
    ]
    weights = np.exp(-sharpness * (np.array(costs) - min(costs)))
    has_gap = np.array([[gap in division for gap in range(1, n)] for division in divisions(n)])
    found = Runs(vectors, n).boundary_probabilities(penalty, sharpness)
    np.testing.assert_allclose(found, weights @ has_gap / weights.sum(), atol=1e-6)


@given(st.integers(2, 10), st.integers(0, 999), st.none() | st.integers(1, 12))
def test_the_choice_is_the_best_of_all(n, seed, n_segments):
    chances = np.random.default_rng(seed).random(n - 1) ** 4
    count = n_segments and min(n, n_segments)
    chosen = tuple(choose_boundaries(chances, n_segments))
    if count not in (None, 1, n):
        chances = with_sum(chances, count - 1)
        assert chances.sum() == pytest.approx(count - 1)
    width = min(n - 1, max(1, round(n / (count or chances.sum() + 1) / 2)))

    def worth(division):
        cut = [t for t in range(n - width) if any(t < gap <= t + width for gap in division)]
        windows = sum(1 - np.prod(1 - 0.999 * chances[t : t + width]) - CUT_ABOVE for t in cut)
        return windows + EXACTNESS * width * sum(chances[gap - 1] - 0.5 for gap in division)

    allowed = [division for division in divisions(n) if count in (None, len(division) + 1)]
    assert chosen in allowed
    assert worth(chosen) == pytest.approx(max(map(worth, allowed)))


def test_a_shift_that_is_spread_over_gaps_gets_one_boundary_at_the_likeliest():
    chances = np.zeros(39)
    chances[18:21] = 0.3, 0.4, 0.3
    assert choose_boundaries(chances) == [20]


def test_a_given_number_does_not_drive_an_unlikely_boundary_to_the_ends():
    chances = np.full(39, 0.001)
    chances[19] = 0.02
    assert choose_boundaries(chances, 2) == [20]
