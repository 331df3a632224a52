"""The `csd_claims` component, with its default and its query method, and inducing a lexicon."""

import configparser
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc
from thinc.api import Config, ConfigValidationError

from ..claims.concept import WORD, concept_names, concept_phrases, own_subject
from ..claims.features import Embed, Topic, embed_typical
from ..claims.model import DEFAULT_MODEL, STORE
from ..claims.query import DEFAULT_LEXICON, Words, best_match, find_names, induce, match_score
from ..corpus.wordlists import read_word_list
from ..embedding.identity import same_encoder
from ..extensions import forget
from ..text.terms import lemma
from ..util import checked_share
from .embeddings import script_notes
from .resources import Manifest, Model, Resource, same_setting, single_dollars
from .sentences import as_prose, ensure_sentences, lower_words, sentence_terms, word_tokens
from .sisters import Sister, SisterEmbeddings

MAX_TOPIC_CHARACTERS = 2000
TOPICS_KEPT = 1000
# spaCy counts these as stop words, yet they are among the plainest signs of a claim.
MODALS = {"can", "cannot", "could", "may", "might", "must", "should", "will", "would"}
# What is left in the value when spaCy's config has cut a key at its first ":" or "=".
REST_OF_KEY = re.compile(r"(.*?) ?= (\[.*\])")


class Found(NamedTuple):
    """Each sentence's score, and the first and last token of those claims that are only a part."""

    topic: str
    scores: np.ndarray
    parts: dict[int, tuple[int, int]]


class Claims(Sister):
    """Finds the sentences that take a side on a topic, best first.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_claims", config={"topic": "We should ban zoos"})
    >>> doc = nlp("The zoo opened in 1907. Zoos cause lasting harm to animals.")
    >>> list(doc.spans["csd_claims"])
    [Zoos cause lasting harm to animals.]
    """

    kind = "claims"
    methods = ("default", "query")

    def __init__(
        self,
        embeddings: SisterEmbeddings,
        method: str,
        spans_key: str,
        topic: str | None,
        threshold: Any,
        stop_words: Collection[str],
        **query: Any,
    ) -> None:
        super().__init__(embeddings, method, spans_key)
        self.refuse_unless("query", **query)
        self.lang, self.stop_words = embeddings.encoder.vocab.lang, stop_words
        self.topic, self.threshold = checked_topic(topic), checked_share("threshold", threshold)
        if method == "default":
            self.ranker = Model(STORE, self.kind, DEFAULT_MODEL)
            self.resources.append(self.ranker)
        else:
            embeddings.needs_vectors = False
            self.query = Query(self.lang, **query)
            self.resources.append(self.query.lexicon)
        # What the encoder with this fingerprint made of the typical claims, and of recent topics.
        self._embedded: tuple[str, np.ndarray, dict[str, Topic]] = ("", np.empty(0), {})

    def compute(self, docs: Sequence[Doc]) -> list[Found]:
        topics = [self._topic_of(doc) for doc in docs]
        if self.method == "query":
            embed = self.embeddings.encoder.backend.embed
            return [self.query.find(doc, topic, embed) for doc, topic in zip(docs, topics)]
        fingerprint, typical, known = self._embed(topics)
        model, results = self.ranker.require(), []
        for doc, topic in zip(docs, topics):
            if not same_encoder(self.fingerprint(doc), fingerprint):
                used = doc._.csd_settings["embeddings"]["encoder"]
                raise ValueError(
                    f"This Doc was embedded with {used!r}, and its topic must be too. Add "
                    f"{self.name!r} with that encoder, or with another to embed the Doc again."
                )
            text, is_given = as_prose(doc), doc._.csd_claim_topic or self.topic
            about = known[topic] if is_given else known[topic].as_subject_of(text)
            scores = model.probabilities(text, about, typical, fingerprint)
            results.append(Found(topic, scores * (not script_notes(doc)), {}))
        return results

    def _topic_of(self, doc: Doc) -> str:
        if (given := checked_topic(doc._.csd_claim_topic) or self.topic) is not None:
            return given
        return own_subject(sentence_terms(doc, self.lang, self.stop_words))

    def _embed(self, topics: list[str]) -> tuple[str, np.ndarray, dict[str, Topic]]:
        encoder = self.embeddings.encoder.backend
        fingerprint, typical, known = self._embedded
        if fingerprint != encoder.fingerprint:
            fingerprint, typical, known = encoder.fingerprint, embed_typical(encoder.embed), {}
        known = known if len(known) < TOPICS_KEPT else {}
        if new := [topic for topic in dict.fromkeys(topics) if topic not in known]:
            known = {**known, **dict(zip(new, Topic.embed_all(new, encoder.embed)))}
        self._embedded = (fingerprint, typical, known)
        return fingerprint, typical, known

    def record(self, doc: Doc, result: Found) -> None:
        threshold, scores = self.threshold, result.scores
        if threshold is None:
            threshold = 0 if self.method == "query" else self.ranker.require().threshold
        forget(doc, ["csd_claim_score"])
        spans = doc._.csd_sents
        for span, score in zip(spans, scores.tolist()):
            span._.csd_claim_score = score
        for index, (first, last) in result.parts.items():
            spans[index] = doc[first : last + 1]
            spans[index]._.csd_claim_score = float(scores[index])
        ranked = np.argsort(-scores, kind="stable")[: (scores > threshold).sum()]
        self.set_spans(doc, [spans[index] for index in ranked], topic=result.topic)

    def write(self, manifest: Manifest) -> None:
        if "${" in (self.topic or ""):
            raise ValueError(
                f'spaCy would read the "${{" in topic={self.topic!r} as a variable when it loads '
                "the pipeline. Reword the topic, or set doc._.csd_claim_topic."
            )
        if self.method == "query":
            self.query.check_storable()
        super().write(manifest)
        manifest.settings["topic"] = self.topic

    def read(self, manifest: Manifest) -> None:
        super().read(manifest)
        if same_setting(saved := manifest.settings.get("topic"), self.topic):
            self.topic = saved


