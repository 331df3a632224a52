"""What each sentence says about its own place: the input of the order model."""

from dataclasses import dataclass

import numpy as np

from ..text.arrays import standardized
from ..text.english import DEPENDENT_OPENING, FUNCTION_WORDS, PAST, PRESENT, STAGE_CUES
from .essay import Essay

SLOTS = {word: slot for slot, word in enumerate(sorted(FUNCTION_WORDS))}
OTHER = len(SLOTS)


@dataclass(frozen=True)
class Cues:
    """One value per sentence."""

    stage: np.ndarray
    dependent: np.ndarray
    quoted: np.ndarray
    tense: np.ndarray
    centrality: np.ndarray
    descriptors: np.ndarray  # sentences x features, centred within the essay


def find_cues(essay: Essay, similarities: np.ndarray) -> Cues:
    lowered = [text.lower() for text in essay.sentences]
    stage = np.array(
        [next((at for at, cue in STAGE_CUES if cue.match(text)), 0.0) for text in lowered]
    )
    dependent = np.array([DEPENDENT_OPENING.match(text) is not None for text in lowered], float)
    quoted = np.array([any(mark in text for mark in '"“”') for text in lowered], float)
    tense = np.tanh(
        [
            sum((word in PAST or word.endswith("ed")) - (word in PRESENT) for word in words)
            for words in essay.tokens
        ]
    )
    closeness = (similarities.sum(axis=1) - 1) / (len(essay) - 1)
    nearest = (similarities - np.eye(len(essay))).max(axis=1)
    # The factors bring each column to about the spread that the ridge penalty expects.
    descriptors = np.column_stack(
        [
            essay.vectors,
            _function_words(essay),
            3 * closeness,
            2 * nearest,
            np.log(essay.sentence_words) / 3,
            quoted / 2,
            tense / 2,
            dependent / 2,
            stage,
            stage == 1,
            stage == -1,
            [("?" in text) / 2 for text in lowered],
            [("!" in text) / 2 for text in lowered],
        ]
    )
    descriptors = (descriptors - descriptors.mean(axis=0)).astype(np.float32)
    return Cues(stage, dependent, quoted, tense, standardized(closeness), descriptors)


def _function_words(essay: Essay) -> np.ndarray:
    """Which function words a sentence has, and which word opens it."""
    present = np.zeros((len(essay), 2, OTHER + 1))
    for index, words in enumerate(essay.tokens):
        slots = list({SLOTS.get(word, OTHER) for word in words})
        present[index, 0, slots] = 0.7 / len(slots) ** 0.5
        present[index, 1, SLOTS.get(words[0], OTHER)] = 0.3
    return present.reshape(len(essay), -1)
