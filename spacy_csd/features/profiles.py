"""The typical curves of a corpus, or of each group in it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations, repeat

import numpy as np
import pandas as pd
from scipy import stats
from spacy.tokens import Doc

from ..embedding.identity import same_encoder
from ..significance.curves import binned, read_curve
from .rows import require_curves

CSD1_AXIS = np.linspace(0, 1, 101).round(2)
CONFIDENCE = 0.95


def profile(
    docs: Iterable[Doc], groups: Iterable[Hashable] | None = None, *, n_bins: int = 10
) -> pd.DataFrame:
    """The mean and median of analysed Docs' curves, with 95% confidence bands.

    One row for each `group`, `curve` ("csd1" or "csd2"), block `size` and position `x`. `groups`
    has a label for each Doc. Each Doc's CSD-2 is first averaged over `n_bins` equal parts. Docs
    without curves are left out, and `n` counts the rest.
    """
    if n_bins < 1:
        raise ValueError(f"n_bins={n_bins} is not a number of parts. Use 1 or more.")
    axes = {"csd1": CSD1_AXIS, "csd2": ((np.arange(n_bins) + 0.5) / n_bins).round(6)}
    samples: dict[tuple, list[np.ndarray]] = defaultdict(list)
    made_by = set()
    for doc, group in _labelled(docs, groups):
        require_curves(doc)
        settings = doc._.csd_settings
        made_by.add((settings["embeddings"]["fingerprint"], settings["curves"]["measure"]))
        if len(doc._.csd2):
            for size, curve in doc._.csd1.items():
                samples[group, "csd1", size].append(read_curve(curve, CSD1_AXIS))
            samples[group, "csd2", None].append(binned(doc._.csd2, n_bins))
    if not samples:
        raise ValueError("There is no text with words to profile.")
    pairs = combinations(made_by, 2)
    if not all(same_encoder(a[0], b[0]) and a[1] == b[1] for a, b in pairs):
        raise ValueError("These Docs come from different encoders or measures. Use one pipeline.")
    parts = (
        {"group": [group] * len(axes[curve]), "curve": curve, "size": size or np.nan}
        | {"x": axes[curve], **_statistics(np.array(values))}
        for (group, curve, size), values in samples.items()
    )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def _labelled(
    docs: Iterable[Doc], groups: Iterable[Hashable] | None
) -> Iterator[tuple[Doc, Hashable]]:
    if groups is None:
        yield from zip(docs, repeat("all"))
        return
    labels, end = iter(groups), object()
    for doc in docs:
        if (label := next(labels, end)) is end:
            raise ValueError("There are fewer groups than Docs. Give one label for each Doc.")
        yield doc, "(none)" if pd.isna(label) is True else label
    if next(labels, end) is not end:
        raise ValueError("There are more groups than Docs. Give one label for each Doc.")


def _statistics(values: np.ndarray) -> dict[str, np.ndarray | int]:
    """Student's interval for the mean, order statistics for the median; NaN with too few texts."""
    n, mean = len(values), values.mean(axis=0)
    unknown = np.full_like(mean, np.nan)
    margin = stats.t.ppf((1 + CONFIDENCE) / 2, n - 1) * stats.sem(values) if n > 1 else unknown
    ordered = np.sort(values, axis=0)
    rank = int(stats.binom.ppf((1 - CONFIDENCE) / 2, n, 0.5))
    return {
        "n": n,
        "mean": mean,
        "mean_low": mean - margin,
        "mean_high": mean + margin,
        "median": np.median(values, axis=0),
        "median_low": ordered[rank - 1] if rank else unknown,
        "median_high": ordered[-rank] if rank else unknown,
    }