def checked_topic(topic: Any) -> str | None:
    if topic is not None and not (
        isinstance(topic, str)
        and any(map(str.isalnum, topic))
        and len(single_dollars(topic)) <= MAX_TOPIC_CHARACTERS
    ):
        raise ValueError(
            f"{str(topic)[:80]!r} is not a topic. Use a text of up to {MAX_TOPIC_CHARACTERS:,} "
            'characters, such as "We should ban zoos", or None for the document\'s own subject.'
        )
    return topic


class Query:
    """The settings and the data of method="query"."""

    def __init__(self, lang: str, aliases: Any = None, lexicon: Any = None) -> None:
        if lang != "en":
            raise ValueError('method="query" looks for the English "that". Use the default method.')
        self._given_aliases, self.aliases = aliases, _checked_aliases(aliases or [])
        if not (
            lexicon is None or isinstance(lexicon, str) or (lexicon and _is_word_list(lexicon))
        ):
            raise ValueError(f"lexicon={lexicon!r} is neither a list of words nor a file's path.")
        self.lexicon = Lexicon("lexicon.txt", "lexicon", lexicon, is_default=lexicon is None)

    def find(self, doc: Doc, topic: str, embed: Embed) -> Found:
        aliases = self.aliases.get(None) or self.aliases.get(_words_of(topic), [])
        sentences, lexicon = (
            sentence_words(doc, [*concept_names(topic), *aliases]),
            self.lexicon.get(),
        )
        matches = {i: m for i, words in enumerate(sentences) if (m := best_match(words, lexicon))}
        found = Found(topic, np.zeros(len(sentences)), {})
        if not matches:
            return found
        claims = [
            [form for form in sentences[index].forms[match.that + 1 :] if form not in STOP_WORDS]
            for index, match in matches.items()
        ]
        groups = [" ".join(concept_phrases(topic)).split() or [topic], *claims]
        vectors = embed(list(chain.from_iterable(groups)))
        of_topic, *of_claims = np.split(vectors, np.cumsum(list(map(len, groups)))[:-1])
        tokens = word_tokens(doc)
        for (index, match), of_claim in zip(matches.items(), of_claims):
            found.scores[index] = match_score(match, of_claim, of_topic)
            found.parts[index] = (int(tokens[index][match.that + 1]), int(tokens[index][-1]))
        return found

    def check_storable(self) -> None:
        """spaCy's config writes a dict's keys bare, so some topics would not come back."""
        try:
            stored = Config({"settings": {"aliases": self._given_aliases or []}}).interpolate()
            survives = _checked_aliases(stored["settings"]["aliases"]) == self.aliases
        except (ValueError, configparser.Error, ConfigValidationError):
            survives = False
        if not survives:
            raise ValueError(
                "spaCy's config cannot hold these aliases. Write their topics without "
                "punctuation; they are matched by their words alone."
            )


