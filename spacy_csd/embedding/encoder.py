"""A sentence-transformers model, loaded on first use."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from ..util import LOADING, Lazy
from .files import load_model, save_model
from .identity import fingerprint
from .linear import speed_up
from .vocabulary import Vocabulary
from .windows import embed_in_windows, tokenize

# Small batches stay in a CPU's cache; a GPU needs large ones to be busy.
CPU_PIECES_PER_BATCH = 1024
GPU_PIECES_PER_BATCH = 32_768


class Loaded(NamedTuple):
    model: Any
    fingerprint: str
    vocabulary: Vocabulary
    prompt: str | None
    window: int  # The pieces that are left beside the prompt.


class SentenceEncoder:
    def __init__(self, name: str, device: str = "cpu", precision: str = "float32") -> None:
        self.name, self.device, self.precision = name, device, precision
        self.as_format_1 = False
        self._loaded = Lazy(partial(_load, name, device, precision))

    @property
    def model(self) -> Any:
        return self._loaded.get().model

    @property
    def fingerprint(self) -> str:
        return self._loaded.get().fingerprint

    @property
    def vocabulary(self) -> Vocabulary:
        return self._loaded.get().vocabulary

    @property
    def tokenizer(self) -> Any:
        return self.model.tokenizer

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        """An n x d float32 array of unit vectors."""
        if not sentences:
            return np.empty((0, self.model.get_embedding_dimension()), dtype=np.float32)
        window = self._loaded.get().window
        budget = CPU_PIECES_PER_BATCH if self.device == "cpu" else GPU_PIECES_PER_BATCH
        return embed_in_windows(sentences, self.tokenizer, window, self._embed_batch, budget)

    def save(self, folder: Path) -> None:
        with LOADING:
            save_model(self.model, folder)

    def read(self, folder: Path, as_format_1: bool) -> None:
        """Take the weights that `save` wrote, in place of those that the name stands for.

        Format 1 ignored `truncate_dim` and the window, and the models saved with it expect that.
        """
        with LOADING:
            self._loaded.set(_load(str(folder), self.device, self.precision, as_format_1))
        self.as_format_1 = as_format_1

    def _embed_batch(self, texts: list[str]) -> np.ndarray:
        from sentence_transformers.util import batch_to_device

        model, prompt = self.model, self._loaded.get().prompt
        features = batch_to_device(tokenize(model.preprocess, texts, prompt=prompt), self.device)
        with torch.inference_mode():
            return model(features)["sentence_embedding"][:, : model.truncate_dim].cpu().numpy()


def _load(source: str, device: str, precision: str, as_format_1: bool = False) -> Loaded:
    model = load_model(source, device)
    speed_up(model, device, precision)
    prompt = model.prompts.get(model.default_prompt_name)
    pooling = "".join(str(getattr(module, "pooling_mode", "")) for module in model) + (prompt or "")
    with model.truncate_embeddings(None):
        full_width = model.get_embedding_dimension()
    if as_format_1:
        model.truncate_dim = None
    elif model.get_embedding_dimension() != full_width:
        pooling += f" first {model.truncate_dim}"
    window = model.max_seq_length
    identity = fingerprint(model.named_parameters(), pooling, None if as_format_1 else window)
    room = window - len(model.tokenizer.tokenize(prompt or ""))
    return Loaded(model, identity, Vocabulary(model.tokenizer), prompt, room)
