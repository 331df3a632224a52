import numpy as np
import torch
from torch.nn.functional import mse_loss

from scripts.sisters.networks import Lesson, fit_network
from spacy_csd.network import Rows, forward


def lessons(count, seed):
    """The target is a feature of the row before, plus a part of the row's own vector."""
    rng = np.random.default_rng(seed)
    for n in rng.integers(20, 120, count):
        rows = Rows(rng.normal(size=(n, 3)), rng.normal(size=(n, 4)))
        yield Lesson(rows, np.append(0, rows.features[:-1, 0]) + rows.vectors[:, 1], 1.0)


def test_it_learns_from_neighbours_and_vectors_and_repeats():
    training = list(lessons(250, 0))
    network, again = (fit_network(training, mse_loss, 1, seed=3) for _ in range(2))
    [(rows, targets, _)] = lessons(1, 1)
    assert np.corrcoef(network(rows), targets)[0, 1] > 0.9
    np.testing.assert_allclose(network(rows), again(rows), atol=1e-5)


def test_padding_does_not_reach_the_rows():
    network = fit_network(list(lessons(5, 0)), mse_loss, 3, seed=0)
    generator = torch.Generator().manual_seed(0)
    features, vectors = (torch.randn(1, 12, width, generator=generator) for width in (3, 4))
    padded = forward(network._weights, features, vectors, torch.arange(12)[None] < 7)
    alone = forward(network._weights, features[:, :7], vectors[:, :7], torch.ones(1, 7))
    torch.testing.assert_close(padded[..., :7], alone)
