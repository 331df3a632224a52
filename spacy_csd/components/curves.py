"""The `csd_curves` component, and a Doc's curves under any measure."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from ..embedding.encoder import SentenceEncoder
from ..embedding.identity import same_encoder
from ..embedding.pieces import embed_pieces
from ..embedding.windows import tokenize
from ..extensions import record_stage, require_stage, stage_settings
from ..significance import measures
from ..significance.curves import TextCurves, compute_curves, measure_curves, solver_for
from ..significance.settings import BUILT_IN_MEASURES, CurveSettings
from ..util import SetupError
from .embeddings import script_notes
from .encoders import EncoderUser
from .resources import IdfTable
from .sentences import sentence_texts


class Curves(EncoderUser):
    """Gives an embedded Doc its Content Significance Distributions.

    `doc._.csd1[c]` scores blocks of a share c of the sentences by how well they stand for the whole
    text, best first. `doc._.csd2` has the scores of the best single sentences, in their places.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_embeddings")
    >>> _ = nlp.add_pipe("csd_curves", config={"sizes": [0.5]})
    >>> len(nlp("Bees fly. They hum. Honey is sweet. It keeps.")._.csd1[0.5])
    6
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        settings: CurveSettings,
        *,
        idf: str | None,
        device: str | None,
        n_threads: int | None,
    ) -> None:
        super().__init__(vocab, name, device=device, n_threads=n_threads)
        _check_measure(settings.measure)
        if idf is not None and settings.measure != "word":
            raise ValueError('idf weighs words. Set measure="word", or leave out idf.')
        self._settings = settings
        self.idf = None if idf is None else IdfTable(idf)
        self.resources += [self.idf] if self.idf else []

    @property
    def settings(self) -> CurveSettings:
        return replace(self._settings, idf=self.idf.get().digest if self.idf else None)

    def compute(self, docs: Sequence[Doc]) -> list[TextCurves | None]:
        for doc in docs:
            require_stage(doc, "embeddings", self.name)
        return missing_curves(docs, self.settings, self, self.idf)

    def record(self, doc: Doc, result: TextCurves | None) -> None:
        if result is None:
            return
        doc._.csd1 = result.csd1
        doc._.csd1_extremes = result.extremes
        doc._.csd2 = result.csd2
        doc._.csd_features = result.features
        doc._.csd_sent_significance = result.significance
        doc._.csd_exact = result.exact
        record_stage(doc, "curves", asdict(self.settings))
        for span, significance in zip(doc._.csd_sents, result.significance.tolist()):
            span._.csd_significance = significance


def missing_curves(
    docs: Sequence[Doc], settings: CurveSettings, stage: EncoderUser, idf: IdfTable | None
) -> list[TextCurves | None]:
    """Each embedded Doc's curves under `settings`, or None where it has just those already."""
    stored = (stage_settings(doc, "curves") for doc in docs)
    is_needed = [made is None or CurveSettings(**made) != settings for made in stored]
    needed = [doc for doc, need in zip(docs, is_needed) if need]
    nothing = (np.empty((0, 0)), np.empty(0))
    texts = [
        nothing if script_notes(doc) else (doc._.csd_embeddings, doc._.csd_sent_words)
        for doc in needed
    ]
    if settings.measure == "sentence":
        computed = iter(compute_curves(texts, settings, stage.device))
    else:
        computed = (
            measure_curves(text, _measure(doc, settings, stage, idf), settings)
            if len(text[1])
            else TextCurves.of_nothing(settings)
            for doc, text in zip(needed, texts)
        )
    return [next(computed) if need else None for need in is_needed]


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


def _check_measure(measure: str) -> None:
    if measure not in BUILT_IN_MEASURES and not registry.has("misc", measure):
        raise SetupError(
            f'measure={measure!r} is unknown. Use "sentence", "word" or "text", or first '
            f"register yours: @spacy.registry.misc({measure!r})"
        )


def _measure(
    doc: Doc, settings: CurveSettings, stage: EncoderUser, idf: IdfTable | None
) -> measures.Measure:
    name, encoder = settings.measure, stage.encoder.backend
    _check_measure(name)
    if name not in BUILT_IN_MEASURES:
        return RegisteredMeasure(name, doc)
    used = require_stage(doc, "embeddings", stage.name)["fingerprint"]
    if not (isinstance(encoder, SentenceEncoder) and same_encoder(used, encoder.fingerprint)):
        raise SetupError(
            f"measure={name!r} encodes text again, so {stage.name!r} must be added after the "
            'csd_embeddings that embeds the Doc, with an encoder other than "pipeline".'
        )
    sentences = sentence_texts(doc)
    if name == "text":
        _check_length(doc._.csd_sent_words.sum(), measures.MAX_WORDS_TO_ENCODE, "words", name)
        return measures.TextCosine(sentences, encoder.embed)
    n_pieces = len(tokenize(encoder.tokenizer, " ".join(sentences), verbose=False)["input_ids"])
    _check_length(n_pieces, measures.MAX_PIECES, "word pieces", name)
    vectors, pieces, words = zip(*embed_pieces(encoder, sentences))
    if settings.idf is None:
        masses = measures.sentence_idf(pieces)
    elif idf is not None and settings.idf == idf.get().digest:
        masses = measures.table_idf(pieces, words, idf.get().weights)
    else:
        raise SetupError("The model was trained with an IDF table. Set idf to the same one.")
    return measures.WordMover(vectors, masses, solver_for(stage.device))


def _check_length(count: int, limit: int, unit: str, measure: str) -> None:
    if count > limit:
        raise ValueError(
            f"This text has {count:,} {unit}, and measure={measure!r} takes {limit:,}. "
            'Split it, or use measure="sentence".'
        )
