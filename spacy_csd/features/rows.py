"""A Doc's results as one row."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..extensions import Passage, recorded_spans
from ..significance.curves import FEATURE_POSITIONS, binned
from ..topics.quality import TOPIC_MEASURES

if TYPE_CHECKING:
    import pandas

CSD2_NAMES = [f"csd2_at_{x}" for x in FEATURE_POSITIONS]
SUMMARY_TYPES: dict[str, type] = {
    "organization_score": float,
    "organization_estimate": float,
    "organization_low": float,
    "organization_high": float,
    "organization_notes": str,
    "n_sentences": int,
    "n_words": int,
    "csd_exact": bool,
}
SISTER_TYPES: dict[str, type] = {
    "n_segments": int,
    "segments": list,
    "summary": str,
    "n_claims": int,
    "best_claim": str,
    "claims": list,
    "topics_n_topics": int,
}
NEEDS_CURVES = (
    'This needs a Doc with curves. Call nlp.add_pipe("csd"), and pass nlp(text) or nlp.pipe(texts).'
)


def column_type(name: str) -> type:
    return SUMMARY_TYPES.get(name) or SISTER_TYPES.get(name, float)


def topic_names(n_topics: int) -> list[str]:
    shares = (f"topics_share_{number}" for number in range(1, n_topics + 1))
    return [*(f"topics_{measure}" for measure in TOPIC_MEASURES), *shares]


def require_curves(doc: Doc) -> None:
    if not isinstance(doc, Doc) or doc._.csd1 is None:
        raise ValueError(NEEDS_CURVES)


def to_dict(doc: Doc) -> dict[str, Any]:
    """What our components found in a Doc. JSON-safe: None marks a gap."""
    parts = (_curves, _segments, _summary, _claims, _topics) if isinstance(doc, Doc) else ()
    if row := {name: value for part in parts for name, value in part(doc).items()}:
        return row
    raise ValueError(NEEDS_CURVES)


def extract_df(docs: Iterable[Doc]) -> "pandas.DataFrame":
    """`to_dict` of each Doc, a row each and in order. NaN marks a gap."""
    import pandas

    rows = [to_dict(doc) for doc in ([docs] if isinstance(docs, Doc) else docs)]
    frame = pandas.DataFrame(rows, columns=None if rows else SUMMARY_TYPES)
    types = {name: column_type(name) for name in frame.columns}
    # Docs from different pipelines leave gaps, which only floats can hold.
    whole = frame.notna().all()
    return frame.astype(
        {n: t for n, t in types.items() if t is float or (t is not list and whole[n])}
    )


def _plain(doc: Doc, span: Passage) -> str:
    return " ".join(span.text(doc).split())


def _curves(doc: Doc) -> dict[str, Any]:
    if doc._.csd1 is None:
        return {}
    low, high = doc._.organization_interval or (None, None)
    profile = binned(doc._.csd2, len(CSD2_NAMES)).tolist() if len(doc._.csd2) else None
    return {
        "organization_score": doc._.organization_score,
        "organization_estimate": doc._.organization_estimate,
        "organization_low": low,
        "organization_high": high,
        "organization_notes": " ".join(note["message"] for note in doc._.organization_notes or ()),
        "n_sentences": len(doc._.csd_sent_words),
        "n_words": int(doc._.csd_sent_words.sum()),
        "csd_exact": doc._.csd_exact,
        **doc._.csd_features,
        **(dict(zip(CSD2_NAMES, profile)) if profile else dict.fromkeys(CSD2_NAMES)),
    }


def _segments(doc: Doc) -> dict[str, Any]:
    if (spans := recorded_spans(doc, "segments")) is None:
        return {}
    return {"n_segments": len(spans), "segments": [_offsets(span) for span in spans]}


def _summary(doc: Doc) -> dict[str, Any]:
    spans = recorded_spans(doc, "summary")
    return {} if spans is None else {"summary": " ".join(_plain(doc, s) for s in spans)}


def _claims(doc: Doc) -> dict[str, Any]:
    if (spans := recorded_spans(doc, "claims")) is None:
        return {}
    claims = [{"text": _plain(doc, s), "score": s.claim_score, **_offsets(s)} for s in spans]
    return {
        "n_claims": len(claims),
        "best_claim": claims[0]["text"] if claims else "",
        "best_claim_score": claims[0]["score"] if claims else None,
        "claims": claims,
    }


def _topics(doc: Doc) -> dict[str, Any]:
    if (measures := doc._.csd_topics) is None or "topics" not in doc._.csd_settings:
        return {}
    n_topics = len(doc._.csd_settings["topics"]["labels"])
    shares = measures["distribution"] or [None] * n_topics
    values = [*(measures[name] for name in TOPIC_MEASURES), *shares]
    return dict(zip(topic_names(n_topics), values))


def _offsets(span: Passage) -> dict[str, int]:
    return {"start": span.start, "end": span.end}
