"""The part of the full recipe that needs no labels: from an essay to features and faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from .content import Content, find_content
from .essay import Essay
from .features import WeightedText, structure_features, surface_features
from .order import OrderModel, OrderReading, fit_order
from .unity import Substance, SubstanceModel, UnityModel, fit_substance, fit_unity


@dataclass(frozen=True)
class Reading:
    features: dict[str, list[float]]
    content: Content | None
    order: OrderReading
    substance: Substance
    foreignness: float
    shares: np.ndarray  # Each sentence's share of the words.

    @property
    def repeated_share(self) -> float:
        return float(self.shares @ (1 - self.substance.novelty))

    @property
    def stray_share(self) -> float:
        return float(self.shares @ (1 - self.substance.relevance))


@dataclass(frozen=True)
class Reader:
    order: OrderModel
    unity: UnityModel
    substance: SubstanceModel
    lexicon: str  # The known words, commonest first, separated by spaces.
    prompt_specific: bool
    ignores_case: bool = False  # No model of format 1 did.

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.lexicon.split(), start=1)}

    def read(self, essay: Essay, order: OrderReading | None = None) -> Reading:
        foreignness = self.unity.foreignness(essay)
        substance = self.substance.read(essay, foreignness)
        text = WeightedText(essay, substance.weights, self.ignores_case)
        return Reading(
            features={**structure_features(essay), **surface_features(text, self.ranks)},
            content=find_content(essay, substance.weights, text) if self.prompt_specific else None,
            order=order or self.order.read(essay),
            substance=substance,
            foreignness=float(foreignness.max()),
            shares=essay.sentence_words / essay.n_words,
        )


def fit_reader(
    essays: Sequence[Essay],
    lexicon: Sequence[str],
    prompt_specific: bool,
    unscored: Sequence[Essay] = (),
) -> tuple[Reader, list[Reading]]:
    """The reader and its readings of `essays`, with their order judged as if it were unseen.

    `unscored` essays on other prompts only widen its sense of order.
    """
    rng = np.random.default_rng(0)
    order, evidence = fit_order([*essays, *unscored], rng)
    unity = fit_unity(essays, prompt_specific, rng)
    # What one group of raters charged for capitals does not carry over to other prompts.
    words, ignores_case = " ".join(lexicon), not prompt_specific
    reader = Reader(order, unity, fit_substance(essays), words, prompt_specific, ignores_case)
    held_out = (OrderReading(value, np.empty(0)) for value in evidence.tolist())
    return reader, [reader.read(essay, order) for essay, order in zip(essays, held_out)]


@dataclass(frozen=True)
class Penalties:
    """What disorder and padding cost.

    Graded essays hold too few such faults to learn their price from, so it is set here, in standard
    deviations of the labels. A model stores the values that it was trained with.
    """

    disorder: float = 2.4
    order_bonus: float = 0.26
    foreign_passage: float = 0.35
    stray_sentences: float = 0.5
    repetition: float = 3.0
    # Evidence of order grows with the root of the number of sentences; real essays have about
    # eight times this much.
    expected_order: float = 0.12
    # With this many sentences, lack of evidence is half believed.
    sentences_to_judge: float = 24.0

    def disorder_of(self, reading: Reading) -> float:
        """From 0 to 1: how clearly the order is no better than a shuffle's."""
        shortfall = self.expected_order * np.sqrt(len(reading.shares)) - reading.order.evidence
        return float(expit(2 * shortfall))

    def __call__(self, reading: Reading) -> float:
        certainty = 1 / (1 + (self.sentences_to_judge / len(reading.shares)) ** 2)
        return float(
            self.disorder * certainty * self.disorder_of(reading)
            - self.order_bonus * np.arcsinh(reading.order.evidence / 1.5)
            + self.foreign_passage * expit(1.5 * (reading.foreignness - 0.5))
            + self.stray_sentences * reading.stray_share
            + self.repetition * reading.repeated_share**2
        )
