"""The settings that determine a text's curves."""

from dataclasses import dataclass
from typing import Any

from ..util import check_seed, is_whole

DEFAULT_SIZES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# Each with the number of blocks that keeps an essay to seconds.
BUILT_IN_MEASURES = {"sentence": 1000, "word": 100, "text": 30}


@dataclass(frozen=True)
class CurveSettings:
    sizes: tuple[float, ...] = DEFAULT_SIZES
    n_blocks: int | None = 1000
    sampler: str = "uniform"
    measure: str = "sentence"
    seed: int = 0
    idf: str | None = None  # A digest of the user's table.

    def __post_init__(self) -> None:
        object.__setattr__(self, "sizes", _checked_sizes(self.sizes))
        if self.n_blocks == "auto":
            object.__setattr__(self, "n_blocks", BUILT_IN_MEASURES.get(self.measure, 1000))
        if self.n_blocks is not None and not is_whole(self.n_blocks, 1):
            raise ValueError(
                f"n_blocks={self.n_blocks!r} is not a number of blocks. "
                "Use a positive whole number such as 1000, or None for all blocks."
            )
        if self.sampler not in ("uniform", "paper"):
            raise ValueError(f'sampler={self.sampler!r} is unknown. Use "uniform" or "paper".')
        check_seed(self.seed)


def _checked_sizes(sizes: Any) -> tuple[float, ...]:
    fix = "Use a list of different shares above 0 and up to 1, such as [0.1, 0.3, 0.5]."
    if not isinstance(sizes, list | tuple) or not sizes:
        raise ValueError(f"sizes={sizes!r} is not a list of block sizes. {fix}")
    for size in sizes:
        if isinstance(size, bool) or not isinstance(size, int | float) or not 1e-6 <= size <= 1:
            raise ValueError(f"sizes holds {size!r}, which is not a share of a text. {fix}")
    rounded = tuple(round(float(size), 6) for size in sizes)
    if len(set(rounded)) < len(rounded):
        raise ValueError(f"sizes={sizes!r} repeats a size. {fix}")
    return rounded
