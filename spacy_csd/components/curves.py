"""The `csd_curves` component."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import record_stage
from ..significance.curves import Curves
from ..significance.settings import CurveSettings
from . import checks
from .base import Component
from .measuring import Measurer

IDF_FILE = "idf.json"


class CurvesComponent(Component):
    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: CurveSettings,
        measurer: Measurer,
        *,
        idf: str | None,
        n_threads: int | None,
    ) -> None:
        super().__init__(name, checks.checked_threads(n_threads))
        checks.refuse_second_writer(nlp, name, "doc._.csd1")
        measurer.check(settings.measure)
        if idf is not None and settings.measure != "word":
            raise ValueError('idf weighs words. Set measure="word", or leave out idf.')
        self._settings, self._idf_path, self.measurer = settings, idf, measurer
        if not checks.from_config():
            self._settings = self.settings

    @property
    def settings(self) -> CurveSettings:
        if self._idf_path is not None and self.measurer.idf is None:
            self.measurer.read_idf(Path(self._idf_path))
        return replace(self._settings, idf=self.measurer.idf_digest)

    def predict(self, docs: Sequence[Doc]) -> list[Curves | None]:
        for doc in docs:
            checks.require_stage(doc, "embeddings", self.name)
        return self.measurer.missing_curves(docs, self.settings)

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Curves | None]) -> None:
        settings = asdict(self.settings)
        for doc, curves in zip(docs, predictions):
            if curves is None:
                continue
            doc._.csd1 = curves.csd1
            doc._.csd1_extremes = curves.extremes
            doc._.csd2 = curves.csd2
            doc._.csd_features = curves.features
            doc._.csd_sent_significance = curves.significance
            doc._.csd_exact = curves.exact
            record_stage(doc, "curves", dict(settings))
            for span, significance in zip(doc._.csd_sents, curves.significance.tolist()):
                span._.csd_significance = significance

    def save(self, folder: Path) -> None:
        if self.settings.idf is not None:
            srsly.write_json(folder / IDF_FILE, self.measurer.idf)

    def load(self, folder: Path) -> None:
        if self._idf_path is not None:
            self.measurer.read_idf(folder / IDF_FILE)
