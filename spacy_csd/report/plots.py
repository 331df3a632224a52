"""Curves as matplotlib figures."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..extras import import_extra
from .view import CURVE_POSITIONS, view_of

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KEY_COLOUR, OTHER_COLOUR = "#1f6f8b", "#c9d6dc"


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
    return size or min(sizes, key=lambda own: abs(own - 0.3))


def plot_profile(table: "pandas.DataFrame", size: float | None = None) -> "Figure":
    """The table of `profile`: means with their bands, and medians dashed."""
    size = shown_size(table, size)
    pyplot = import_extra("matplotlib.pyplot", "plots")
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    lines, labels = [], []
    for index, (group, own) in enumerate(table.groupby("group", sort=False)):
        for axes, rows in ((left, own[own["size"] == size]), (right, own[own["curve"] == "csd2"])):
            style = {"color": f"C{index}"}
            [line] = axes.plot(rows["x"], rows["mean"], **style)
            axes.plot(rows["x"], rows["median"], linestyle="--", linewidth=1, **style)
            axes.fill_between(
                rows["x"], rows["mean_low"], rows["mean_high"], alpha=0.2, lw=0, **style
            )
        lines.append(line)
        labels.append(literal(f"{group} ({own['n'].max()})"))
    left.set(title=f"CSD-1, size {size}", xlabel="blocks, best to worst", ylabel="score")
    right.set(title="CSD-2", xlabel="position in the text")
    figure.legend(
        lines, labels, loc="outside right upper", title="mean and 95% band;\nmedian dashed"
    )
    return figure
