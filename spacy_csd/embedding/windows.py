"""Embedding sentences of any length, in batches with little padding."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..util import ForkSafeLock

# Text that is cut inside a word can take a few more pieces when it is tokenized again.
CUT_MARGIN = 8

_TOKENIZING = ForkSafeLock()


def tokenize(tokenizer: Callable[..., Any], texts: Any, **options: Any) -> Any:
    """A tokenizer keeps its padding and truncation as state, so threads take turns at it."""
    with _TOKENIZING:
        return tokenizer(texts, **options)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(norms, 1e-12)).astype(np.float32)


def embed_in_windows(
    sentences: Sequence[str],
    tokenizer: Any,
    window: int,
    embed_batch: Callable[[list[str]], np.ndarray],
    pieces_per_batch: int,
) -> np.ndarray:
    """One unit vector for each of one or more sentences. Repeated sentences are embedded once.

    A sentence of more than `window` word pieces is cut into equal parts that fit, and gets the
    mean of their unit vectors.
    """
    distinct: dict[str, int] = {}
    rows = [distinct.setdefault(" ".join(text.split()), len(distinct)) for text in sentences]
    owners, parts, lengths = zip(*cut_to_fit(list(distinct), tokenizer, window))
    batches = list(tight_batches(np.array(lengths), pieces_per_batch))
    vectors = np.vstack([embed_batch([parts[index] for index in batch]) for batch in batches])
    pooled = np.zeros((len(distinct), vectors.shape[1]), dtype=np.float32)
    np.add.at(pooled, np.array(owners)[np.concatenate(batches)], unit_length(vectors))
    return unit_length(pooled)[rows]


def cut_to_fit(texts: list[str], tokenizer: Any, window: int) -> Iterator[tuple[int, str, int]]:
    """Yield each part as the index of its text, the part itself, and its length in pieces."""
    special = tokenizer.num_special_tokens_to_add()
    room = window - special
    encodings = tokenize(tokenizer, texts, add_special_tokens=False, verbose=False).encodings
    for index, (text, pieces) in enumerate(zip(texts, encodings)):
        if len(pieces) <= room:
            yield index, text, len(pieces) + special
            continue
        n_parts = -(-len(pieces) // max(1, room - CUT_MARGIN))
        offsets = pieces.offsets
        cuts = [offsets[part * len(pieces) // n_parts][0] for part in range(1, n_parts)]
        for start, end in zip([0, *cuts], [*cuts, len(text)]):
            yield index, text[start:end], len(pieces) // n_parts + special


def tight_batches(lengths: np.ndarray, pieces_per_batch: int) -> Iterator[np.ndarray]:
    """Longest first. A batch ends when it is full, or has wasted an eighth of that on padding."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = max(1, lengths[order[0]])
        padding = (longest - lengths[order[: max(1, pieces_per_batch // longest)]]).cumsum()
        count = max(1, int((padding <= pieces_per_batch // 8).sum()))
        yield order[:count]
        order = order[count:]
