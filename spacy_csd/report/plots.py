"""A Doc's curves as matplotlib figures."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..extras import import_extra
from .view import CURVE_POSITIONS, view_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KEY_COLOUR, OTHER_COLOUR = "#1f6f8b", "#c9d6dc"


def plot_csd1(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """One line for each block size, on `ax` or in a new figure."""
    curves, axes = view_of(doc, "").curves, _axes(ax)
    colours = import_extra("matplotlib", "plots").colormaps["viridis_r"]
    for size, curve in curves.items():
        axes.plot(CURVE_POSITIONS, curve, label=f"{size:.0%}", color=colours(0.1 + 0.9 * size))
    axes.set(title="CSD-1", xlabel="blocks, best to worst", ylabel="MoverScore", xlim=(0, 1))
    if curves:
        axes.legend(title="block size", loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
    return axes.get_figure(root=True)


def plot_csd2(doc: Doc, ax: "Axes | None" = None) -> "Figure":
    """Each sentence's significance, with the key sentences that make up CSD-2 in colour."""
    sentences, axes = view_of(doc, "").sentences, _axes(ax)
    values = [sentence.significance for sentence in sentences]
    colours = [KEY_COLOUR if sentence.is_key else OTHER_COLOUR for sentence in sentences]
    axes.bar([sentence.number for sentence in sentences], values, color=colours)
    axes.set(title="CSD-2", xlabel="sentence", ylabel="MoverScore")
    if values:
        axes.set_ylim(bottom=min(values) - 0.01)
    return axes.get_figure(root=True)


def _axes(ax: Any) -> Any:
    return ax or import_extra("matplotlib.pyplot", "plots").subplots(layout="constrained")[1]