class Lexicon(Resource[frozenset[str]]):
    def open(self) -> frozenset[str]:
        if isinstance(self.source, list | tuple):
            return frozenset(word.lower() for word in self.source)
        return read_word_list(Path(self.source or DEFAULT_LEXICON))

    def write(self, path: Path) -> None:
        path.write_text("\n".join(sorted(self.get())) + "\n", encoding="utf-8")

    def read(self, path: Path) -> frozenset[str]:
        return frozenset(path.read_text(encoding="utf-8").splitlines())


def _checked_aliases(aliases: Any) -> dict[str | None, list[str]]:
    """By the words of their topic, or under None if they hold for every topic."""
    by_topic: dict[str | None, list[str]] = {}
    for topic, names in aliases.items() if isinstance(aliases, dict) else [(None, aliases)]:
        if topic and isinstance(names, str) and (rest := REST_OF_KEY.fullmatch(names)):
            topic, names = f"{topic} {rest[1]}", json.loads(rest[2])
        if not _is_word_list(names):
            raise ValueError(
                f"aliases={aliases!r} is not valid. Use a list of the concept's names, or a dict "
                "of such lists by topic."
            )
        by_topic.setdefault(topic and _words_of(topic), []).extend(names)
    return by_topic


def _words_of(topic: str) -> str:
    return " ".join(WORD.findall(topic.lower()))


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(w, str) and w.strip() for w in value)


def sentence_words(doc: Doc, names: Sequence[str]) -> list[Words]:
    """An entity mentions the concept too, if it is linked to a name or as a mention is."""
    wanted = {tuple(lemma(word, "en") for word in WORD.findall(name.lower())) for name in names}
    forms, tokens = lower_words(doc), word_tokens(doc)
    mentions = [find_names([lemma(form, "en") for form in words], wanted) for words in forms]
    if linked := [entity for entity in doc.ents if entity.kb_id_ not in ("", "NIL")]:
        named = {(at[a], at[b - 1]) for at, found in zip(tokens, mentions) for a, b in found}
        ids = {name.lower().replace("_", " ") for name in names}
        ids |= {e.kb_id_.lower().replace("_", " ") for e in linked if (e.start, e.end - 1) in named}
        starts = [indexes[0] for indexes in tokens]
        for entity in linked:
            if entity.kb_id_.lower().replace("_", " ") in ids and starts:
                index = max(0, int(np.searchsorted(starts, entity.end - 1, "right")) - 1)
                start, end = np.searchsorted(tokens[index], [entity.start, entity.end]).tolist()
                mentions[index] += [(start, end)] if start < end else []
    return list(map(Words, forms, mentions))


def induce_lexicon(
    docs: Iterable[Doc], concepts: Iterable[str | Sequence[str]], *, min_count: int = 2
) -> list[str]:
    """The claim lexicon of tagged English Docs, each with its concept's name or names."""

    def sentences() -> Iterator[tuple[Words, list[bool]]]:
        for given, names in zip(docs, concepts, strict=True):
            if len(given) and not given.has_annotation("POS"):
                raise ValueError(
                    "Nouns are left out of the lexicon, so the Docs need parts of speech. Use a "
                    'pipeline with a tagger, such as spacy.load("en_core_web_sm").'
                )
            ensure_sentences(doc := given.copy())
            # A capital inside a sentence marks the words of one country, such as "British".
            flags = [token.pos_ in ("NOUN", "PROPN") or not token.is_lower for token in doc]
            words = sentence_words(doc, [names] if isinstance(names, str) else names)
            for sentence, tokens in zip(words, word_tokens(doc)):
                yield sentence, [flags[index] for index in tokens]

    return induce(sentences(), STOP_WORDS - MODALS, min_count)
