"""The HTML page."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from .view import CURVE_POSITIONS, View, view_of


def render(
    docs: Doc | Iterable[Doc],
    *,
    titles: str | Sequence[str] | None = None,
    jupyter: bool | None = None,
) -> str | None:
    """One self-contained page for an analysed Doc, or for several with an overview.

    In Jupyter it is shown inline and None is returned, unless `jupyter=False`.
    """
    listed: list[Any] = [docs] if isinstance(docs, Doc | str) else list(docs)
    if isinstance(titles, str):
        titles = [titles]
    elif titles is None:
        titles = [f"Text {number}" for number in range(1, len(listed) + 1)]
    if not listed or len(titles) != len(listed):
        raise ValueError(f"Pass one or more Docs and a title for each: got {len(titles)} titles.")
    views = [view_of(doc, title) for doc, title in zip(listed, titles)]
    if not (is_in_jupyter() if jupyter is None else jupyter):
        return render_page(views)
    from IPython.display import HTML, display

    display(HTML(_templates().get_template("body.html").render(views=views)))
    return None


def render_page(views: Sequence[View]) -> str:
    return _templates().get_template("page.html").render(views=views)


def value_range(values: Iterable[Any]) -> tuple[float, float]:
    """Axis limits in hundredths, which differ even if the values are all equal."""
    pooled = np.hstack(list(values))
    high = np.ceil(pooled.max() * 100 - 1e-6) / 100
    return float(min(np.floor(pooled.min() * 100) / 100, high - 0.01)), float(high)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("spacy_csd.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(positions=CURVE_POSITIONS, value_range=value_range)
    return environment
