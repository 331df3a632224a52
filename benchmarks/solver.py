"""Blocks per second, against POT and on a GPU."""

import numpy as np
import ot
import torch
from ot.lp.emd_wrap import emd_c

from spacy_csd.components.threads import limit_threads
from spacy_csd.significance.blocks import block_size, choose_blocks
from spacy_csd.significance.settings import DEFAULT_SIZES
from spacy_csd.significance.transport import Cloud, Problem, solve_on_cpu

from .common import essays, genre, pipeline, seconds


def problems_of(texts, n, n_texts, n_blocks):
    """The default sizes, on the first n sentences of texts that have as many."""
    docs = pipeline(sizes=[1], organization_model=None).pipe(texts)
    long_enough = [doc._ for doc in docs if len(doc._.csd2) >= n][:n_texts]
    clouds = [
        Cloud(results.csd_embeddings[:n], results.csd_sent_words[:n]) for results in long_enough
    ]
    return [
        Problem(cloud, choose_blocks(n, block_size(size, n), n_blocks, 0))
        for cloud in clouds
        for size in DEFAULT_SIZES
    ]


def against_pot(problems):
    # POT's inputs are cut out beforehand, which favours it: our time includes that step.
    whole, reduced = [], []
    for cloud, blocks in problems:
        for block in blocks:
            source, rest = cloud.mass[block] / cloud.mass[block].sum(), cloud.mass[~block]
            whole.append((source, cloud.mass / cloud.mass.sum(), cloud.distances[block]))
            reduced.append((source, rest / rest.sum(), cloud.distances[np.ix_(block, ~block)]))
    with limit_threads(1):
        error = np.abs(np.concatenate(solve_on_cpu(problems)) - [ot.emd2(*p) for p in whole]).max()
        ours, emd2, core = seconds(
            lambda: solve_on_cpu(problems),
            lambda: [ot.emd2(*problem) for problem in whole],
            lambda: [emd_c(*problem, 100_000, 1) for problem in reduced],
            rounds=3,
        )
    return (
        f"{emd2 / ours:.0f}× `ot.emd2`, {core / ours:.1f}× `emd_c` "
        f"({ours / len(whole) * 1e6:.1f} µs a block, largest difference {error:.0e})"
    )


def solver():
    for n, texts, n_blocks in ((35, essays(30), 300), (210, genre("scholarly", 15), 40)):
        problems = problems_of(texts, n, 5, n_blocks)
        yield f"blocks per second, one core, {n} sentences", against_pot(problems)


def gpu():
    title = "blocks per second on a GPU, 35 sentences"
    if not torch.cuda.is_available():
        yield title, "not measured: no GPU"
        return
    from spacy_csd.significance.gpu import solve_on_gpu

    problems = problems_of(essays(120), 35, 40, 1000)
    with limit_threads(1):
        results = [np.concatenate(solve(problems)) for solve in (solve_on_gpu, solve_on_cpu)]
        device, core = seconds(lambda: solve_on_gpu(problems), lambda: solve_on_cpu(problems))
    error = np.abs(results[0] - results[1]).max()
    yield title, f"{core / device:.0f}× one core (largest difference {error:.0e})"
