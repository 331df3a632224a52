"""The `csd_summary` component."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ..significance.blocks import block_size
from ..significance.curves import solver_for
from ..summary.block import best_block
from ..summary.model import DEFAULT_MODEL, STORE
from ..summary.overlap import overlap_summary
from ..util import checked_count, checked_share
from .embeddings import script_notes
from .resources import Model
from .sentences import as_prose, lower_words
from .sisters import Sister, SisterEmbeddings

USUAL_SENTENCES = 3


class Summary(Sister):
    """Picks the sentences that best sum up a text, in their order.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_summary", config={"n_sentences": 1})
    >>> doc = nlp("Oh well. Bees make honey from nectar. They like honey.")
    >>> list(doc.spans["csd_summary"])
    [Bees make honey from nectar.]
    """

    kind = "summary"
    methods = ("default", "overlap", "block")

    def __init__(
        self,
        embeddings: SisterEmbeddings,
        method: str,
        spans_key: str,
        n_sentences: Any,
        ratio: Any,
    ) -> None:
        super().__init__(embeddings, method, spans_key)
        self.n_sentences = checked_count("n_sentences", n_sentences, "the method's own")
        self.ratio = checked_share("ratio", ratio)
        if ratio == 0 or None not in (n_sentences, ratio):
            raise ValueError("A summary needs n_sentences or a ratio above 0, and not both.")
        if method == "default":
            self.ranker = Model(STORE, self.kind, DEFAULT_MODEL)
            self.resources.append(self.ranker)
        elif method == "overlap":
            self.do_without_encoder()

    def compute(self, docs: Sequence[Doc]) -> list[list[int]]:
        return [self._choose(doc) if len(doc._.csd_sent_words) else [] for doc in docs]

    def _choose(self, doc: Doc) -> list[int]:
        text = as_prose(doc)
        asked = self.n_sentences if self.ratio is None else block_size(self.ratio, len(text))
        if self.method == "overlap":
            return overlap_summary(lower_words(doc), text.paragraph_starts, asked)
        if script_notes(doc):
            return []
        count = asked or USUAL_SENTENCES
        if self.method == "block":
            solve = solver_for(self.embeddings.device)
            return best_block(text.vectors, text.sentence_words, count, solve)
        return self.ranker.require().choose(text, self.fingerprint(doc), count)

    def record(self, doc: Doc, result: list[int]) -> None:
        sentences = doc._.csd_sents
        self.set_spans(doc, [sentences[index] for index in result])
