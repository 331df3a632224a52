"""Every attribute that the package adds to Doc and Span, and its span groups.

Stored values are arrays, numbers, strings and containers of them, so that they pass through
DocBin, `Doc.to_bytes` and `n_process`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from .util import check_format

DOC_FORMAT = 1
SKIPPED = "csd_skipped"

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
    "csd_layout",
    "csd_paragraphs_known",
    *FROM_SENTENCES,
    "csd_settings",
    "csd_segment_map",
    "csd_claim_topic",
    "csd_topics",
)
STORED_ON_SPAN = ("csd_significance", "csd_claim_score")


def record_stage(doc: Doc, stage: str, settings: dict[str, Any]) -> None:
    doc._.csd_settings = {"format": DOC_FORMAT, **(doc._.csd_settings or {}), stage: settings}


def stage_settings(doc: Doc, stage: str) -> dict[str, Any] | None:
    """What the Doc records about how its "embeddings", "curves" or the like were made."""
    if doc._.csd_settings is None:
        return None
    check_format(doc._.csd_settings.get("format"), DOC_FORMAT, "This Doc's analysis")
    return doc._.csd_settings.get(stage)


def require_stage(doc: Doc, stage: str, name: str) -> dict[str, Any]:
    settings = stage_settings(doc, stage)
    if settings is None:
        raise ValueError(
            f"The component {name!r} needs the Doc's {stage}. Add the component that sets them: "
            f'nlp.add_pipe("csd_{stage}", before={name!r})'
        )
    return settings


def forget(doc: Doc, names: Collection[str], stages: Collection[str] = ()) -> None:
    """Remove attributes from a Doc and from all its Spans, and the stages' records."""
    # spaCy keys an extension's value by ("._.", name, start, end).
    for key in [key for key in doc.user_data if isinstance(key, tuple) and len(key) == 4]:
        if key[0] == "._." and key[1] in names:
            del doc.user_data[key]
    if doc._.csd_settings is not None:
        kept = doc._.csd_settings.items()
        doc._.csd_settings = {stage: made for stage, made in kept if stage not in stages}


class AnchoredSpans(SpanGroup):
    """A span group that stays on its text when a later component merges or splits tokens.

    spaCy's own keeps token indexes, and then shows other words or cannot even be saved.
    """

    n_tokens: int
    labels: list[str]

    def __getitem__(self, index: Any) -> Any:
        self._follow_tokens()
        return super().__getitem__(index)

    def to_bytes(self) -> bytes:
        self._follow_tokens()
        return super().to_bytes()

    def _follow_tokens(self) -> None:
        doc = self.doc
        if self.n_tokens == len(doc):
            return
        self.n_tokens = len(doc)
        self.from_bytes(SpanGroup(doc, name=self.name, attrs=self.attrs).to_bytes())
        for passage, label in zip(_passages(doc, self.attrs["bounds"]), self.labels):
            span = passage.span(doc)
            span.label_ = label
            if passage.claim_score is not None:
                span._.csd_claim_score = passage.claim_score
            self.append(span)


class Passage(NamedTuple):
    """A sister's span by its characters, which no change to the tokens can move."""

    start: int
    end: int
    claim_score: float | None

    def span(self, doc: Doc) -> Any:
        """Of whole tokens, so it may have grown."""
        return doc.char_span(self.start, self.end, alignment_mode="expand")

    def text(self, doc: Doc) -> str:
        span = self.span(doc)
        return span.text[self.start - span.start_char : self.end - span.start_char]


def anchor_spans(doc: Doc, key: str, spans: list[Span]) -> None:
    attrs = {"n_tokens": len(doc), "bounds": [[s.start_char, s.end_char] for s in spans]}
    doc.spans[key] = group = AnchoredSpans(doc, name=key, attrs=attrs, spans=spans)
    group.n_tokens, group.labels = len(doc), [span.label_ for span in spans]


def record_spans(doc: Doc, stage: str, spans: list[Span], settings: dict[str, Any]) -> None:
    anchor_spans(doc, settings["spans_key"], spans)
    record_stage(doc, stage, settings)


def recorded_spans(doc: Doc, stage: str) -> list[Passage] | None:
    """The Doc's "segments", "summary" or "claims", under whatever key they were put."""
    settings = stage_settings(doc, stage)
    if settings is None or settings["spans_key"] not in doc.spans:
        return None
    group = doc.spans[settings["spans_key"]]
    if group.attrs.get("n_tokens", len(doc)) != len(doc):
        return _passages(doc, group.attrs["bounds"])
    return _passages(doc, [(span.start_char, span.end_char) for span in group])


def _passages(doc: Doc, bounds: Iterable[Sequence[int]]) -> list[Passage]:
    stored: dict[Any, Any] = doc.user_data
    return [
        Passage(start, end, stored.get(("._.", "csd_claim_score", start, end)))
        for start, end in bounds
    ]


def analysed_sentences(doc: Doc) -> list[Span] | None:
    bounds = doc._.csd_sent_bounds
    if bounds is None:
        return None
    # Character offsets stay valid when a later component merges or splits tokens.
    spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in bounds.tolist())
    return [span for span in spans if span is not None]


def paragraphs(doc: Doc) -> list[Span] | None:
    from .components.sentences import paragraph_starts

    if (bounds := doc._.csd_sent_bounds) is None:
        return None
    text, starts, spans = doc.text, paragraph_starts(doc), []
    for first, following in zip(starts, [*starts[1:], len(bounds)]):
        start, end = int(bounds[first, 0]), int(bounds[following - 1, 1])
        passage = text[start:end]
        start, end = end - len(passage.lstrip()), start + len(passage.rstrip())
        spans.append(Passage(start, end, None).span(doc))
    return spans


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


def curves_as_json(doc: Doc) -> dict[str, Any] | None:
    """For `doc.to_json(underscore=["csd_json"])`, which takes no arrays."""
    if doc._.csd1 is None:
        return None
    return {
        "sentences": [{"start": a, "end": b} for a, b in doc._.csd_sent_bounds.tolist()],
        "csd1": {str(size): curve.tolist() for size, curve in doc._.csd1.items()},
        "csd2": doc._.csd2.tolist(),
        "significance": doc._.csd_sent_significance.tolist(),
    }


for name in STORED_ON_DOC:
    Doc.set_extension(name, default=None, force=True)
for name, getter in (
    ("csd_sents", analysed_sentences),
    ("csd_paragraphs", paragraphs),
    ("csd1_best", best_blocks),
    ("csd1_worst", worst_blocks),
    ("csd1_fit", fitted_curves),
    ("csd_json", curves_as_json),
):
    Doc.set_extension(name, getter=getter, force=True)
for name in STORED_ON_SPAN:
    Span.set_extension(name, default=None, force=True)
