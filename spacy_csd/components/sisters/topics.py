"""The `csd_topics` component, and fitting its model on Docs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...embedding.encoder import SentenceEncoder
from ...extensions import record_stage
from ...text.terms import content_terms
from ...topics.corpus import Counts, TermText
from ...topics.fitting import TopicFitter
from ...topics.model import STORE, TopicModel
from ...topics.settings import TopicSettings
from .. import checks
from ..base import Component
from ..slot import ModelSlot
from ..texts import as_term_text
from .supply import supply_sentences

LABEL_TERMS = 4


class TopicsComponent(Component):
    def __init__(self, nlp: Language, name: str, topic_model: str | None) -> None:
        super().__init__(name)
        checks.refuse_second_writer(nlp, name, "doc._.csd_topics")
        advice = "the folder that `spacy-csd topics` wrote"
        self.slot = ModelSlot(STORE, "topics", topic_model, "topic_model", advice)
        self.parts.append(self.slot)
        self.lang = nlp.lang
        if topic_model is not None and not checks.from_config():
            _ = self.topic_model

    @property
    def topic_model(self) -> TopicModel:
        if (model := self.slot.get()) is None:
            raise ValueError(
                f"The component {self.name!r} has no topic model. Fit one with `spacy-csd topics "
                'CORPUS --output DIR`, then use spacy.load("DIR") or nlp.add_pipe("csd_topics", '
                'config={"topic_model": "DIR"}). nlp.initialize(get_examples) fits one too.'
            )
        if model.lang != self.lang:
            raise ValueError(
                f"The topic model is for the language {model.lang!r}, and this pipeline for "
                f"{self.lang!r}. Use spacy.blank({model.lang!r}), or refit with --lang {self.lang}."
            )
        return model

    def predict(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        model = self.topic_model
        stop_words = frozenset(model.stop_words)
        # An earlier component may have merged words into one token.
        words = ((word for token in doc for word in token.lower_.split()) for doc in docs)
        return [model.measure(content_terms(own, model.lang, stop_words)) for own in words]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[dict[str, Any]]) -> None:
        labels = [", ".join(top[:LABEL_TERMS]) for top in self.topic_model.top_terms]
        for doc, measures in zip(docs, predictions):
            doc._.csd_topics = measures
            record_stage(doc, "topics", {"labels": list(labels)})

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        n_topics: int = 20,
        method: str = "lda",
        units: str = "segments",
        iterations: int | None = None,
        seed: int = 0,
        encoder: str | None = None,
    ) -> None:
        """Fit a model on the examples' texts, unless the component has one."""
        settings = TopicSettings(n_topics, method, units, iterations, seed)
        docs = (example.predicted.copy() for example in get_examples())
        first = list(islice(docs, 2))
        # spaCy passes one dummy example when there is no corpus.
        if self.slot.get() is not None or [doc.text.split() for doc in first] == [list("xyz")]:
            return
        if nlp is None:
            raise ValueError("Fitting needs the pipeline: initialize(get_examples, nlp=nlp)")
        self.slot.set(topic_fitter(nlp, chain(first, docs), units, encoder=encoder).fit(settings))


def topic_fitter(
    nlp: Language,
    docs: Iterable[Doc],
    units: str,
    reference: Iterable[Doc] | None = None,
    encoder: str | None = None,
) -> TopicFitter:
    """The Docs need only be tokenized, and get their sentences. The encoder embeds top words."""
    lang, stop_words = str(nlp.lang), nlp.Defaults.stop_words
    embed = SentenceEncoder(checks.checked_encoder(nlp, encoder)).embed

    def texts(own: Iterable[Doc]) -> Iterator[TermText]:
        for doc in own:
            supply_sentences(doc)
            yield as_term_text(doc, lang, stop_words)

    counts = Counts.of(texts(docs), units)
    other = None if reference is None else Counts.of(texts(reference), units)
    return TopicFitter(counts, other, lang, stop_words, embed)
