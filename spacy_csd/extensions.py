"""Every attribute that the package adds to Doc and Span.

Stored values are arrays, numbers, strings and containers of them, so that they pass through
DocBin, `Doc.to_bytes` and `n_process`.
"""

from spacy.tokens import Doc, Span

DOC_FORMAT = 1

STORED_ON_DOC = (
    "csd_embeddings",
    "csd_sent_bounds",
    "csd_sent_words",
    "csd_sent_significance",
    "csd_settings",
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
Span.set_extension("csd_significance", default=None, force=True)
