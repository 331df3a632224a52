"""The `csd_embeddings` component."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..embedding.encoder import SentenceEncoder
from ..extensions import record_stage
from ..significance.transport import check_sentence_count
from . import checks
from .base import Component
from .sentences import find_sentences, has_sentences, set_sentences
from .upstream import UpstreamEncoder


class Embedded(NamedTuple):
    sentences: list[Span]
    words: np.ndarray
    vectors: np.ndarray
    fingerprint: str


class EmbeddingsComponent(Component):
    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        encoder: str | None,
        device: str | None,
        precision: str,
        n_threads: int | None,
    ) -> None:
        super().__init__(name, checks.checked_threads(n_threads))
        self.encoder_name = checks.checked_encoder(nlp, encoder)
        self.precision = checks.checked_precision(precision)
        device = checks.checked_device(device)
        self.encoder: SentenceEncoder | UpstreamEncoder
        if encoder != "pipeline":
            self.encoder = SentenceEncoder(self.encoder_name, device, precision)
        elif precision == "float32":
            self.encoder = UpstreamEncoder(nlp)
        else:
            raise ValueError(
                'With encoder="pipeline" the transformer sets the precision. Leave out precision.'
            )

    def predict(self, docs: Sequence[Doc]) -> list[Embedded | None]:
        """None for a Doc that already has this encoder's vectors for the same sentences."""
        found = [find_sentences(doc) for doc in docs]
        for spans, _ in found:
            check_sentence_count(len(spans))
        fingerprint = self.encoder.fingerprint
        needed = {
            index: spans
            for index, (doc, (spans, _)) in enumerate(zip(docs, found))
            if not self._is_current(doc, spans, fingerprint)
        }
        if isinstance(self.encoder, UpstreamEncoder):
            vectors = [self.encoder.pool(docs[index], spans) for index, spans in needed.items()]
        else:
            stacked = self.encoder.embed([span.text for spans in needed.values() for span in spans])
            ends = np.cumsum([len(spans) for spans in needed.values()], dtype=int)
            # Copies, or one Doc that is kept would keep the whole batch's vectors alive.
            vectors = [own.copy() for own in np.split(stacked, ends[:-1])]
        embedded = {i: Embedded(*found[i], own, fingerprint) for i, own in zip(needed, vectors)}
        return [embedded.get(index) for index in range(len(docs))]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Embedded | None]) -> None:
        for doc, embedded in zip(docs, predictions):
            if embedded is None:
                continue
            set_sentences(doc, embedded.sentences, embedded.words)
            doc._.csd_embeddings = embedded.vectors
            made_by = {"encoder": self.encoder_name, "fingerprint": embedded.fingerprint}
            record_stage(doc, "embeddings", {**made_by, "precision": self.precision})

    def save(self, folder: Path) -> None:
        if isinstance(self.encoder, SentenceEncoder):
            self.encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        if isinstance(self.encoder, SentenceEncoder):
            if not (folder / "encoder").is_dir():  # Or the path would be tried as a hub name.
                raise FileNotFoundError(f"The saved pipeline has lost {folder / 'encoder'}.")
            self.encoder.load(str(folder / "encoder"))

    def _is_current(self, doc: Doc, sentences: list[Span], fingerprint: str) -> bool:
        made = checks.stage_settings(doc, "embeddings")
        return (
            made is not None
            and (made["fingerprint"], made["precision"]) == (fingerprint, self.precision)
            and has_sentences(doc, sentences)
        )
