"""The part of the full recipe that needs no labels: from an essay to features and faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .content import Content, find_content
from .essay import Essay
from .order import OrderModel, OrderReading, fit_order
from .structure import structure_features
from .substance import Substance, SubstanceModel, fit_substance
from .surface import WeightedText, surface_features
from .unity import UnityModel, fit_unity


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

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.lexicon.split(), start=1)}

    def read(self, essay: Essay, order: OrderReading | None = None) -> Reading:
        foreignness = self.unity.foreignness(essay)
        substance = self.substance.read(essay, foreignness)
        text = WeightedText(essay, substance.weights)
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
    reader = Reader(order, unity, fit_substance(essays), " ".join(lexicon), prompt_specific)
    held_out = (OrderReading(value, np.empty(0)) for value in evidence.tolist())
    return reader, [reader.read(essay, order) for essay, order in zip(essays, held_out)]
