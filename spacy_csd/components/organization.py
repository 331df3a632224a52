"""The `csd_organization` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..evaluation.metrics import agreement
from ..extensions import record_stage
from ..organization.essay import Essay
from ..organization.model import DEFAULT_MODEL, STORE, Assessment, OrganizationModel
from ..organization.notes import Note, note
from ..organization.training import check_labels
from . import checks
from .base import Component
from .essays import LABEL, as_essay, trainer_for, with_curves
from .measuring import Measurer
from .slot import ModelSlot


class OrganizationComponent(Component):
    def __init__(
        self,
        name: str,
        measurer: Measurer,
        *,
        organization_model: str | None,
        n_threads: int | None,
    ) -> None:
        super().__init__(name, checks.checked_threads(n_threads))
        self.measurer = measurer
        advice = '"default", None for no scores, or the folder that `spacy-csd train` wrote'
        source = DEFAULT_MODEL if organization_model == "default" else organization_model
        self.slot = ModelSlot(STORE, "organization", source, "organization_model", advice)
        self.parts.append(self.slot)

    # Not called `model`: spaCy takes an attribute of that name for a thinc model.
    @property
    def organization_model(self) -> OrganizationModel | None:
        return self.slot.get()

    @organization_model.setter
    def organization_model(self, model: OrganizationModel | None) -> None:
        self.slot.set(model)

    def predict(self, docs: Sequence[Doc]) -> list[Assessment]:
        model = self.organization_model
        if model is None:
            return [Assessment([note("no_model", "The pipeline has no scorer.")]) for _ in docs]
        for doc in docs:
            checks.require_stage(doc, "curves", self.name)
        essays = [as_essay(doc) for doc in docs]
        # Refuse before the model computes curves of its own, which a novel should be spared.
        refusals = [self._refusals(doc, essay, model) for doc, essay in zip(docs, essays)]
        accepted = [pair for pair, reasons in zip(zip(docs, essays), refusals) if not reasons]
        assessed = iter(model.score(with_curves(accepted, model.source.curves, self.measurer)))
        return [Assessment(reasons) if reasons else next(assessed) for reasons in refusals]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Assessment]) -> None:
        model = self.organization_model
        for doc, assessment in zip(docs, predictions):
            if model is not None:
                record_stage(doc, "organization", {"scale": model.scale.levels[[0, -1]].tolist()})
            doc._.organization_score = assessment.score
            doc._.organization_estimate = assessment.estimate
            doc._.organization_interval = assessment.interval
            doc._.organization_notes = assessment.notes

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        recipe: str | None = None,
        prompt_specific: bool = True,
    ) -> None:
        self.fit(get_examples(), nlp, [], recipe, prompt_specific)

    def fit(
        self,
        examples: Iterable[Example],
        nlp: Language | None,
        own_stages: Sequence[Component],
        recipe: str | None,
        prompt_specific: bool,
    ) -> None:
        """Train on examples with `reference.cats["organization"]`. With none, keep the model."""
        labelled, n_examples = [], 0
        for example in examples:
            n_examples += 1
            if LABEL in example.reference.cats:
                labelled.append(example)
        # spaCy passes one dummy example when there is no corpus.
        if not labelled and (recipe is None or n_examples <= 1):
            return
        if len(labelled) < n_examples:
            raise ValueError(
                f"{n_examples - len(labelled)} of {n_examples} training examples have no score. "
                f'Give each its label: doc.cats["{LABEL}"] = 4.5'
            )
        labels = np.array([example.reference.cats[LABEL] for example in labelled], dtype=float)
        check_labels(labels, recipe or "full")
        if nlp is None:
            raise ValueError("Training needs the pipeline: initialize(get_examples, nlp=nlp)")
        # spaCy has not run the earlier components, and has disabled the frozen ones.
        earlier = nlp.components[: nlp.component_names.index(self.name)]
        stages: list[Any] = [*(stage for _, stage in earlier), *own_stages]
        docs = [example.predicted.copy() for example in labelled]
        for stage in stages:
            docs = list(stage.pipe(docs) if hasattr(stage, "pipe") else map(stage, docs))
        trainer = trainer_for(nlp, recipe=recipe or "full", prompt_specific=prompt_specific)
        self.organization_model = trainer.fit([as_essay(doc) for doc in docs], labels)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        labelled = [example for example in examples if LABEL in example.reference.cats]
        if not labelled or self.organization_model is None:
            return {"organization_qwk": None, "organization_exact": None}
        labels = np.array([example.reference.cats[LABEL] for example in labelled])
        scores = np.array([each.predicted._.organization_score for each in labelled], dtype=float)
        scores[np.isnan(scores)] = self.organization_model.scale.commonest
        return {f"organization_{name}": value for name, value in agreement(labels, scores).items()}

    def _refusals(self, doc: Doc, essay: Essay, model: OrganizationModel) -> list[Note]:
        embeddings = checks.require_stage(doc, "embeddings", self.name)
        reasons = model.scope.refusals(essay)
        if embeddings["fingerprint"] != model.source.fingerprint:
            message = (
                f"The model was trained on vectors from {model.source.encoder}, and these, "
                f"from {embeddings['encoder']}, are different."
            )
            reasons.append(note("encoder", message))
        return reasons
