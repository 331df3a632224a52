"""The `csd_curves` component."""

from collections.abc import Sequence
from dataclasses import asdict

from spacy.language import Language
from spacy.tokens import Doc

from ..significance.curves import Curves, compute_curves
from ..significance.settings import CurveSettings
from . import checks
from .base import Component


def missing_curves(
    docs: Sequence[Doc], settings: CurveSettings, device: str
) -> list[Curves | None]:
    """Each embedded Doc's curves under `settings`, or None where it has just those already."""
    stored = (checks.stage_settings(doc, "curves") for doc in docs)
    needed = [made is None or CurveSettings(**made) != settings for made in stored]
    texts = [(d._.csd_embeddings, d._.csd_sent_words) for d, need in zip(docs, needed) if need]
    computed = iter(compute_curves(texts, settings, device))
    return [next(computed) if need else None for need in needed]


class CurvesComponent(Component):
    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: CurveSettings,
        *,
        device: str | None,
        n_threads: int | None,
    ) -> None:
        super().__init__(name, checks.checked_threads(n_threads))
        checks.refuse_second_writer(nlp, name, "doc._.csd1")
        self.settings = settings
        self.device = checks.checked_device(device)

    def predict(self, docs: Sequence[Doc]) -> list[Curves | None]:
        for doc in docs:
            checks.require_stage(doc, "embeddings", self.name)
        return missing_curves(docs, self.settings, self.device)

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Curves | None]) -> None:
        for doc, curves in zip(docs, predictions):
            if curves is None:
                continue
            doc._.csd1 = curves.csd1
            doc._.csd2 = curves.csd2
            doc._.csd_features = curves.features
            doc._.csd_sent_significance = curves.significance
            doc._.csd_exact = curves.exact
            doc._.csd_settings = {**doc._.csd_settings, "curves": asdict(self.settings)}
            for span, significance in zip(doc._.csd_sents, curves.significance.tolist()):
                span._.csd_significance = significance
