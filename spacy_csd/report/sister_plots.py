"""Segments and topics as matplotlib figures."""

from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc

from ..extensions import recorded_spans
from ..extras import import_extra
from .plots import KEY_COLOUR, OTHER_COLOUR, axes_or_new, literal

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_NUMBERED, MAX_IN_LEGEND, MAX_TOPICS_SHOWN = 100, 12, 30


def plot_segments(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """A map of the sentences, coloured by segment.

    It is the paper's for method="cohesion", and else that of the vectors' principal components.
    """
    segments = recorded_spans(doc, "segments") if isinstance(doc, Doc) else None
    if segments is None:
        raise ValueError('This needs a Doc with segments. Call nlp.add_pipe("csd_segments").')
    points, axes = doc._.csd_segment_map, axes_or_new(ax)
    axis = "singular vector" if points is not None else "principal component"
    if points is None:
        points = _principal_components(doc._.csd_embeddings)
    starts = [span.start_char for span in segments[1:]]
    owners = np.searchsorted(starts, doc._.csd_sent_bounds[:, 0], side="right")
    for index in np.unique(owners):
        numbers = np.flatnonzero(owners == index) + 1
        label = f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
        marker = "os^D"[index // 10 % 4]
        axes.scatter(*points[numbers - 1].T, color=f"C{index}", marker=marker, label=label)
    for number, point in enumerate(points if len(points) <= MAX_NUMBERED else [], start=1):
        axes.annotate(number, point, xytext=(4, 4), textcoords="offset points", fontsize=8)
    axes.set(title="Segments", xlabel=f"first {axis}", ylabel=f"second {axis}")
    if len(points) and len(segments) <= MAX_IN_LEGEND:
        axes.legend(title="sentences", loc="center left", bbox_to_anchor=(1, 0.5))
    return axes.get_figure(root=True)


def plot_topics(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """The text's largest topics, with those above an even share in colour."""
    if not isinstance(doc, Doc) or doc._.csd_topics is None:
        raise ValueError("This needs a Doc with topics. Fit a pipeline: spacy-csd topics --help")
    labels, axes = doc._.csd_settings["topics"]["labels"], axes_or_new(ax)
    shares, even = np.array(doc._.csd_topics["distribution"] or []), 1 / len(labels)
    order = np.argsort(-shares, kind="stable")[:MAX_TOPICS_SHOWN][::-1]
    colours = [KEY_COLOUR if shares[index] > even else OTHER_COLOUR for index in order]
    names = [literal(f"{labels[index]} ({index + 1})") for index in order]
    axes.barh(names, shares[order], color=colours)
    axes.axvline(even, color="grey", linestyle="--", linewidth=1)
    axes.tick_params(axis="y", labelsize=8)
    axes.set(title="Topics", xlabel="share of the text")
    return axes.get_figure(root=True)


def plot_sweep(table: "pandas.DataFrame") -> "Figure":
    """Quality against the number of topics, with a line for each method."""
    pyplot = import_extra("matplotlib.pyplot", "plots")
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    titles = {"npmi": "NPMI: higher is better", "coherence": "Embedding distance: lower is better"}
    for axes, (column, title) in zip(panels, titles.items()):
        for method, own in table.groupby("method", sort=False):
            axes.plot(own["n_topics"], own[column], marker="o", label=method)
        axes.set(title=title, xlabel="topics")
        axes.locator_params(axis="x", integer=True)
    panels[0].legend()
    return figure


def _principal_components(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) < 2:
        return np.zeros((len(vectors), 2))
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return left[:, :2] * values[:2]
