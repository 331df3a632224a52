"""What the components that put spans on a Doc share."""

from collections.abc import Sequence
from typing import Any, ClassVar

from spacy.tokens import Doc, Span

from ...extensions import record_stage
from .. import checks
from ..base import Component
from ..stages import stages_of
from .supply import Supply


class SisterComponent(Component):
    stage: ClassVar[str]
    spans_key: str

    def __init__(self, supply: Supply, spans_key: str, method: str, needs_vectors: bool) -> None:
        super().__init__(supply.name, supply.n_threads)
        for other in stages_of(supply.nlp, SisterComponent):
            if other.name != self.name and other.spans_key == spans_key:
                raise ValueError(
                    f"The component {other.name!r} already sets doc.spans[{spans_key!r}]. "
                    f"Give {self.name!r} another spans_key."
                )
        self.supply, self.spans_key, self.method = supply, spans_key, method
        self.needs_vectors = needs_vectors
        self.parts.append(supply)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.supply.prepare(docs, self.needs_vectors)
        super().annotate(docs)

    def fingerprint(self, doc: Doc) -> str:
        return checks.require_stage(doc, "embeddings", self.name)["fingerprint"]

    def set_spans(self, doc: Doc, spans: list[Span], **details: Any) -> None:
        doc.spans[self.spans_key] = spans
        record = {"spans_key": self.spans_key, "method": self.method, **details}
        record_stage(doc, self.stage, record)
