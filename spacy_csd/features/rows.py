"""A Doc's results as one flat row."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..significance.curves import FEATURE_POSITIONS, binned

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


def require_curves(doc: Doc) -> None:
    if not isinstance(doc, Doc) or doc._.csd1 is None:
        raise ValueError(
            'This needs a Doc with curves. Call nlp.add_pipe("csd"), and pass nlp(text) or '
            "nlp.pipe(texts)."
        )


def to_dict(doc: Doc) -> dict[str, Any]:
    """The score, the size and the features of an analysed Doc. JSON-safe: None marks a gap."""
    require_curves(doc)
    own = doc._
    low, high = own.organization_interval or (None, None)
    profile = binned(own.csd2, len(CSD2_NAMES)).tolist() if len(own.csd2) else None
    return {
        "organization_score": own.organization_score,
        "organization_estimate": own.organization_estimate,
        "organization_low": low,
        "organization_high": high,
        "organization_notes": " ".join(note["message"] for note in own.organization_notes or ()),
        "n_sentences": len(own.csd2),
        "n_words": int(own.csd_sent_words.sum()),
        "csd_exact": own.csd_exact,
        **own.csd_features,
        **(dict(zip(CSD2_NAMES, profile)) if profile else dict.fromkeys(CSD2_NAMES)),
    }


def extract_df(docs: Iterable[Doc]) -> "pandas.DataFrame":
    """`to_dict` of each Doc, a row each and in order. NaN marks a gap."""
    import pandas

    rows = [to_dict(doc) for doc in ([docs] if isinstance(docs, Doc) else docs)]
    frame = pandas.DataFrame(rows, columns=None if rows else SUMMARY_TYPES)
    return frame.astype({name: SUMMARY_TYPES.get(name, float) for name in frame.columns})
