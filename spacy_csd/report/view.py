"""What a page or a plot shows of one Doc, as plain values."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata
from spacy.tokens import Doc

from ..components.sentences import paragraph_starts
from ..extensions import Passage, recorded_spans
from ..features.rows import require_curves, to_dict
from ..significance.curves import read_curve

# Closer together at the ends, where a curve is steep.
CURVE_POSITIONS = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2


class Skipped(NamedTuple):
    label: str
    text: str


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    significance: float
    shade: float  # Its rank in the text, from 0 to 1.
    is_key: bool
    codes: list[str]  # Of the notes that point to it.
    new_segment: int | None = None  # The number of the segment that it opens.
    claim: tuple[str, str, str] | None = None  # Its text before, in and after its claim.
    skipped_before: list[Skipped] = field(default_factory=list)


@dataclass(frozen=True)
class View:
    title: str
    error: str | None = None
    row: dict[str, Any] = field(default_factory=dict)
    scale: tuple[float, float] | None = None
    notes: list[str] = field(default_factory=list)
    paragraphs: list[list[Sentence]] = field(default_factory=list)
    skipped_after: list[Skipped] = field(default_factory=list)
    curves: dict[float, np.ndarray] = field(default_factory=dict)  # At CURVE_POSITIONS.
    summary: list[Sentence] = field(default_factory=list)
    claim_topic: str | None = None
    topics: list[tuple[str, float]] = field(default_factory=list)  # Those above an even share.

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def view_of(doc: Doc, title: str) -> View:
    require_curves(doc)
    text, skipped = _without_skipped(doc)
    notes = doc._.organization_notes or ()
    significance, csd2 = doc._.csd_sent_significance, doc._.csd2
    shades = (rankdata(significance.round(9)) - 0.5) / max(1, len(significance))
    # Each sentence takes along what follows it, so that nothing of the text is left out.
    cuts = [0, *doc._.csd_sent_bounds[1:, 0].tolist(), len(text)]
    segments, summary, claims = (
        _by_sentence(doc, stage, cuts) for stage in ("segments", "summary", "claims")
    )
    numbers = {index: number for number, index in enumerate(segments, start=1)}
    sentences = [
        Sentence(
            index + 1,
            " ".join(text[cuts[index] : cuts[index + 1]].split()),
            float(significance[index]),
            float(shades[index]),
            bool(csd2[index]),
            [note["code"] for note in notes if index in note["sentences"]],
            numbers.get(index) if len(segments) > 1 else None,
            _around(claims.get(index), text, cuts[index], cuts[index + 1]),
            skipped[index],
        )
        for index in range(len(significance))
    ]
    starts = sorted({*paragraph_starts(doc), *segments}) if sentences else []
    return View(
        title,
        row=to_dict(doc),
        scale=doc._.csd_settings.get("organization", {}).get("scale"),
        notes=[note["message"] for note in notes],
        paragraphs=[sentences[a:b] for a, b in zip(starts, [*starts[1:], len(sentences)])],
        skipped_after=skipped[len(sentences)],
        curves={
            c: read_curve(curve, CURVE_POSITIONS) for c, curve in doc._.csd1.items() if len(curve)
        },
        summary=[sentences[index] for index in summary if sentences],
        claim_topic=doc._.csd_settings.get("claims", {}).get("topic"),
        topics=_main_topics(doc),
    )


def _without_skipped(doc: Doc) -> tuple[str, dict[int, list[Skipped]]]:
    """The text with spaces for what is not its body, and that by the sentence that follows it."""
    text, starts = doc.text, doc._.csd_sent_bounds[:, 0].tolist()
    parts, position, skipped = [], 0, defaultdict(list)
    for start, end, label in (doc._.csd_layout or {}).get("skipped", ()):
        parts += [text[position:start], " " * (end - start)]
        position = end
        lines = (" ".join(line.split()) for line in text[start:end].splitlines())
        skipped[bisect_left(starts, start)].append(Skipped(label, "\n".join(filter(None, lines))))
    return "".join(parts) + text[position:], skipped


def _by_sentence(doc: Doc, stage: str, cuts: list[int]) -> dict[int, Passage]:
    """The stage's spans, by the sentence that each starts in."""
    spans = recorded_spans(doc, stage) or []
    return {bisect_right(cuts, span.start) - 1: span for span in spans}


def _around(span: Passage | None, text: str, start: int, end: int) -> tuple[str, str, str] | None:
    if span is None:
        return None
    marked = text[span.start : span.end]
    first = span.end - len(marked.lstrip())
    last = min(end, span.start + len(marked.rstrip()))
    parts = (text[start:first].lstrip(), text[first:last], text[last:end].rstrip())
    before, claim, after = (re.sub(r"\s+", " ", part) for part in parts)
    return before, claim, after


def _main_topics(doc: Doc) -> list[tuple[str, float]]:
    if not (topics := doc._.csd_topics) or not topics["distribution"]:
        return []
    pairs = zip(doc._.csd_settings["topics"]["labels"], topics["distribution"])
    return sorted(pairs, key=lambda pair: -pair[1])[: topics["n_topics"]]
