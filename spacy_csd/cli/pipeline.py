"""The pipeline that a command's options describe, and running entries through it."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .. import __version__
from ..components.base import Component, find_stage, stages_of
from ..components.claims import Claims, checked_topic
from ..components.curves import Curves
from ..components.pipelines import new_pipeline, tokenized
from ..components.sisters import SisterEmbeddings
from ..corpus.inputs import Entry
from ..corpus.journal import Result, entry_key
from ..features.rows import to_dict
from ..util import LOADING, batch_by_weight, together_or_alone
from .options import SISTERS

# A batch is a few seconds' work, and the most that a killed run loses.
ENTRIES_PER_BATCH = 64
CHARACTERS_PER_BATCH = 200_000


class PipelineChoice(NamedTuple):
    """Small enough to send to a worker, which loads the pipeline itself."""

    model: str | None = None
    lang: str | None = None
    sisters: tuple[str, ...] = ()
    summary_sentences: int | None = None
    topic: str | None = None
    topic_model: str | None = None
    # Changes when the pipeline does, so that rows of two models are never mixed.
    identity: str = ""

    def resolved(self) -> Self:
        """With its identity, and with paths that hold in a worker's own working directory."""
        checked_topic(self.topic)
        model, topics = (
            str(Path(name).resolve()) if name and Path(name).exists() else name
            for name in (self.model, self.topic_model)
        )
        choice = self._replace(model=model, topic_model=topics)
        files = [file for name in (model, topics) if name for file in sorted(Path(name).rglob("*"))]
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        made_of = repr([__version__, choice, stamps]).encode()
        return choice._replace(identity=hashlib.sha256(made_of).hexdigest()[:16])

    def sister_settings(self) -> dict[str, dict[str, Any]]:
        """By factory. An option implies the component that it belongs to."""
        settings: dict[str, dict[str, Any]] = {name: {} for name in self.sisters}
        if self.summary_sentences is not None:
            settings["summary"] = {"n_sentences": self.summary_sentences}
        if self.topic is not None:
            settings["claims"] = {}
        if self.topic_model is not None:
            settings["topics"] = {"topic_model": self.topic_model}
        return {f"csd_{name}": settings[name] for name in SISTERS if name in settings}


def load_saved(name: str, lang: str | None) -> Language:
    nlp = spacy.load(name)
    if lang not in (None, nlp.lang):
        raise ValueError(
            f"{name} is for the language {nlp.lang!r}, not {lang!r}. Leave out --lang."
        )
    return nlp


@lru_cache(maxsize=1)
def load_pipeline(choice: PipelineChoice) -> Language:
    if choice.model:
        nlp = load_saved(choice.model, choice.lang)
    else:
        nlp = new_pipeline(choice.lang or "en", organization_model="default")
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    # As from `spacy-csd topics`: every row has the curves and the score too.
    if stages_of(nlp, Component) and not {"csd", "csd_embeddings"} & set(factories):
        users = (stage for stage in stages_of(nlp, SisterEmbeddings) if stage.uses_encoder)
        nlp.add_pipe("csd", config=next((stage.encoder.settings for stage in users), {}))
    find_stage(nlp, Curves)
    for factory, settings in choice.sister_settings().items():
        if factory == "csd_topics" and factory not in factories and not settings:
            raise ValueError("Topics need --topic-model DIR. `spacy-csd topics` fits one.")
        if factory not in factories:
            nlp.add_pipe(factory, config=settings)
        elif settings:
            raise ValueError(
                f"{choice.model} has its own {factory}, which sets {next(iter(settings))}."
            )
    if choice.topic is not None:
        # Not by way of the config, where "${...}" in a topic would be read as a variable.
        find_stage(nlp, Claims).topic = choice.topic
    nlp("A pipeline that cannot run fails here, and not once for each document.")
    return nlp


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    return batch_by_weight(entries, lambda e: len(e.text), CHARACTERS_PER_BATCH, ENTRIES_PER_BATCH)


def analyse_entries(nlp: Language, entries: list[Entry]) -> list[tuple[Doc, str | None]]:
    """Each entry's Doc and error. Where there is an error, the Doc is empty."""

    def as_doc(entry: Entry) -> Doc:
        doc = tokenized(nlp, "" if entry.error else entry.text)
        if not entry.can_show_paragraphs:
            doc._.csd_paragraphs_known = False
        return doc

    outcomes = together_or_alone(lambda batch: nlp.pipe(map(as_doc, batch)), entries)
    return [
        (nlp(""), str(outcome) or type(outcome).__name__)
        if isinstance(outcome, Exception)
        else (outcome, entry.error)
        for entry, outcome in zip(entries, outcomes)
    ]


def analyse_batch(entries: list[Entry], choice: PipelineChoice, keep_docs: bool) -> list[Result]:
    with LOADING:  # A worker's threads share its one pipeline.
        nlp = load_pipeline(choice)
    results = []
    for entry, (doc, error) in zip(entries, analyse_entries(nlp, entries)):
        values = dict.fromkeys(to_dict(doc)) if error else to_dict(doc)
        doc.user_data.update(id=entry.id, error=error)
        row = {"id": entry.id, "error": error, **values}
        results.append(Result(entry_key(entry), row, doc.to_bytes() if keep_docs else None))
    return results
