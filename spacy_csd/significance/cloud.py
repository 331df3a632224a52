"""A text as a cloud of weighted points, and blocks of it waiting to be scored."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform

MAX_SENTENCES = 10_000


def check_sentence_count(n: int) -> None:
    if n > MAX_SENTENCES:
        raise ValueError(
            f"This text has {n:,} sentences, and the limit is {MAX_SENTENCES:,}. "
            "Split it, for example into chapters, and analyse each part."
        )


class Cloud:
    """n > 0 vectors with positive masses, and the Euclidean distances between them."""

    def __init__(self, vectors: np.ndarray, mass: np.ndarray) -> None:
        check_sentence_count(len(vectors))
        # Fresh float64 copies: a kernel compiles again for read-only or float32 arrays.
        self.vectors = np.array(vectors, dtype=np.float64)
        self.mass = np.array(mass, dtype=np.float64)
        if self.vectors.ndim != 2 or self.mass.shape != self.vectors.shape[:1] or not len(self):
            raise ValueError("A cloud needs an n x d array of vectors and n masses, with n > 0.")
        if not (np.isfinite(self.vectors).all() and np.isfinite(self.mass).all()):
            raise ValueError("Vectors and masses must be finite.")
        if self.mass.min() <= 0:
            raise ValueError("Masses must be positive.")
        # From differences rather than cosines, so that duplicates are exactly 0 apart.
        self.distances = squareform(pdist(self.vectors))
        self.diameter = float(self.distances.max())

    def __len__(self) -> int:
        return len(self.mass)


class Problem(NamedTuple):
    """Blocks of one cloud, as a boolean array of blocks x sentences with no empty row."""

    cloud: Cloud
    blocks: np.ndarray

    @property
    def edges(self) -> int:
        """The size of the first block's transportation problem."""
        size = int(self.blocks[0].sum())
        return size * (len(self.cloud) - size)
