"""The `csd` component: embeddings, curves and organization in one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .base import Component
from .curves import CurvesComponent
from .embeddings import EmbeddingsComponent
from .organization import OrganizationComponent


class CSDComponent(Component):
    def __init__(
        self,
        name: str,
        embeddings: EmbeddingsComponent,
        curves: CurvesComponent,
        organization: OrganizationComponent,
    ) -> None:
        super().__init__(name)
        self.stages = (embeddings, curves, organization)
        self.organization = organization
        self.parts.extend(self.stages)

    def annotate(self, docs: Sequence[Doc]) -> None:
        for stage in self.stages:
            stage.annotate(docs)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        recipe: str | None = None,
        prompt_specific: bool = True,
    ) -> None:
        self.organization.fit(get_examples(), nlp, self.stages[:-1], recipe, prompt_specific)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.organization.score(examples)
