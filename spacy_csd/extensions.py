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


def register() -> None:
    for name in STORED_ON_DOC:
        Doc.set_extension(name, default=None, force=True)
    Doc.set_extension("csd_sents", getter=analysed_sentences, force=True)
    Span.set_extension("csd_significance", default=None, force=True)
