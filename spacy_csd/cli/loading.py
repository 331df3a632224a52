"""The pipeline that a command's options describe."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import spacy
from spacy.language import Language

from .. import __version__
from ..components.base import Component
from ..components.curves import CurvesComponent
from ..components.pipelines import new_pipeline
from ..components.sisters.base import SisterComponent
from ..components.sisters.claims import ClaimsComponent, checked_topic
from ..components.stages import find_stage, stages_of
from .additions import Additions


class PipelineChoice(NamedTuple):
    """Small enough to send to a worker, which loads the pipeline itself."""

    model: str | None
    additions: Additions
    # Changes when the pipeline does, so that rows of two models are never mixed.
    identity: str

    @classmethod
    def of(cls, model: str | None, additions: Additions | None = None) -> Self:
        additions = additions or Additions()
        checked_topic(additions.topic)
        # A worker has its own working directory.
        model, topics = (
            str(Path(name).resolve()) if name and Path(name).exists() else name
            for name in (model, additions.topic_model)
        )
        additions = additions._replace(sisters=tuple(additions.sisters), topic_model=topics)
        files = [file for name in (model, topics) if name for file in sorted(Path(name).rglob("*"))]
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        made_of = [__version__, model, stamps, *([additions] if any(additions) else [])]
        return cls(model, additions, hashlib.sha256(repr(made_of).encode()).hexdigest()[:16])


@lru_cache(maxsize=1)
def load_pipeline(choice: PipelineChoice) -> Language:
    nlp = spacy.load(choice.model) if choice.model else new_pipeline(organization_model="default")
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    # As from `spacy-csd topics`: every row has the curves and the score too.
    if any(stages_of(nlp, Component)) and not {"csd", "csd_embeddings"} & set(factories):
        supplies = (sister.supply for sister in stages_of(nlp, SisterComponent))
        chosen = [{"encoder": own.encoder, "precision": own.precision} for own in supplies]
        nlp.add_pipe("csd", config={key: v for own in chosen for key, v in own.items() if v})
    find_stage(nlp, CurvesComponent)
    for factory, settings in choice.additions.components().items():
        if factory == "csd_topics" and factory not in factories and not settings:
            raise ValueError("Topics need --topic-model DIR. `spacy-csd topics` fits one.")
        if factory not in factories:
            nlp.add_pipe(factory, config=settings)
        elif settings:
            raise ValueError(
                f"{choice.model} has its own {factory}, which sets {next(iter(settings))}."
            )
    if choice.additions.topic is not None:
        # Not by way of the config, where "${...}" in a topic would be read as a variable.
        find_stage(nlp, ClaimsComponent).topic = choice.additions.topic
    nlp("An encoder that cannot be loaded fails here, and not once for each document.")
    return nlp
