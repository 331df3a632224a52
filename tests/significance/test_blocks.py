import math
import warnings
from itertools import combinations

import numpy as np
import pytest
from helpers import unit_vectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import chisquare
from sklearn.exceptions import ConvergenceWarning

from spacy_csd.significance.blocks import block_size, choose_blocks, cluster_sentences


@given(st.integers(1, 100), st.integers(1, 10_000))
def test_block_size_is_exact(percent, n):
    assert block_size(percent / 100, n) == max(1, percent * n // 100)


def test_block_size_where_floats_fall_short():
    assert block_size(0.7, 90) == 63
    assert block_size(0.7 - 0.4, 10) == 3


@pytest.mark.parametrize(("n", "size"), [(1, 1), (5, 1), (5, 5), (9, 4), (12, 11)])
def test_few_blocks_are_all_listed(n, size):
    for n_blocks in (None, math.comb(n, size)):
        found = [tuple(np.flatnonzero(block)) for block in choose_blocks(n, size, n_blocks, 0)]
        assert found == list(combinations(range(n), size))


def test_sampled_blocks_are_uniform():
    blocks = np.vstack([choose_blocks(8, 3, 50, seed) for seed in range(200)])
    _, counts = np.unique(blocks, axis=0, return_counts=True)
    assert len(counts) == math.comb(8, 3)
    assert chisquare(counts).pvalue > 0.001


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(3, 12))
def test_half_of_the_papers_blocks_follow_the_clusters(counts, size):
    counts = np.array([*counts, 15])
    clusters = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    blocks = choose_blocks(len(clusters), size, 100, 0, clusters)
    assert blocks.sum(axis=1).tolist() == [size] * 100
    taken = blocks[50:] @ np.eye(len(counts))[clusters]
    assert np.abs(taken - size * counts / counts.sum()).max() < 1


def test_clusters_are_found():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], 6)
    points = np.eye(16)[truth] + 0.05 * unit_vectors(rng, 18)
    assert cluster_sentences(cdist(points, points), 0).tolist() == truth.tolist()


def test_clustering_that_never_converges_gives_one_cluster(monkeypatch):
    def diverge(*args, **kwargs):
        warnings.warn("did not converge", ConvergenceWarning, stacklevel=1)
        return [], np.full(5, -1)

    monkeypatch.setattr("sklearn.cluster.affinity_propagation", diverge)
    assert cluster_sentences(1 - np.eye(5), 0).tolist() == [0] * 5


def test_too_many_blocks_are_refused_with_a_number_that_works():
    with pytest.raises(ValueError, match="Set n_blocks to 3,750,000 or fewer"):
        choose_blocks(40, 20, None, 0)
