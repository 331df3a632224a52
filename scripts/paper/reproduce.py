"""Run every experiment, and write its table and figure."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy_csd.evaluation.tables import figures_table
from spacy_csd.features.profiles import profile
from spacy_csd.report.plots import plot_profile
from spacy_csd.util import import_extra

from ..files import publish
from .baselines import N_BLOCKS, baseline_curves
from .corpus import read_genres
from .genres import csd2_table, tell_genres
from .sampling import compare_samplers
from .shapes import curves_by_size, explain_the_fit, genre_curves

FIGURES = Path("metrics/figures")
DPI = 90


def reproduce() -> None:
    import_extra("matplotlib", "plots").use("agg")
    FIGURES.mkdir(parents=True, exist_ok=True)
    genres = read_genres()
    first, docs = next(iter(genres.items()))
    results = {}
    with _figure("sampling", 2) as axes:
        results[f"Sampled against exact CSD-1, {first}"] = compare_samplers(docs, axes)
    with _figure("genres", len(genres)) as axes:
        results["CSD-1 by genre"] = genre_curves(genres, axes)
    with _figure("baselines", len(N_BLOCKS)) as axes:
        results["Baselines, by measure"] = baseline_curves(first, docs, axes)
    with _figure("sizes", len(genres)) as axes:
        results["CSD-1 by size"] = curves_by_size(genres, axes)
    results["Why the beta curve fits: medians over texts"] = explain_the_fit(genres)
    labelled = [(doc, genre) for genre, of_genre in genres.items() for doc in of_genre]
    table = profile(*zip(*labelled))
    plot_profile(table).savefig(FIGURES / "profiles.png", dpi=DPI)
    results["CSD-2 by genre"] = csd2_table(table)
    results["Telling the genre"] = tell_genres(genres)
    publish(
        "paper",
        {title: result.rows for title, result in results.items()},
        {title: figures_table(*result) for title, result in results.items()},
    )


@contextmanager
def _figure(name: str, n_panels: int) -> Iterator[Any]:
    pyplot = import_extra("matplotlib.pyplot", "plots")
    figure, axes = pyplot.subplots(
        1, n_panels, figsize=(11, 3.4), layout="constrained", squeeze=False
    )
    yield axes[0]
    figure.savefig(FIGURES / f"{name}.png", dpi=DPI)
    pyplot.close(figure)
