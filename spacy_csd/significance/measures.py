"""Ways to score a block other than moving whole sentences."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from .estimate import estimate_distances, needs_estimate
from .transport import MAX_SENTENCES, Cloud, Problem, Solver

MAX_PIECES = MAX_SENTENCES
MAX_WORDS_TO_ENCODE = 20_000
BLOCKS_AT_ONCE = 64


class Measure:
    """Scores the blocks of one text, given as a boolean array of blocks x sentences."""

    exact = True  # Turns False once it has estimated.

    def __call__(self, blocks: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class WordMover(Measure):
    """The original MoverScore: 1 / (1 + EMD) between clouds of contextual word pieces.

    Each sentence is encoded on its own, so a block's pieces are some of the text's, and the
    solver's reduction to block against rest holds.
    """

    def __init__(
        self, vectors: Sequence[np.ndarray], masses: Sequence[np.ndarray], solve: Solver
    ) -> None:
        self.owners = np.repeat(np.arange(len(masses)), [len(mass) for mass in masses])
        self.cloud = Cloud(np.vstack(vectors), np.concatenate(masses))
        self.solve = solve

    def __call__(self, blocks: np.ndarray) -> np.ndarray:
        problem = Problem(self.cloud, np.ascontiguousarray(blocks[:, self.owners]))
        # A sentence's own significance is shown to people, so it is never estimated.
        if blocks[0].sum() > 1 and needs_estimate(problem):
            self.exact = False
            return 1 / (1 + estimate_distances(problem, self.solve))
        return 1 / (1 + self.solve([problem])[0])


class TextCosine(Measure):
    """The cosine between a block and the whole, each encoded as one text."""

    def __init__(
        self, sentences: Sequence[str], embed: Callable[[Sequence[str]], np.ndarray]
    ) -> None:
        self.sentences = np.array(sentences, dtype=object)
        self.embed = embed
        self.whole = embed([" ".join(sentences)])[0].astype(np.float64)

    def __call__(self, blocks: np.ndarray) -> np.ndarray:
        groups = np.array_split(blocks, -(-len(blocks) // BLOCKS_AT_ONCE))
        texts = ([" ".join(self.sentences[block]) for block in group] for group in groups)
        cosines = np.concatenate([self.embed(group) @ self.whole for group in texts])
        return np.where(blocks.all(axis=1), 1.0, np.clip(cosines, -1, 1))


def sentence_idf(pieces: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """1 + ln((1 + n) / (1 + sentences that have the piece)), which is never 0."""
    frequency = Counter(piece for sentence in pieces for piece in set(sentence))
    counts = (np.array([frequency[piece] for piece in sentence]) for sentence in pieces)
    return [1 + np.log((1 + len(pieces)) / (1 + count)) for count in counts]


def table_idf(
    pieces: Sequence[Sequence[str]], words: Sequence[Sequence[str]], table: Mapping[str, float]
) -> list[np.ndarray]:
    """The weight of a piece's word, or else of the piece, or else the table's highest."""
    highest = max(table.values())
    weights = (
        [table.get(word, table.get(piece, highest)) for piece, word in zip(*sentence)]
        for sentence in zip(pieces, words)
    )
    return [np.maximum(sentence, 1e-9 * highest) for sentence in weights]
