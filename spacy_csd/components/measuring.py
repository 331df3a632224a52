"""Computing a Doc's curves under any measure."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..corpus.wordlists import read_idf
from ..embedding.encoder import SentenceEncoder
from ..embedding.pieces import embed_pieces
from ..significance import measures
from ..significance.curves import Curves, compute_curves, measure_curves, solver_for
from ..significance.settings import BUILT_IN_MEASURES, CurveSettings
from . import checks


class RegisteredMeasure(measures.Measure):
    """A user's function of a Doc and its blocks."""

    def __init__(self, name: str, doc: Doc) -> None:
        self.name, self.doc = name, doc
        self.function: Callable[[Doc, np.ndarray], np.ndarray] = registry.misc.get(name)()

    def __call__(self, blocks: np.ndarray) -> np.ndarray:
        scores = np.asarray(self.function(self.doc, blocks), dtype=np.float64)
        if scores.shape != (len(blocks),) or not np.isfinite(scores).all():
            raise ValueError(f"The measure {self.name!r} must give each block one finite number.")
        return scores


class Measurer:
    """What the measures need besides the Doc. In `csd`, both stages share one."""

    def __init__(self, encoder: object, device: str | None) -> None:
        self.encoder = encoder
        self.device = checks.checked_device(device)
        self.idf: dict[str, float] | None = None
        self.idf_digest: str | None = None

    def read_idf(self, path: Path) -> None:
        table = read_idf(path)
        self.idf = table
        self.idf_digest = hashlib.sha256(repr(sorted(table.items())).encode()).hexdigest()[:16]

    def check(self, measure: str) -> None:
        if measure in ("word", "text"):
            self._own_encoder(measure)
        elif measure not in BUILT_IN_MEASURES and not registry.has("misc", measure):
            raise ValueError(
                f'measure={measure!r} is unknown. Use "sentence", "word" or "text", or first '
                f"register yours: @spacy.registry.misc({measure!r})"
            )

    def missing_curves(self, docs: Sequence[Doc], settings: CurveSettings) -> list[Curves | None]:
        """Each embedded Doc's curves under `settings`, or None where it has just those already."""
        stored = (checks.stage_settings(doc, "curves") for doc in docs)
        is_needed = [made is None or CurveSettings(**made) != settings for made in stored]
        needed = [doc for doc, need in zip(docs, is_needed) if need]
        texts = [(doc._.csd_embeddings, doc._.csd_sent_words) for doc in needed]
        if settings.measure == "sentence":
            computed = iter(compute_curves(texts, settings, self.device))
        else:
            computed = (
                measure_curves(text, self._measure(doc, settings), settings)
                if len(text[1])
                else Curves.of_nothing(settings)
                for doc, text in zip(needed, texts)
            )
        return [next(computed) if need else None for need in is_needed]

    def _measure(self, doc: Doc, settings: CurveSettings) -> measures.Measure:
        name = settings.measure
        self.check(name)
        if name not in BUILT_IN_MEASURES:
            return RegisteredMeasure(name, doc)
        encoder = self._own_encoder(name)
        sentences = [span.text for span in doc._.csd_sents]
        if name == "text":
            _check_length(doc._.csd_sent_words.sum(), measures.MAX_WORDS_TO_ENCODE, "words", name)
            return measures.TextCosine(sentences, encoder.embed)
        n_pieces = len(encoder.tokenizer(doc.text, verbose=False)["input_ids"])
        _check_length(n_pieces, measures.MAX_PIECES, "word pieces", name)
        vectors, pieces, words = zip(*embed_pieces(encoder, sentences))
        if settings.idf is None:
            masses = measures.sentence_idf(pieces)
        elif self.idf is not None and settings.idf == self.idf_digest:
            masses = measures.table_idf(pieces, words, self.idf)
        else:
            raise ValueError("The model was trained with an IDF table. Set idf to the same one.")
        return measures.WordMover(vectors, masses, solver_for(self.device))

    def _own_encoder(self, measure: str) -> SentenceEncoder:
        if not isinstance(self.encoder, SentenceEncoder):
            raise ValueError(
                f"measure={measure!r} encodes text again, so it needs csd_embeddings before it, "
                'with an encoder other than "pipeline".'
            )
        return self.encoder


def _check_length(count: int, limit: int, unit: str, measure: str) -> None:
    if count > limit:
        raise ValueError(
            f"This text has {count:,} {unit}, and measure={measure!r} takes {limit:,}. "
            'Split it, or use measure="sentence".'
        )
