"""From analysed Docs to what the scorers and their trainer take."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..embedding.lexicon import whole_words
from ..organization.essay import Essay
from ..organization.model import Source
from ..organization.training import Trainer
from ..significance.curves import FEATURE_POSITIONS
from ..significance.settings import CurveSettings
from .curves import CurvesComponent
from .embeddings import EmbeddingsComponent
from .measuring import Measurer
from .stages import find_stage
from .texts import as_prose

# Where a reference Doc keeps its label: `cats` holds any float and survives every DocBin.
LABEL = "organization"


def as_essay(doc: Doc) -> Essay:
    significance = doc._.csd_sent_significance
    features = _by_size(doc._.csd_features)
    text = as_prose(doc)
    return Essay(text.raw_sentences, text.vectors, text.sentence_words, significance, features)


def with_curves(
    pairs: Sequence[tuple[Doc, Essay]], settings: CurveSettings, measurer: Measurer
) -> list[Essay]:
    """The essays with curves under `settings`, whatever made their Docs' own."""
    missing = measurer.missing_curves([doc for doc, _ in pairs], settings)
    return [
        essay
        if curves is None
        else replace(
            essay, significance=curves.significance, csd1_features=_by_size(curves.features)
        )
        for (_, essay), curves in zip(pairs, missing)
    ]


def trainer_for(nlp: Language, **options: Any) -> Trainer:
    """A trainer for the essays that `nlp` analyses."""
    embeddings, curves = find_stage(nlp, EmbeddingsComponent), find_stage(nlp, CurvesComponent)
    source = Source(embeddings.encoder_name, embeddings.encoder.fingerprint, curves.settings)
    return Trainer(source, whole_words(embeddings.encoder.tokenizer), **options)


def _by_size(features: dict[str, float | None]) -> np.ndarray:
    return np.array(list(features.values()), dtype=float).reshape(-1, len(FEATURE_POSITIONS))
