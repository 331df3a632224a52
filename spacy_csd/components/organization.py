"""The `csd_organization` component, and training it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from ..embedding.identity import same_encoder
from ..evaluation.metrics import agreement
from ..extensions import record_stage, require_stage
from ..organization.essay import Essay
from ..organization.model import DEFAULT_MODEL, STORE, Assessment, OrganizationModel, Source
from ..organization.notes import Note, note
from ..organization.training import Trainer, check_labels
from ..significance.curves import FEATURE_POSITIONS
from ..util import progress
from .base import Component, find_stage
from .curves import Curves, missing_curves
from .embeddings import script_notes
from .encoders import EncoderUser, pipeline_encoder
from .resources import IdfTable, Model
from .sentences import as_prose

# Where a reference Doc keeps its label: `cats` holds any float and survives every DocBin.
LABEL = "organization"


class Organization(EncoderUser):
    """Scores how well an essay with curves is organized, and says why.

    >>> nlp = spacy.blank("en")
    >>> for factory in ("csd_embeddings", "csd_curves", "csd_organization"):
    ...     _ = nlp.add_pipe(factory)
    >>> doc = nlp("Bees fly. They hum.")
    >>> doc._.organization_score, doc._.organization_notes[0]["code"]
    (None, 'too_short')
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        organization_model: str | None,
        device: str | None,
        n_threads: int | None,
        earlier: Sequence[Component] = (),
    ) -> None:
        super().__init__(vocab, name, device=device, n_threads=n_threads, earlier=earlier)
        self.idf: IdfTable | None = None
        # Not called `model` or `scorer`, which spaCy takes for a thinc model and for a function.
        self.organization_model = Model(
            STORE,
            "organization",
            DEFAULT_MODEL if organization_model in ("auto", "default") else organization_model,
            setting="organization_model",
            source=organization_model,
            is_default=organization_model == "auto",
            advice='"default", None for no scores, or the folder that `spacy-csd train` wrote',
        )
        self.resources.append(self.organization_model)

    def compute(self, docs: Sequence[Doc]) -> list[Assessment]:
        model = self.organization_model.get()
        if model is None:
            no_model = ("no_model", "The pipeline has no scorer.")
            return [Assessment([*script_notes(doc), note(*no_model)]) for doc in docs]
        for doc in docs:
            require_stage(doc, "curves", self.name)
        essays = [as_essay(doc) for doc in docs]
        # Refuse before the model computes curves of its own, which a novel should be spared.
        refusals = [self._refusals(doc, essay, model) for doc, essay in zip(docs, essays)]
        accepted = [index for index, reasons in enumerate(refusals) if not reasons]
        settings = model.source.curves
        missing = missing_curves([docs[index] for index in accepted], settings, self, self.idf)
        for index, curves in zip(accepted, missing):
            if curves is not None:
                essays[index] = replace(
                    essays[index],
                    significance=curves.significance,
                    csd1_features=_by_size(curves.features),
                )
        assessed = iter(model.score([essays[index] for index in accepted]))
        return [Assessment(reasons) if reasons else next(assessed) for reasons in refusals]

    def _refusals(self, doc: Doc, essay: Essay, model: OrganizationModel) -> list[Note]:
        made_by = require_stage(doc, "embeddings", self.name)
        reasons = script_notes(doc) or model.scope.refusals(essay)
        if not same_encoder(made_by["fingerprint"], model.source.fingerprint):
            message = (
                f"The model was trained on vectors from {model.source.encoder}, and these, "
                f"from {made_by['encoder']}, are different."
            )
            reasons.append(note("encoder", message))
        return reasons

    def record(self, doc: Doc, result: Assessment) -> None:
        if (model := self.organization_model.get()) is not None:
            record_stage(doc, "organization", {"scale": model.scale.levels[[0, -1]].tolist()})
        doc._.organization_score = result.score
        doc._.organization_estimate = result.estimate
        doc._.organization_interval = result.interval
        doc._.organization_notes = result.notes

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        recipe: str | None = None,
        prompt_specific: bool = True,
    ) -> None:
        """Train on examples with `reference.cats["organization"]`. With none, keep the model."""
        labelled, n_examples = [], 0
        for example in get_examples():
            n_examples += 1
            if LABEL in example.reference.cats:
                labelled.append(example)
        # spaCy passes one dummy example when there is no corpus.
        if labelled or (recipe is not None and n_examples > 1):
            if len(labelled) < n_examples:
                raise ValueError(
                    f"{n_examples - len(labelled)} of {n_examples} training examples have no "
                    f'score. Give each its label: doc.cats["{LABEL}"] = 4.5'
                )
            if nlp is None:
                raise ValueError("Training needs the pipeline: initialize(get_examples, nlp=nlp)")
            labels = np.array([example.reference.cats[LABEL] for example in labelled], dtype=float)
            docs = [example.predicted.copy() for example in labelled]
            self.fit(nlp, docs, labels, recipe or "full", prompt_specific)
        super().initialize(get_examples, nlp=nlp)

    def fit(
        self, nlp: Language, docs: list[Doc], labels: np.ndarray, recipe: str, prompt_specific: bool
    ) -> tuple[Trainer, list[Essay]]:
        """Train on tokenized Docs. The trainer and the essays are returned for cross-validation."""
        check_labels(labels, recipe)
        # spaCy has not run the earlier components, and has disabled the frozen ones.
        components: list[Any] = [component for _, component in nlp.components]
        stream: Iterable[Doc] = docs
        for stage in [*components[: components.index(self)], *self.earlier]:
            stream = stage.pipe(stream) if hasattr(stage, "pipe") else map(stage, stream)
        docs = list(progress(stream, "Analysing", "essay", total=len(docs)))
        if len(docs) < len(labels):
            raise ValueError(
                f"The error handler dropped {len(labels) - len(docs)} of the training essays. "
                "Remove them from the corpus."
            )
        if 2 * len(unread := [notes for doc in docs if (notes := script_notes(doc))]) > len(docs):
            raise ValueError(f"{len(unread)} essays cannot be used. {unread[0][0]['message']}")
        essays = [as_essay(doc) for doc in docs]
        trainer = trainer_for(nlp, recipe=recipe, prompt_specific=prompt_specific)
        self.organization_model.set(trainer.fit(essays, labels))
        return trainer, essays

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        labelled = [example for example in examples if LABEL in example.reference.cats]
        if not labelled or (model := self.organization_model.get()) is None:
            return {"organization_qwk": None, "organization_exact": None}
        labels = np.array([example.reference.cats[LABEL] for example in labelled])
        scores = np.array([each.predicted._.organization_score for each in labelled], dtype=float)
        scores[np.isnan(scores)] = model.scale.commonest
        return {f"organization_{name}": value for name, value in agreement(labels, scores).items()}


