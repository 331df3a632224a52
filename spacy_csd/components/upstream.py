"""Sentence vectors from the output of a spacy-transformers component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import to_numpy

from ..embedding.encoder import CPU_PIECES_PER_BATCH
from ..embedding.identity import fingerprint
from ..embedding.windows import embed_in_windows, unit_length

LONGEST_WINDOW = 512


class UpstreamEncoder:
    def __init__(self, nlp: Language) -> None:
        models = [getattr(component, "model", None) for _, component in nlp.components]
        found = [m for m in models if type(m).__module__.startswith("spacy_transformers.")]
        if not found:
            raise ValueError(
                'encoder="pipeline" needs a spacy-transformers component before this one. Call '
                'nlp.add_pipe("transformer") first, or leave out encoder to use the default.'
            )
        self.upstream: Any = found[-1]

    @property
    def tokenizer(self) -> Any:
        return self.upstream.tokenizer

    @property
    def fingerprint(self) -> str:
        """Not kept between calls, because the transformer may be in training."""
        if self.upstream.transformer is None:
            raise ValueError("The transformer has no weights yet. Call nlp.initialize() first.")
        pooling = "mean" if self._sees_single_sentences else "mean in context"
        return fingerprint(self.upstream.transformer.named_parameters(), pooling)

    @property
    def _sees_single_sentences(self) -> bool:
        return getattr(self.upstream.attrs["get_spans"], "__name__", "") == "get_sent_spans"

    def pool(self, doc: Doc, sentences: list[Span]) -> np.ndarray:
        """An n x d float32 array of unit vectors."""
        width = self.upstream.transformer.config.hidden_size
        vectors = np.zeros((len(sentences), width), dtype=np.float32)
        if not sentences:
            return vectors
        data = doc._.trf_data
        if not hasattr(data, "align"):
            raise ValueError(
                'encoder="pipeline" found no doc._.trf_data. Enable the transformer component, '
                "and put it before this one."
            )
        states = to_numpy(data.model_output.last_hidden_state)
        mask = to_numpy(data.wordpieces.attention_mask).astype(bool)
        pieces, counts = to_numpy(data.align.dataXd).ravel(), to_numpy(data.align.lengths)
        edges = np.concatenate([[0], counts.cumsum()])
        cut = []
        for index, span in enumerate(sentences):
            rows = pieces[edges[span.start] : edges[span.end]]
            if not counts[max(token.i for token in span if not token.is_space)]:
                cut.append(index)
            elif self._sees_single_sentences:  # With the special tokens, as `encode` pools.
                window = rows[0] // states.shape[1]
                vectors[index] = states[window, mask[window]].mean(axis=0)
            else:
                vectors[index] = states.reshape(-1, width)[rows].mean(axis=0)
        if cut:
            vectors[cut] = self.embed([sentences[index].text for index in cut])
        return unit_length(vectors)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Texts that are not in a Doc, and sentences whose ends the transformer dropped."""
        tokenizer, transformer = self.tokenizer, self.upstream.transformer

        def embed_batch(batch: list[str]) -> np.ndarray:
            inputs = tokenizer(batch, padding=True, return_tensors="pt").to(transformer.device)
            with torch.inference_mode():
                states = transformer.eval()(**inputs).last_hidden_state
            return (states * inputs["attention_mask"][:, :, None]).sum(1).float().cpu().numpy()

        window = min(tokenizer.model_max_length, LONGEST_WINDOW)
        return embed_in_windows(texts, tokenizer, window, embed_batch, CPU_PIECES_PER_BATCH)
