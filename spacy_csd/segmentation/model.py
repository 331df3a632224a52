"""The default method: learned probabilities of a boundary at each gap."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from ..network import Network
from ..storage import Store
from ..text.prose import Prose
from .features import general_rows, tuned_rows

DEFAULT_MODEL = Path(__file__).parent / "default"
# Writers seldom change the topic inside a paragraph. This is a prior, not a fitted number.
PARAGRAPH_ODDS = 20


@dataclass(frozen=True, eq=False)
class SegmentModel:
    fingerprint: str  # Of the encoder that `projection` and `tuned` belong to.
    projection: np.ndarray  # Onto the directions in which a text's sections differ.
    tuned: Network
    general: Network

    def probabilities(self, text: Prose, fingerprint: str) -> np.ndarray:
        """One for each gap between two sentences."""
        if len(text) < 2:
            return np.empty(0)
        if fingerprint == self.fingerprint:
            log_odds = self.tuned(tuned_rows(text, self.projection))
        else:
            log_odds = self.general(general_rows(text))
        odds = np.ones(len(text))
        odds[text.paragraph_starts] = PARAGRAPH_ODDS
        return expit(log_odds + np.log(odds[1:] / odds[1:].mean()))


STORE = Store(SegmentModel, 1, {"network": Network})
