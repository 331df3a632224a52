"""Mean and median curves with their fits, and why the beta curve fits: Figures 1 to 6."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import norm
from sklearn.linear_model import RidgeCV
from spacy.tokens import Doc

from spacy_csd.significance.blocks import block_size, choose_blocks
from spacy_csd.significance.curves import read_curve
from spacy_csd.significance.shape import beta_curve, fit_curve, r_squared
from spacy_csd.significance.transport import Cloud, Problem, solve_on_cpu

from .corpus import SIZE, Result, cloud_of

AXIS = np.arange(1, 1001) / 1000
NORMAL_QUANTILES = norm.isf(AXIS - 0.0005)
MIN_SENTENCES = 15  # Fewer have under 1,000 blocks of 30%.
MAX_TEXTS = 40
FIT_COLUMNS = {
    "best": ("best", ".3f"),
    "worst": ("worst", ".3f"),
    **{name: (name, ".3f") for name in ("a", "b")},
    **{name: (name, ".2f") for name in ("alpha", "beta")},
    "r2": ("R²", ".4f"),
    "left": ("L ends", ".2f"),
    "right": ("R starts", ".2f"),
}


def on_axis(docs: Sequence[Doc], size: float = SIZE) -> np.ndarray:
    return np.array([read_curve(doc._.csd1[size], AXIS) for doc in docs])


def describe(curve: np.ndarray) -> dict[str, float]:
    return {"best": curve[0], "worst": curve[-1], **(fit_curve(curve) or {})}


def genre_curves(genres: Mapping[str, Sequence[Doc]], axes: Sequence[Any]) -> Result:
    rows = {}
    for (genre, docs), panel in zip(genres.items(), axes):
        curves = on_axis(docs)
        mean, median = curves.mean(axis=0), np.median(curves, axis=0)
        fit = rows[f"{genre}, mean"] = describe(mean)
        rows[f"{genre}, median"] = describe(median)
        panel.plot(AXIS, mean, linewidth=3, label="mean")
        panel.plot(AXIS, median, label="median")
        fitted = beta_curve(AXIS, fit["a"], fit["b"], fit["alpha"], fit["beta"])
        panel.plot(AXIS, fitted, "k--", linewidth=1, label="beta fit")
        for end in ("left", "right"):
            panel.axvline(fit[end], color="0.8", linewidth=1)
        panel.set(title=genre, xlabel="blocks, best to worst")
    axes[0].set_ylabel("MoverScore")
    axes[0].legend()
    return Result(rows, FIT_COLUMNS)


def curves_by_size(genres: Mapping[str, Sequence[Doc]], axes: Sequence[Any]) -> Result:
    rows: dict[str, dict] = {}
    for (genre, docs), panel in zip(genres.items(), axes):
        means = {size: on_axis(docs, size).mean(axis=0) for size in sorted(docs[0]._.csd1)}
        for size, mean in reversed(means.items()):
            panel.plot(AXIS, mean, label=size)
        curves = np.array([on_axis(docs, size) for size in means])
        rows[genre] = {
            "nested": (np.diff(curves, axis=0) >= -1e-9).all(axis=(0, 2)).mean(),
            "r2": min(describe(mean)["r2"] for mean in means.values()),
        }
        panel.set(title=genre, xlabel="blocks, best to worst")
    axes[0].set_ylabel("mean MoverScore")
    axes[-1].legend(title="size", loc="center left", bbox_to_anchor=(1, 0.5))
    columns = {
        "nested": ("texts whose larger sizes lie wholly above", ".0%"),
        "r2": ("lowest R² over sizes", ".4f"),
    }
    return Result(rows, columns)


def explain_the_fit(genres: Mapping[str, Sequence[Doc]]) -> Result:
    """If a score is nearly a sum over sentences, the curve is nearly a normal quantile function."""
    rows = {}
    for genre, docs in genres.items():
        texts = [doc for doc in docs if len(doc._.csd2) >= MIN_SENTENCES][:MAX_TEXTS]
        if figures := [of_text for doc in texts if (of_text := _one_text(doc))]:
            rows[genre] = {
                name: np.median([of_text[name] for of_text in figures]) for name in figures[0]
            }
    rows["a normal quantile function"] = describe(0.5 + 0.01 * NORMAL_QUANTILES)
    columns = {
        "additive": ("held-out R² of a sum over sentences", ".3f"),
        "normal": ("R², normal quantiles", ".4f"),
        "r2": ("R², beta curve", ".4f"),
        **{name: FIT_COLUMNS[name] for name in ("alpha", "beta")},
    }
    return Result(rows, columns)


def _one_text(doc: Doc) -> dict[str, float]:
    cloud = Cloud(*cloud_of(doc, slice(400)))
    blocks = choose_blocks(len(cloud), block_size(SIZE, len(cloud)), 3000, seed=0)
    blocks = np.random.default_rng(0).permutation(blocks)
    scores = 1 / (1 + solve_on_cpu([Problem(cloud, blocks)])[0])
    if np.ptp(scores) < 1e-9:
        return {}
    split = 3 * len(blocks) // 4
    additive = RidgeCV().fit(blocks[:split].astype(float), scores[:split])
    curve = read_curve(-np.sort(-scores), AXIS)
    normal = np.polyval(np.polyfit(NORMAL_QUANTILES, curve, 1), NORMAL_QUANTILES)
    return {
        "additive": additive.score(blocks[split:].astype(float), scores[split:]),
        "normal": r_squared(curve, normal),
        **describe(curve),
    }
