"""Sampled against exact CSD-1: the paper's Table 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_csd.features.profiles import CSD1_AXIS
from spacy_csd.significance.curves import compute_curves, read_curve
from spacy_csd.significance.settings import CurveSettings

from .corpus import SIZE, Result, cloud_of

SENTENCES = range(20, 25)
MAX_TEXTS = 60
SAMPLERS = {
    "uniform, 10,000": ("uniform", 10_000),
    "uniform, 1,000": ("uniform", 1000),
    "paper, 10,000": ("paper", 10_000),
    "paper, 1,000": ("paper", 1000),
}


def compare_samplers(docs: Sequence[Doc], axes: Sequence[Any]) -> Result:
    """On up to the first 24 sentences of texts that have 20, where all blocks can be scored."""
    long_enough = [doc for doc in docs if len(doc._.csd2) >= SENTENCES[0]][:MAX_TEXTS]
    if not long_enough:
        raise ValueError(f"Comparing samplers needs texts of {SENTENCES[0]} or more sentences.")
    texts = [cloud_of(doc, slice(SENTENCES[-1])) for doc in long_enough]

    def curves(sampler: str, n_blocks: int | None) -> np.ndarray:
        settings = CurveSettings((SIZE,), n_blocks, sampler)
        computed = (compute_curves([text], settings)[0].csd1[SIZE] for text in texts)
        return np.array([read_curve(curve, CSD1_AXIS) for curve in computed])

    exact = curves("uniform", None)
    ranges = np.ptp(exact, axis=1, keepdims=True) + 1e-12
    left, right = axes
    left.plot(CSD1_AXIS, exact.mean(axis=0), "k", linewidth=3, label="exact")
    rows = {}
    for name, options in SAMPLERS.items():
        sampled = curves(*options)
        error = (sampled - exact) / ranges
        rows[name] = {"texts": len(texts), "error": np.abs(error).mean(), "bias": error.mean()}
        left.plot(CSD1_AXIS, sampled.mean(axis=0), linewidth=1, label=name)
        right.plot(CSD1_AXIS[1:-1], 100 * error.mean(axis=0)[1:-1])
    left.set(title=f"Mean CSD-1, size {SIZE}", xlabel="blocks, best to worst", ylabel="MoverScore")
    right.set(title="Sampled less exact", xlabel="blocks, best to worst", ylabel="% of the range")
    left.legend()
    columns = {
        "texts": ("texts", "d"),
        "error": ("mean error, of the range", ".2%"),
        "bias": ("mean signed error", "+z.2%"),
    }
    return Result(rows, columns)
