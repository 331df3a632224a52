"""The `csd_segments` component."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...segmentation.boundaries import choose_boundaries
from ...segmentation.cohesion import shift_probabilities
from ...segmentation.model import DEFAULT_MODEL, STORE
from .. import checks
from ..slot import ModelSlot
from ..texts import as_prose
from .base import SisterComponent
from .cohesion import Cohesion
from .supply import Supply


class Segmented(NamedTuple):
    boundaries: list[int]
    points: np.ndarray | None = None


class SegmentsComponent(SisterComponent):
    stage = "segments"

    def __init__(
        self, supply: Supply, spans_key: str, n_segments: Any, cohesion: Cohesion | None
    ) -> None:
        method = "default" if cohesion is None else "cohesion"
        super().__init__(supply, spans_key, method, needs_vectors=cohesion is None)
        self.n_segments = checks.checked_count("n_segments", n_segments, "as many as it finds")
        self.cohesion = cohesion
        if cohesion is None:
            self.slot = ModelSlot(STORE, self.stage, DEFAULT_MODEL)
        else:
            supply.do_without_encoder(method)
        self.parts.append(cohesion or self.slot)

    def predict(self, docs: Sequence[Doc]) -> list[Segmented]:
        return [self._segment(doc) for doc in docs]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Segmented]) -> None:
        for doc, (boundaries, points) in zip(docs, predictions):
            sentences = doc._.csd_sents
            edges = [0, *(sentences[index].start for index in boundaries), len(doc)]
            self.set_spans(doc, [doc[a:b] for a, b in itertools.pairwise(edges) if a < b])
            doc._.csd_segment_map = points

    def _segment(self, doc: Doc) -> Segmented:
        if self.cohesion is None:
            probabilities = self.slot.require().probabilities(as_prose(doc), self.fingerprint(doc))
            return Segmented(choose_boundaries(probabilities, self.n_segments))
        points = self.cohesion.points(doc)
        boundaries = choose_boundaries(shift_probabilities(points), self.n_segments)
        return Segmented(boundaries, points[:, :2].copy())
