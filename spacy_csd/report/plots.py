"""Curves, segments and topics as matplotlib figures."""

from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.tokens import Doc

from ..extensions import recorded_spans
from ..util import import_extra
from .view import CURVE_POSITIONS, view_of

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KEY_COLOUR, OTHER_COLOUR = "#1f6f8b", "#c9d6dc"

MAX_NUMBERED, MAX_IN_LEGEND, MAX_TOPICS_SHOWN = 100, 12, 30


def plot_csd1(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """One line for each block size, on `ax` or in a new figure."""
    curves, axes = view_of(doc, "").curves, axes_or_new(ax)
    colours = import_extra("matplotlib", "plots").colormaps["viridis_r"]
    for size, curve in curves.items():
        axes.plot(CURVE_POSITIONS, curve, label=f"{size:.0%}", color=colours(0.1 + 0.9 * size))
    axes.set(title="CSD-1", xlabel="blocks, best to worst", ylabel="score", xlim=(0, 1))
    if curves:
        axes.legend(title="block size", loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
    return axes.get_figure(root=True)


def plot_csd2(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """Each sentence's significance, with the key sentences that make up CSD-2 in colour."""
    sentences, axes = view_of(doc, "").sentences, axes_or_new(ax)
    values = [sentence.significance for sentence in sentences]
    colours = [KEY_COLOUR if sentence.is_key else OTHER_COLOUR for sentence in sentences]
    axes.bar([sentence.number for sentence in sentences], values, color=colours)
    axes.set(title="CSD-2", xlabel="sentence", ylabel="score")
    axes.locator_params(axis="x", integer=True)
    if values:
        axes.set_ylim(bottom=min(values) - 0.01)
    return axes.get_figure(root=True)


def axes_or_new(ax: Any) -> Any:
    return ax or import_extra("matplotlib.pyplot", "plots").subplots(layout="constrained")[1]


def literal(text: str) -> str:
    """A dollar sign would start mathematics."""
    return text.replace("$", r"\$")


def shown_size(table: "pandas.DataFrame", size: float | None = None) -> float:
    """By default the size nearest to the paper's 30%."""
    sizes = table["size"].dropna().unique().tolist()
    if size is not None and size not in sizes:
        raise ValueError(f"The profile has no size {size}. Use one of {sizes}.")
    return size or min(sizes, key=lambda candidate: abs(candidate - 0.3))


def plot_profile(table: "pandas.DataFrame", size: float | None = None) -> "Figure":
    """The table of `profile`: means with their bands, and medians dashed."""
    size = shown_size(table, size)
    pyplot = import_extra("matplotlib.pyplot", "plots")
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    lines, labels = [], []
    for index, (group, points) in enumerate(table.groupby("group", sort=False)):
        for axes, rows in (
            (left, points[points["size"] == size]),
            (right, points[points["curve"] == "csd2"]),
        ):
            style = {"color": f"C{index}"}
            [line] = axes.plot(rows["x"], rows["mean"], **style)
            axes.plot(rows["x"], rows["median"], linestyle="--", linewidth=1, **style)
            axes.fill_between(
                rows["x"], rows["mean_low"], rows["mean_high"], alpha=0.2, lw=0, **style
            )
        lines.append(line)
        labels.append(literal(f"{group} ({points['n'].max()})"))
    left.set(title=f"CSD-1, size {size}", xlabel="blocks, best to worst", ylabel="score")
    right.set(title="CSD-2", xlabel="position in the text")
    figure.legend(
        lines, labels, loc="outside right upper", title="mean and 95% band;\nmedian dashed"
    )
    return figure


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
    starts = [span.start for span in segments[1:]]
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
        for method, rows in table.groupby("method", sort=False):
            axes.plot(rows["n_topics"], rows[column], marker="o", label=method)
        axes.set(title=title, xlabel="topics")
        axes.locator_params(axis="x", integer=True)
    panels[0].legend()
    return figure


def _principal_components(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) < 2:
        return np.zeros((len(vectors), 2))
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return left[:, :2] * values[:2]
