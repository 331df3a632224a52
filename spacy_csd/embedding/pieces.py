"""A vector for each word piece of a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from .encoder import CPU_PIECES_PER_BATCH, SentenceEncoder
from .windows import cut_to_fit, tight_batches, tokenize, unit_length


class Pieces(NamedTuple):
    vectors: np.ndarray
    pieces: list[str]
    words: list[str]  # The word that each piece is part of, in lower case.


def embed_pieces(encoder: SentenceEncoder, sentences: Sequence[str]) -> list[Pieces]:
    """The last layer's unit vectors, without special tokens and punctuation."""
    model, tokenizer = encoder.model, encoder.tokenizer
    texts = [" ".join(sentence.split()) for sentence in sentences]
    owners, parts, lengths = zip(*cut_to_fit(texts, tokenizer, model.max_seq_length))
    found: dict[int, Pieces] = {}
    for batch in tight_batches(np.array(lengths), CPU_PIECES_PER_BATCH):
        inputs = tokenize(tokenizer, [parts[i] for i in batch], padding=True, return_tensors="pt")
        with torch.inference_mode():
            output = model[0]({name: ids.to(encoder.device) for name, ids in inputs.items()})
        states = output["token_embeddings"].cpu().numpy()
        for index, encoding, vectors in zip(batch.tolist(), inputs.encodings, states):
            part = parts[index]
            spelt = (part[start:end] for start, end in encoding.offsets)
            # A sentence of symbols alone still needs one point to carry its mass.
            kept = [i for i, text in enumerate(spelt) if any(map(str.isalnum, text))] or [0]
            tokens, word_ids = encoding.tokens, encoding.word_ids
            spans = (encoding.word_to_chars(word_ids[i] or 0) or (0, 0) for i in kept)
            words = [part[start:end].strip().lower() for start, end in spans]
            found[index] = Pieces(unit_length(vectors[kept]), [tokens[i] for i in kept], words)

    by_sentence: list[list[Pieces]] = [[] for _ in sentences]
    for index, owner in enumerate(owners):
        by_sentence[owner].append(found[index])
    return [
        Pieces(
            np.vstack([part.vectors for part in sentence]),
            [piece for part in sentence for piece in part.pieces],
            [word for part in sentence for word in part.words],
        )
        for sentence in by_sentence
    ]
