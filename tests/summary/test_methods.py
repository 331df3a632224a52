from itertools import combinations

import numpy as np
import pytest
from helpers import pot_distance, unit_vectors
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_csd.significance.transport import solve_on_cpu
from spacy_csd.summary import block
from spacy_csd.summary.overlap import overlap_scores, overlap_summary


def cloud(seed, n):
    rng = np.random.default_rng(seed)
    return unit_vectors(rng, n, 4), rng.integers(1, 30, n)


@given(st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6), min_size=1))
def test_overlap_scores_against_the_table_of_pairs(sentences):
    expected = [
        sum(
            len(set(a) & set(b)) / ((len(a) + len(b)) / 2)
            for j, b in enumerate(sentences)
            if i != j
        )
        for i, a in enumerate(sentences)
    ]
    np.testing.assert_allclose(overlap_scores(sentences), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("count", "expected"), [(None, [1, 4]), (1, [1]), (3, [1, 2, 4]), (9, [0, 1, 2, 3, 4])]
)
def test_each_paragraph_is_served_before_any_runner_up(count, expected):
    sentences = ["xy", "ab", "ab", "uv", "aw"]
    assert overlap_summary(sentences, [0, 3], count) == expected


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 8), st.integers(1, 9))
def test_few_blocks_give_the_best_by_pot(seed, n, size):
    vectors, mass = cloud(seed, n)
    best = min(pot_distance(vectors, mass, list(b)) for b in combinations(range(n), min(n, size)))
    found = block.best_block(vectors, mass, size, solve_on_cpu)
    assert len(found) == min(n, size)
    assert pot_distance(vectors, mass, found) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_no_exchange_improves_a_searched_block(seed, monkeypatch):
    monkeypatch.setattr(block, "WORK_FOR_ALL", 0)
    vectors, mass = cloud(seed, 24)
    found = set(block.best_block(vectors, mass, 5, solve_on_cpu))
    neighbours = [found ^ {a, b} for a in found for b in set(range(24)) - found]
    distances = [pot_distance(vectors, mass, sorted(block)) for block in [found, *neighbours]]
    assert distances[0] <= min(distances) + 1e-9


def test_a_hopeless_search_is_refused():
    with pytest.raises(ValueError, match="1,000 of 3,000 sentences"):
        block.best_block(*cloud(0, 3000), 1000, solve_on_cpu)
