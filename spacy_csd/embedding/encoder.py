"""A sentence-transformers model, loaded on first use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .identity import fingerprint
from .linear import speed_up
from .windows import embed_in_windows

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Small batches stay in a CPU's cache; a GPU needs large ones to be busy.
CPU_PIECES_PER_BATCH = 1024
GPU_PIECES_PER_BATCH = 32_768


class SentenceEncoder:
    def __init__(self, name: str, device: str = "cpu", precision: str = "float32") -> None:
        self.name = name
        self.device = device
        self.precision = precision
        self._model: Any = None
        self._fingerprint = ""

    @property
    def model(self) -> Any:
        if self._model is None:
            self.load(self.name)
        return self._model

    @property
    def fingerprint(self) -> str:
        if self._model is None:
            self.load(self.name)
        return self._fingerprint

    @property
    def tokenizer(self) -> Any:
        return self.model.tokenizer

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        """An n x d float32 array of unit vectors."""
        model = self.model
        if not sentences:
            return np.empty((0, model.get_embedding_dimension()), dtype=np.float32)
        window = model.max_seq_length - len(model.tokenizer.tokenize(self._prompt or ""))
        budget = CPU_PIECES_PER_BATCH if self.device == "cpu" else GPU_PIECES_PER_BATCH
        return embed_in_windows(sentences, model.tokenizer, window, self._embed_batch, budget)

    def load(self, source: str) -> None:
        """Take the weights from a hub name or a folder. No pickle is read and no code is run."""
        from sentence_transformers import SentenceTransformer

        options = {"use_safetensors": True, "dtype": torch.float32}
        try:
            with _no_progress_bars():
                model = SentenceTransformer(
                    source, device=self.device, trust_remote_code=False, model_kwargs=options
                )
        except (OSError, ValueError) as error:
            raise OSError(
                f"Could not load the encoder {source!r}. Set encoder to the Hugging Face name or "
                "the folder of a sentence-transformers model with safetensors weights. A name "
                f"needs a connection the first time. The cause: {error}"
            ) from error
        if not getattr(model.tokenizer, "is_fast", False):
            raise ValueError(
                f"The encoder {source!r} is not a transformer with a fast tokenizer. "
                f"Set encoder to one that is, such as {ENGLISH_ENCODER!r}."
            )
        speed_up(model.eval(), self.device, self.precision)
        self._model = model
        pooling = "".join(str(getattr(module, "pooling_mode", "")) for module in model)
        self._fingerprint = fingerprint(model.named_parameters(), pooling + (self._prompt or ""))

    def save(self, folder: Path) -> None:
        with _no_progress_bars():
            self.model.save(str(folder), create_model_card=False)

    @property
    def _prompt(self) -> str | None:
        return self.model.prompts.get(self.model.default_prompt_name)

    def _embed_batch(self, texts: list[str]) -> np.ndarray:
        from sentence_transformers.util import batch_to_device

        features = batch_to_device(self.model.preprocess(texts, prompt=self._prompt), self.device)
        with torch.inference_mode():
            return self.model(features)["sentence_embedding"].cpu().numpy()


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    was_enabled = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if was_enabled:
            logging.enable_progress_bar()
