"""Finding our components in a pipeline."""

from collections.abc import Iterator
from typing import TypeVar

from spacy.language import Language

Stage = TypeVar("Stage")


def stages_of(nlp: Language, kind: type[Stage]) -> Iterator[Stage]:
    """The pipeline's components of this kind, on their own or inside `csd`."""
    for _, component in nlp.components:
        yield from (s for s in getattr(component, "stages", [component]) if isinstance(s, kind))


def find_stage(nlp: Language, kind: type[Stage]) -> Stage:
    for stage in stages_of(nlp, kind):
        return stage
    raise ValueError(f'This pipeline has no {kind.__name__}. nlp.add_pipe("csd") adds one.')
