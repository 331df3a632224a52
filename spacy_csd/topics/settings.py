"""The settings that determine a topic model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..util import check_seed, is_whole

# Each with its usual number of passes over the corpus.
METHODS = {"lda": 300, "online": 10, "artm": 100}
UNITS = ("segments", "paragraphs", "texts")
REGULARIZERS = {"sparsing": 0.1, "decorrelation": 0.03, "selection": 0.1}
MAX_TOPICS = 1000


@dataclass(frozen=True)
class TopicSettings:
    n_topics: int = 20
    method: str = "lda"
    units: str = "segments"
    iterations: int | None = None
    seed: int = 0
    sparsing: float | None = None
    decorrelation: float | None = None
    selection: float | None = None

    def __post_init__(self) -> None:
        if not is_whole(self.n_topics, 2) or self.n_topics > MAX_TOPICS:
            raise ValueError(f"n_topics={self.n_topics!r} is not valid. Use 2 to {MAX_TOPICS:,}.")
        for name, allowed in (("method", list(METHODS)), ("units", list(UNITS))):
            if getattr(self, name) not in allowed:
                raise ValueError(
                    f"{name}={getattr(self, name)!r} is unknown. Use one of {allowed}."
                )
        if self.iterations is not None and not is_whole(self.iterations, 1):
            raise ValueError(f"iterations={self.iterations!r} is not a positive whole number.")
        check_seed(self.seed)
        for name in REGULARIZERS:
            if (strength := getattr(self, name)) is None:
                continue
            if self.method != "artm":
                raise ValueError(f"{name} is a regularizer of ARTM. Set the method to artm.")
            if not 0 <= strength < 1:
                raise ValueError(f"{name}={strength!r} is not valid. Use 0 or more, and below 1.")

    @property
    def n_iterations(self) -> int:
        return self.iterations or METHODS[self.method]

    def strength(self, regularizer: str) -> float:
        given = getattr(self, regularizer)
        return REGULARIZERS[regularizer] if given is None else given


def candidate_settings(
    methods: Sequence[str], topic_counts: Sequence[int], **shared: Any
) -> list[TopicSettings]:
    """Every method with every number. Where ARTM is one of several, the regularizers are its."""
    unregularized = {**shared, **dict.fromkeys(REGULARIZERS)} if "artm" in methods else shared
    return [
        TopicSettings(count, method, **(shared if method == "artm" else unregularized))
        for method in dict.fromkeys(methods)
        for count in topic_counts
    ]
