"""The features of an essay's arrangement, and of its words and punctuation, by group.

Each word counts by its sentence's weight. The word features end sentences at full stops, whatever
the pipeline found, and judge only words in lower case, so neither the splitter nor names matter
much. A model that ignores case sees every sentence with a capital first, and none after it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..text.arrays import standardized
from ..text.casing import in_sentence_case
from ..text.english import (
    ALL_CONNECTIVES,
    CONNECTIVES,
    MODALS,
    PLAIN_OPENERS,
    PREPOSITIONS,
    SUFFIXES,
)
from .essay import Essay

SHIFT_WINDOW = 3

PIECE = re.compile(r"@?\w+|[^\w\s]")
RARE_RANK = 3000
LONG_WORD = 7
INTRODUCTION_WORDS = 6


def structure_features(essay: Essay) -> dict[str, list[float]]:
    n = len(essay)
    similarities = essay.similarities()
    typical = (similarities.sum() - n) / max(1, n * n - n)
    steps = similarities.diagonal(1) - typical if n > 1 else np.zeros(1)
    salience = standardized(essay.significance)
    x = (np.arange(n) + 0.5) / n
    opening = np.exp(-8 * x) / np.exp(-8 * x).sum()
    closing = opening[::-1]
    shifts = _topic_shifts(similarities, typical)
    # Neighbouring sizes say much the same, so they are averaged in up to three bands.
    curves = essay.csd1_features
    bands = [band.mean(axis=0) for band in np.array_split(curves, min(3, len(curves)))]
    return {
        "csd1": [value for b in bands for value in (b.mean(), np.log(b[0] - b[-1] + 1e-3))],
        "csd2": [
            essay.significance.mean(),
            (salience * (x - 0.5)).mean(),
            (salience * np.cos(2 * np.pi * x)).mean(),
        ],
        "flow": [steps.mean(), steps.std()],
        "opening_closing": [
            opening @ salience,
            closing @ salience,
            opening @ (similarities - typical) @ closing,
        ],
        "topic_shifts": [shifts.mean(), shifts.std()],
        "paragraphs": _paragraph_features(essay, shifts),
    }


def _topic_shifts(similarities: np.ndarray, typical: float) -> np.ndarray:
    """At each gap, how much less alike than usual the few sentences on either side are."""
    n = len(similarities)
    if n < 2:
        return np.zeros(1)
    offset = np.arange(n) - np.arange(1, n)[:, None]
    before = (offset < 0) & (offset >= -SHIFT_WINDOW)
    after = (offset >= 0) & (offset < SHIFT_WINDOW)
    across = ((before @ similarities) * after).sum(axis=1)
    return typical - across / (before.sum(axis=1) * after.sum(axis=1))


def _paragraph_features(essay: Essay, shifts: np.ndarray) -> list[float]:
    starts = np.array(essay.paragraph_starts)
    shares = np.add.reduceat(essay.sentence_words, starts) / essay.n_words
    at_breaks = shifts[starts[1:] - 1].mean() - shifts.mean() if len(starts) > 1 else 0.0
    return [np.log(len(starts)), shares.max(), shares[0], shares[-1], at_breaks]


@dataclass
class Run:
    """The words up to a full stop, question mark or exclamation mark."""

    opener: str
    length: int = 0
    total_weight: float = 0.0
    introduced: bool = False  # By a phrase and a comma.


class WeightedText:
    def __init__(self, essay: Essay, weights: np.ndarray, ignores_case: bool = False) -> None:
        self.counts: dict[str, float] = {}
        self.presence: dict[str, float] = {}  # The weight of the best sentence that has the piece.
        self.runs: list[Run] = []
        run = None
        self.ignores_case = ignores_case
        for text, weight in zip(essay.sentences, weights.tolist()):
            for piece in PIECE.findall(in_sentence_case(text, "en") if ignores_case else text):
                self.counts[piece] = self.counts.get(piece, 0.0) + weight
                if weight > self.presence.get(piece, 0.0):
                    self.presence[piece] = weight
                if piece[-1].isalnum():
                    if run is None:
                        self.runs.append(run := Run(piece))
                    run.length += 1
                    run.total_weight += weight
                elif piece in ".!?":
                    run = None
                elif piece == "," and run is not None and run.length <= INTRODUCTION_WORDS:
                    run.introduced = True
        self.runs = self.runs or [Run("_", 1, 1.0)]


def surface_features(text: WeightedText, ranks: Mapping[str, int]) -> dict[str, list[float]]:
    """`ranks` holds the known words, commonest first."""
    counts, presence = text.counts, text.presence
    openers = [run.opener.lower() for run in text.runs]
    lengths = np.array([run.length for run in text.runs])
    totals = np.array([run.total_weight for run in text.runs])
    run_weights = totals / lengths
    n_words, n_runs = totals.sum(), run_weights.sum()

    words = [piece for piece in counts if piece[0].islower()] or ["_"]
    uses = np.array([counts.get(word, 1e-3) for word in words])
    used = np.array([presence.get(word, 1e-3) for word in words])
    rank = np.array([ranks.get(word, 0) for word in words])
    letters = np.array([len(word) for word in words])
    known = rank > 0
    misspelt = np.array([word not in ranks and not _is_derived(word, ranks) for word in words])
    if text.ignores_case:
        # Without its capital, a name is known only by coming back, and not in a pasted copy.
        misspelt &= uses < 1.5 * used

    def rate(*pieces: str) -> float:
        return np.sqrt(sum(counts.get(piece, 0.0) for piece in pieces) / n_words)

    def ending(suffix: str) -> float:
        return rate(*(word for word in words if word.endswith(suffix)))

    def share(runs: list[bool]) -> float:
        return np.sqrt(run_weights @ runs / n_runs)

    linking = [max(presence.get(w, 0.0), presence.get(w.title(), 0.0)) for w in ALL_CONNECTIVES]
    return {
        "length": [
            np.log1p(n_words),
            np.sqrt(n_words),
            np.log1p(n_runs),
            np.log1p(used.sum()),
            np.sqrt(used.sum()),
        ],
        "vocabulary": [
            np.sqrt(used @ misspelt / used.sum()),
            np.log1p(rank) @ uses / (uses @ known + 1e-3),
            letters @ uses / uses.sum(),
            np.sqrt(used @ (known & (letters >= LONG_WORD))),
            np.sqrt(used @ (rank > RARE_RANK)),
            used.sum() / np.sqrt(uses.sum()),
            ending("ly"),
            ending("ed"),
            rate(*MODALS),
            rate(*PREPOSITIONS),
        ],
        "sentences": [
            np.log(n_words / n_runs),
            np.log(lengths @ totals / n_words),
            share([run.opener[0].islower() for run in text.runs]),
            share([10 <= run.length <= 30 for run in text.runs]),
            share([run.introduced for run in text.runs]),
            rate(","),
            rate("i"),
            rate('"', "“", "”"),
            rate("!", "?"),
            rate(";", ":", "("),
        ],
        "transitions": [
            *(rate(*sorted(kind), *sorted(map(str.title, kind))) for kind in CONNECTIVES.values()),
            np.sqrt(np.sort(linking).sum()),
            rate("and"),
            share([word in PLAIN_OPENERS for word in openers]),
            share([word in ALL_CONNECTIVES and word not in PLAIN_OPENERS for word in openers]),
        ],
    }


def _is_derived(word: str, ranks: Mapping[str, int]) -> bool:
    stems = (word.removesuffix(suffix) for suffix in SUFFIXES if word.endswith(suffix))
    return any(stem in ranks or stem + "e" in ranks for stem in stems)
