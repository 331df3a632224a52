"""Every attribute that the package adds to Doc and Span.

Stored values are arrays, numbers, strings and containers of them, so that they pass through
DocBin, `Doc.to_bytes` and `n_process`.
"""

from collections.abc import Collection
from typing import Any

from spacy.tokens import Doc, Span

DOC_FORMAT = 1

# These have a value for each sentence, or were computed from such values.
FROM_SENTENCES = (
    "csd_embeddings",
    "csd_sent_significance",
    "csd1",
    "csd1_extremes",
    "csd2",
    "csd_features",
    "csd_exact",
    "organization_score",
    "organization_estimate",
    "organization_interval",
    "organization_notes",
)
STORED_ON_DOC = (
    "csd_sent_bounds",
    "csd_sent_words",
    *FROM_SENTENCES,
    "csd_settings",
    "csd_segment_map",
    "csd_claim_topic",
    "csd_topics",
)
STORED_ON_SPAN = ("csd_significance", "csd_claim_score")


def record_stage(doc: Doc, stage: str, settings: dict[str, Any]) -> None:
    doc._.csd_settings = {"format": DOC_FORMAT, **(doc._.csd_settings or {}), stage: settings}


def forget(doc: Doc, names: Collection[str], stages: Collection[str] = ()) -> None:
    """Remove attributes from a Doc and from all its Spans, and the stages' records."""
    # spaCy keys an extension's value by ("._.", name, start, end).
    for key in [key for key in doc.user_data if isinstance(key, tuple) and len(key) == 4]:
        if key[0] == "._." and key[1] in names:
            del doc.user_data[key]
    if doc._.csd_settings is not None:
        kept = doc._.csd_settings.items()
        doc._.csd_settings = {stage: own for stage, own in kept if stage not in stages}


def recorded_spans(doc: Doc, stage: str) -> list[Span] | None:
    """The Doc's "segments", "summary" or "claims", under whatever key they were put."""
    record = (doc._.csd_settings or {}).get(stage)
    if record is None or record["spans_key"] not in doc.spans:
        return None
    return list(doc.spans[record["spans_key"]])


def analysed_sentences(doc: Doc) -> list[Span] | None:
    bounds = doc._.csd_sent_bounds
    if bounds is None:
        return None
    # Character offsets stay valid when a later component merges or splits tokens.
    spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in bounds.tolist())
    return [span for span in spans if span is not None]


def _extreme_blocks(doc: Doc, end: int) -> dict[float, list[Span]] | None:
    sentences = analysed_sentences(doc)
    if sentences is None or doc._.csd1_extremes is None:
        return None
    return {size: [sentences[i] for i in both[end]] for size, both in doc._.csd1_extremes.items()}


def best_blocks(doc: Doc) -> dict[float, list[Span]] | None:
    return _extreme_blocks(doc, 0)


def worst_blocks(doc: Doc) -> dict[float, list[Span]] | None:
    return _extreme_blocks(doc, 1)


def fitted_curves(doc: Doc) -> dict[float, dict[str, float] | None] | None:
    from .significance.shape import fit_curve

    return doc._.csd1 and {size: fit_curve(curve) for size, curve in doc._.csd1.items()}


for name in STORED_ON_DOC:
    Doc.set_extension(name, default=None, force=True)
for name, getter in (
    ("csd_sents", analysed_sentences),
    ("csd1_best", best_blocks),
    ("csd1_worst", worst_blocks),
    ("csd1_fit", fitted_curves),
):
    Doc.set_extension(name, getter=getter, force=True)
for name in STORED_ON_SPAN:
    Span.set_extension(name, default=None, force=True)
