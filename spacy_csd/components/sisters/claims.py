"""The `csd_claims` component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...claims.concept import own_subject
from ...claims.features import Topic, embed_typical
from ...claims.model import DEFAULT_MODEL, STORE
from ...extensions import forget
from .. import checks
from ..slot import ModelSlot
from ..texts import as_prose, sentence_terms
from .base import SisterComponent
from .claim_query import ClaimQuery, Found
from .supply import Supply

MAX_TOPIC_CHARACTERS = 2000
TOPICS_KEPT = 1000


def checked_topic(topic: Any) -> str | None:
    if topic is not None and not (
        isinstance(topic, str)
        and any(map(str.isalnum, topic))
        and len(topic) <= MAX_TOPIC_CHARACTERS
    ):
        raise ValueError(
            f"{str(topic)[:80]!r} is not a topic. Use a text of up to {MAX_TOPIC_CHARACTERS:,} "
            'characters, such as "We should ban zoos", or None for the document\'s own subject.'
        )
    return topic


class ClaimsComponent(SisterComponent):
    stage = "claims"

    def __init__(
        self,
        supply: Supply,
        spans_key: str,
        topic: str | None,
        threshold: Any,
        query: ClaimQuery | None,
    ) -> None:
        checks.refuse_second_writer(supply.nlp, supply.name, "span._.csd_claim_score")
        method = "default" if query is None else "query"
        super().__init__(supply, spans_key, method, needs_vectors=query is None)
        self.topic, self.query = checked_topic(topic), query
        self.threshold = checks.checked_share("threshold", threshold)
        if query is None:
            self.slot = ModelSlot(STORE, self.stage, DEFAULT_MODEL)
        self.parts.append(query or self.slot)
        # What the encoder with this fingerprint made of the typical claims, and of recent topics.
        self._embedded: tuple[str, np.ndarray, dict[str, Topic]] = ("", np.empty(0), {})

    def predict(self, docs: Sequence[Doc]) -> list[Found]:
        topics = [self._topic_of(doc) for doc in docs]
        encoder = self.supply.embedder().encoder
        if self.query is not None:
            return [self.query.find(doc, topic, encoder.embed) for doc, topic in zip(docs, topics)]
        fingerprint, typical, known = self._embed(topics)
        model, results = self.slot.require(), []
        for doc, topic in zip(docs, topics):
            if self.fingerprint(doc) != fingerprint:
                used = doc._.csd_settings["embeddings"]["encoder"]
                raise ValueError(
                    f"This Doc was embedded with {used!r}, and its topic must be too. Set encoder "
                    f"on {self.name!r}: to that one, or to another to embed the Doc again."
                )
            text, is_given = as_prose(doc), doc._.csd_claim_topic or self.topic
            about = known[topic] if is_given else known[topic].as_subject_of(text)
            scores = model.probabilities(text, about, typical, fingerprint)
            results.append(Found(topic, scores, {}))
        return results

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Found]) -> None:
        threshold = self.threshold
        if threshold is None:
            threshold = 0 if self.query else self.slot.require().threshold
        for doc, (topic, scores, parts) in zip(docs, predictions):
            forget(doc, ["csd_claim_score"])
            spans = doc._.csd_sents
            for span, score in zip(spans, scores.tolist()):
                span._.csd_claim_score = score
            for index, (first, last) in parts.items():
                spans[index] = doc[first : last + 1]
                spans[index]._.csd_claim_score = float(scores[index])
            ranked = np.argsort(-scores, kind="stable")[: (scores > threshold).sum()]
            self.set_spans(doc, [spans[index] for index in ranked], topic=topic)

    def _topic_of(self, doc: Doc) -> str:
        nlp = self.supply.nlp
        if (given := checked_topic(doc._.csd_claim_topic) or self.topic) is not None:
            return given
        return own_subject(sentence_terms(doc, str(nlp.lang), nlp.Defaults.stop_words))

    def _embed(self, topics: list[str]) -> tuple[str, np.ndarray, dict[str, Topic]]:
        encoder = self.supply.embedder().encoder
        fingerprint, typical, known = self._embedded
        if fingerprint != encoder.fingerprint:
            fingerprint, typical, known = encoder.fingerprint, embed_typical(encoder.embed), {}
        known = known if len(known) < TOPICS_KEPT else {}
        if new := [topic for topic in dict.fromkeys(topics) if topic not in known]:
            known = {**known, **dict(zip(new, Topic.embed_all(new, encoder.embed)))}
        self._embedded = (fingerprint, typical, known)
        return fingerprint, typical, known