def as_essay(doc: Doc) -> Essay:
    """A text that the encoder cannot read is as good as empty."""
    text, kept = as_prose(doc), slice(0 if script_notes(doc) else None)
    return Essay(
        text.raw_sentences[kept],
        text.vectors[kept],
        text.sentence_words[kept],
        doc._.csd_sent_significance,
        _by_size(doc._.csd_features),
        paragraph_starts=text.paragraph_starts,
        shows_paragraphs=text.shows_paragraphs,
    )


def _by_size(features: dict[str, float | None]) -> np.ndarray:
    return np.array(list(features.values()), dtype=float).reshape(-1, len(FEATURE_POSITIONS))


def trainer_for(nlp: Language, **options: Any) -> Trainer:
    """A trainer for the essays that `nlp` analyses."""
    encoder = pipeline_encoder(nlp)
    source = Source(encoder.name, encoder.backend.fingerprint, find_stage(nlp, Curves).settings)
    return Trainer(source, encoder.backend.vocabulary.whole_words(), **options)


def read_analysed(nlp: Language, path: Path) -> Iterator[Example]:
    """A corpus for `spacy train`, from a DocBin or a folder of them, that keeps their analysis.

    Components find their results on the predicted Doc, and skip the work if it is current.
    """
    if not (files := walk_corpus(path, ".spacy") if Path(path).is_dir() else [path]):
        raise ValueError(f"The folder {path} has no .spacy files.")
    for file in files:
        for reference in DocBin().from_disk(file).get_docs(nlp.vocab):
            predicted = reference.copy()
            predicted.cats = {}
            yield Example(predicted, reference)
