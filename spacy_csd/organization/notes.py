"""Plain reasons for a score."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from ..text.arrays import standardized
from .essay import Essay
from .reading import Penalties, Reading

NOTABLE_SHARE = 0.15
MIN_SENTENCES_FOR_ORDER = 8
LONG_PARAGRAPH_WORDS = 300


class Note(TypedDict):
    code: str
    message: str
    sentences: list[int]  # Indexes into doc._.csd_sents. Messages count from 1.


def note(code: str, message: str, sentences: Sequence[int] = ()) -> Note:
    return {"code": code, "message": message, "sentences": list(sentences)}


def explain(essay: Essay, reading: Reading, penalties: Penalties) -> list[Note]:
    notes = []
    substance = reading.substance
    # A foreign passage is only roughly located, so it may take in sentences of the essay's own.
    central = essay.significance > np.median(essay.significance)
    on_topic = np.maximum(substance.relevance * substance.belonging, central)
    for code, credit, fault in (
        ("repetition", substance.novelty, "repeats itself"),
        ("off_topic", on_topic, "seems to leave its subject"),
    ):
        found = np.flatnonzero(credit < 0.5).tolist()
        if reading.shares[found].sum() >= NOTABLE_SHARE:
            message = f"The text {fault} in {_listed(found)}, which earned little credit."
            notes.append(note(code, message, found))
    if len(essay) >= MIN_SENTENCES_FOR_ORDER and penalties.disorder_of(reading) > 0.5:
        message = "The sentences follow one another hardly better than in a random order."
        notes.append(note("weak_order", message))
    if reading.order.transitions.size:
        # A new paragraph is expected to turn to something new.
        within = np.setdiff1d(np.arange(1, len(essay)), essay.paragraph_starts)
        if within.size:
            # The order model discounts a sentence that is unlike all others; a reader does not.
            likeness = (essay.vectors[:-1] * essay.vectors[1:]).sum(axis=1)
            strength = standardized(reading.order.transitions) + 2 * standardized(likeness)
            weakest = int(within[strength[within - 1].argmin()])
            message = f"The weakest transition is into sentence {weakest + 1}."
            notes.append(note("weakest_transition", message, [weakest]))
    is_one_paragraph = essay.shows_paragraphs and len(essay.paragraph_starts) == 1
    if is_one_paragraph and essay.n_words > LONG_PARAGRAPH_WORDS:
        message = f"All {essay.n_words:,} words are in one paragraph."
        notes.append(note("single_paragraph", message))
    return notes


def _listed(indexes: list[int]) -> str:
    """As in "sentences 2, 5-7"."""
    runs = np.split(np.array(indexes) + 1, np.flatnonzero(np.diff(indexes) > 1) + 1)
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"sentence{'s' * (len(indexes) > 1)} {', '.join(spans)}"
