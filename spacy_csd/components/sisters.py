"""What segments, summaries and claims share: getting their sentences, and setting their spans."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from spacy.tokens import Doc, Span

from ..extensions import SKIPPED, record_spans, require_stage, stage_settings
from .base import Component
from .embeddings import Embedded, Embeddings
from .resources import Manifest
from .sentences import Sentences


class SisterEmbeddings(Embeddings):
    """A sister's first stage. It gives a Doc only what that lacks, so a Doc is embedded once."""

    is_leader = False
    needs_vectors = uses_encoder = True

    def compute(self, docs: Sequence[Doc]) -> list[Embedded | None]:
        # If a component has moved a boundary since the leader ran, the score must not be lost.
        is_done = [self.encoder.has_leader and stage_settings(doc, "embeddings") for doc in docs]
        results = iter(super().compute([doc for doc, done in zip(docs, is_done) if not done]))
        return [None if done else next(results) for done in is_done]

    def lacks(self, doc: Doc, sentences: Sentences, fingerprint: Callable[[], str]) -> bool:
        """Vectors that a Doc arrives with are kept, unless the settings ask for others."""
        predates_layouts = doc._.csd_layout is None and doc._.csd_sent_bounds is not None
        if not (sentences.are_recorded(doc) or (predates_layouts and self.body_only is None)):
            return True
        if not self.needs_vectors or doc._.csd_embeddings is None:
            return self.needs_vectors
        is_replaced = bool(self.named) and super().lacks(doc, sentences, fingerprint)
        if is_replaced and doc._.csd1:
            warnings.warn(
                f"{self.name!r} embeds Docs again with {self.named}, which removes their curves "
                "and scores. Leave out those settings to keep them.",
                stacklevel=1,
            )
        return is_replaced

    def embed(self, docs: Sequence[Doc], found: Sequence[Sentences]) -> list[Embedded]:
        return super().embed(docs, found) if self.needs_vectors else list(map(Embedded, found))

    def load(self) -> None:
        if self.uses_encoder:
            super().load()

    def write(self, manifest: Manifest) -> None:
        if self.uses_encoder:
            super().write(manifest)

    def read(self, manifest: Manifest) -> None:
        if self.uses_encoder:
            super().read(manifest)


class Sister(Component):
    kind: ClassVar[str]
    methods: ClassVar[tuple[str, ...]]

    def __init__(self, embeddings: SisterEmbeddings, method: str, spans_key: str) -> None:
        super().__init__(embeddings.name, embeddings.n_threads, earlier=[embeddings])
        if method not in self.methods:
            raise ValueError(f"method={method!r} is unknown. Use one of {list(self.methods)}.")
        if spans_key == SKIPPED:
            raise ValueError(f"doc.spans[{SKIPPED!r}] is taken. Choose another spans_key.")
        self.embeddings, self.method, self.spans_key = embeddings, method, spans_key

    def do_without_encoder(self) -> None:
        if self.embeddings.named:
            raise ValueError(f"method={self.method!r} uses no encoder. Omit encoder and precision.")
        self.embeddings.needs_vectors = self.embeddings.uses_encoder = False

    def refuse_unless(self, method: str, **settings: Any) -> None:
        """Settings that only one method reads must not be accepted and then ignored."""
        for setting, value in settings.items():
            if value is not None and self.method != method:
                raise ValueError(
                    f"{setting} is a setting of method={method!r}. Set that, or omit it."
                )

    def fingerprint(self, doc: Doc) -> str:
        return require_stage(doc, "embeddings", self.name)["fingerprint"]

    def set_spans(self, doc: Doc, spans: list[Span], **details: Any) -> None:
        settings = {"spans_key": self.spans_key, "method": self.method, **details}
        record_spans(doc, self.kind, spans, settings)
