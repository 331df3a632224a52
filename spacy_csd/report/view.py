"""What a page or a plot shows of one Doc, as plain values."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.stats import rankdata
from spacy.tokens import Doc

from ..components.essays import as_essay
from ..features.rows import require_curves, to_dict
from ..significance.curves import read_curve

# Closer together at the ends, where a curve is steep.
CURVE_POSITIONS = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    significance: float
    shade: float  # Its rank in the text, from 0 to 1.
    is_key: bool
    codes: list[str]  # Of the notes that point to it.


@dataclass(frozen=True)
class View:
    title: str
    error: str | None = None
    row: dict[str, Any] = field(default_factory=dict)
    scale: tuple[float, float] | None = None
    notes: list[str] = field(default_factory=list)
    paragraphs: list[list[Sentence]] = field(default_factory=list)
    curves: dict[float, np.ndarray] = field(default_factory=dict)  # At CURVE_POSITIONS.

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def view_of(doc: Doc, title: str) -> View:
    require_curves(doc)
    own, text = doc._, doc.text
    notes = own.organization_notes or ()
    significance = own.csd_sent_significance
    shades = (rankdata(significance.round(9)) - 0.5) / max(1, len(significance))
    # Each sentence takes along what follows it, so that nothing of the text is left out.
    cuts = [0, *own.csd_sent_bounds[1:, 0].tolist(), len(text)]
    sentences = [
        Sentence(
            index + 1,
            " ".join(text[cuts[index] : cuts[index + 1]].split()),
            float(significance[index]),
            float(shades[index]),
            bool(own.csd2[index]),
            [note["code"] for note in notes if index in note["sentences"]],
        )
        for index in range(len(significance))
    ]
    starts = as_essay(doc).paragraph_starts if sentences else []
    return View(
        title,
        row=to_dict(doc),
        scale=own.csd_settings.get("organization", {}).get("scale"),
        notes=[note["message"] for note in notes],
        paragraphs=[sentences[a:b] for a, b in zip(starts, [*starts[1:], len(sentences)])],
        curves={
            c: read_curve(curve, CURVE_POSITIONS) for c, curve in own.csd1.items() if len(curve)
        },
    )
