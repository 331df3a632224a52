"""The `csd_topics` component, and fitting its model on Docs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..embedding.encoder import SentenceEncoder
from ..embedding.files import default_encoder
from ..extensions import record_stage
from ..text.terms import content_terms
from ..topics.corpus import Counts, TermText
from ..topics.fitting import TopicFitter
from ..topics.model import STORE, TopicModel
from ..topics.settings import TopicSettings
from ..util import SetupError
from .base import Component
from .resources import Model
from .sentences import body_words, ensure_sentences, paragraph_starts, sentence_terms

LABEL_TERMS = 4


class Topics(Component):
    """Measures how complex a text's topics are, by a topic model of your own corpus.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_topics", config={"topic_model": my_topics})
    >>> nlp("Bees carry nectar and pollen to the hive.")._.csd_topics["n_topics"]
    1
    """

    def __init__(
        self, vocab: Vocab, name: str, topic_model: str | None, body_only: bool | None = None
    ) -> None:
        super().__init__(name)
        self.lang, self.body_only = vocab.lang, body_only
        self.fitted = Model(
            STORE,
            "topics",
            topic_model,
            setting="topic_model",
            source=topic_model,
            is_default=topic_model is None,
            advice="the folder that `spacy-csd topics` wrote",
        )
        self.resources.append(self.fitted)

    @property
    def topic_model(self) -> TopicModel:
        if (model := self.fitted.get()) is None:
            raise SetupError(
                f"The component {self.name!r} has no topic model. Fit one with `spacy-csd topics "
                'CORPUS --output DIR`, then use spacy.load("DIR") or nlp.add_pipe("csd_topics", '
                'config={"topic_model": "DIR"}). nlp.initialize(get_examples) fits one too.'
            )
        if model.lang != self.lang:
            raise SetupError(
                f"The topic model is for the language {model.lang!r}, and this pipeline for "
                f"{self.lang!r}. Use spacy.blank({model.lang!r}), or refit with --lang {self.lang}."
            )
        return model

    def compute(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        model = self.topic_model
        stop_words = frozenset(model.stop_words)
        # An earlier component may have merged words into one token.
        texts = (" ".join(body_words(doc, self.body_only)).split() for doc in docs)
        return [model.measure(content_terms(words, model.lang, stop_words)) for words in texts]

    def record(self, doc: Doc, result: dict[str, Any]) -> None:
        doc._.csd_topics = result
        labels = [", ".join(top[:LABEL_TERMS]) for top in self.topic_model.top_terms]
        record_stage(doc, "topics", {"labels": labels})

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
        if self.fitted.get() is not None or [doc.text.split() for doc in first] == [list("xyz")]:
            return
        if nlp is None:
            raise ValueError("Fitting needs the pipeline: initialize(get_examples, nlp=nlp)")
        fitter = topic_fitter(nlp, chain(first, docs), units, None, encoder, self.body_only)
        self.fitted.set(fitter.fit(settings))


def as_term_text(
    doc: Doc, lang: str, stop_words: Collection[str], body_only: bool | None = None
) -> TermText:
    ensure_sentences(doc, body_only)
    terms = sentence_terms(doc, lang, stop_words)
    return TermText(terms, doc._.csd_sent_words, paragraph_starts(doc) or [0])


def topic_fitter(
    nlp: Language,
    docs: Iterable[Doc],
    units: str,
    reference: Iterable[Doc] | None = None,
    encoder: str | None = None,
    body_only: bool | None = None,
) -> TopicFitter:
    """The Docs need only be tokenized, and get their sentences. The encoder embeds top words."""
    lang, stop_words = str(nlp.lang), nlp.Defaults.stop_words

    def counts(corpus: Iterable[Doc]) -> Counts:
        return Counts.of((as_term_text(doc, lang, stop_words, body_only) for doc in corpus), units)

    embed = SentenceEncoder(encoder or default_encoder(lang)).embed
    other = None if reference is None else counts(reference)
    return TopicFitter(counts(docs), other, lang, stop_words, embed)
