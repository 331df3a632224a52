"""The `csd_summary` component."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ...significance.blocks import block_size
from ...significance.curves import solver_for
from ...summary.block import best_block
from ...summary.model import DEFAULT_MODEL, STORE
from ...summary.overlap import overlap_summary
from .. import checks
from ..slot import ModelSlot
from ..texts import as_prose, lower_words
from .base import SisterComponent
from .supply import Supply

USUAL_SENTENCES = 3


class SummaryComponent(SisterComponent):
    stage = "summary"

    def __init__(
        self, supply: Supply, spans_key: str, method: str, n_sentences: Any, ratio: Any
    ) -> None:
        checks.checked_method(method, ["overlap", "block"])
        super().__init__(supply, spans_key, method, needs_vectors=method != "overlap")
        self.n_sentences = checks.checked_count("n_sentences", n_sentences, "the method's own")
        self.ratio = checks.checked_share("ratio", ratio)
        if ratio == 0 or None not in (n_sentences, ratio):
            raise ValueError("A summary needs n_sentences or a ratio above 0, and not both.")
        if method == "default":
            self.slot = ModelSlot(STORE, self.stage, DEFAULT_MODEL)
            self.parts.append(self.slot)
        elif method == "overlap":
            supply.do_without_encoder(method)

    def predict(self, docs: Sequence[Doc]) -> list[list[int]]:
        return [self._choose(doc) if len(doc._.csd_sent_words) else [] for doc in docs]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[list[int]]) -> None:
        for doc, chosen in zip(docs, predictions):
            sentences = doc._.csd_sents
            self.set_spans(doc, [sentences[index] for index in chosen])

    def _choose(self, doc: Doc) -> list[int]:
        text = as_prose(doc)
        asked = self.n_sentences if self.ratio is None else block_size(self.ratio, len(text))
        if self.method == "overlap":
            return overlap_summary(lower_words(doc), text.paragraph_starts, asked)
        count = asked or USUAL_SENTENCES
        if self.method == "block":
            solve = solver_for(self.supply.device)
            return best_block(text.vectors, text.sentence_words, count, solve)
        return self.slot.require().choose(text, self.fingerprint(doc), count)
