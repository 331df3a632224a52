"""`csd_claims` with method="query", and inducing its lexicon, on Docs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc

from ...claims.concept import WORD, concept_names, concept_phrases
from ...claims.query import DEFAULT_LEXICON, Words, best_match, find_names, induce, match_score
from ...corpus.wordlists import read_word_list
from ...text.terms import lemma
from .. import checks
from ..texts import lower_words, word_tokens
from .supply import supply_sentences

LEXICON_FILE = "lexicon.txt"
# spaCy counts these as stop words, yet they are among the plainest signs of a claim.
MODALS = {"can", "cannot", "could", "may", "might", "must", "should", "will", "would"}


class Found(NamedTuple):
    """Each sentence's score, and the first and last token of those claims that are only a part."""

    topic: str
    scores: np.ndarray
    parts: dict[int, tuple[int, int]]


class ClaimQuery:
    def __init__(self, nlp: Language, aliases: Any, lexicon: Any) -> None:
        if nlp.lang != "en":
            raise ValueError('method="query" looks for the English "that". Use the default method.')
        groups = aliases.values() if isinstance(aliases, dict) else [aliases or []]
        if not all(map(_is_word_list, groups)):
            raise ValueError(
                f"aliases={aliases!r} is not valid. Use a list of the concept's names, or a dict "
                "of such lists by topic."
            )
        if not (
            lexicon is None or isinstance(lexicon, str) or (lexicon and _is_word_list(lexicon))
        ):
            raise ValueError(f"lexicon={lexicon!r} is neither a list of words nor a file's path.")
        self.aliases, self._source = aliases or [], lexicon
        if not checks.from_config():
            _ = self.lexicon

    @classmethod
    def for_method(cls, method: str, nlp: Language, aliases: Any, lexicon: Any) -> Self | None:
        checks.checked_method(method, ["query"])
        checks.refuse_unused(method, "query", aliases=aliases, lexicon=lexicon)
        return cls(nlp, aliases, lexicon) if method == "query" else None

    @cached_property
    def lexicon(self) -> frozenset[str]:
        if isinstance(self._source, list | tuple):
            return frozenset(word.lower() for word in self._source)
        return read_word_list(Path(self._source or DEFAULT_LEXICON))

    def find(self, doc: Doc, topic: str, embed: Callable[[Sequence[str]], np.ndarray]) -> Found:
        aliases = self.aliases.get(topic, []) if isinstance(self.aliases, dict) else self.aliases
        sentences = sentence_words(doc, [*concept_names(topic), *aliases])
        matches = {i: m for i, own in enumerate(sentences) if (m := best_match(own, self.lexicon))}
        found = Found(topic, np.zeros(len(sentences)), {})
        if not matches:
            return found
        claims = [
            [form for form in sentences[index].forms[match.that + 1 :] if form not in STOP_WORDS]
            for index, match in matches.items()
        ]
        groups = [" ".join(concept_phrases(topic)).split() or [topic], *claims]
        vectors = embed(list(chain.from_iterable(groups)))
        of_topic, *of_claims = np.split(vectors, np.cumsum([len(own) for own in groups])[:-1])
        tokens = word_tokens(doc)
        for (index, match), own in zip(matches.items(), of_claims):
            found.scores[index] = match_score(match, own, of_topic)
            found.parts[index] = (int(tokens[index][match.that + 1]), int(tokens[index][-1]))
        return found

    def save(self, folder: Path) -> None:
        (folder / LEXICON_FILE).write_text("\n".join(sorted(self.lexicon)) + "\n", encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.lexicon = frozenset((folder / LEXICON_FILE).read_text(encoding="utf-8").splitlines())


def sentence_words(doc: Doc, names: Sequence[str]) -> list[Words]:
    """An entity mentions the concept too, if it is linked to a name or as a mention is."""
    wanted = {tuple(lemma(word, "en") for word in WORD.findall(name.lower())) for name in names}
    forms, tokens = lower_words(doc), word_tokens(doc)
    mentions = [find_names([lemma(form, "en") for form in own], wanted) for own in forms]
    if linked := [entity for entity in doc.ents if entity.kb_id_ not in ("", "NIL")]:
        named = {(own[a], own[b - 1]) for own, found in zip(tokens, mentions) for a, b in found}
        ids = {name.lower().replace("_", " ") for name in names}
        ids |= {e.kb_id_.lower().replace("_", " ") for e in linked if (e.start, e.end - 1) in named}
        starts = [own[0] for own in tokens]
        for entity in linked:
            if entity.kb_id_.lower().replace("_", " ") in ids and starts:
                index = max(0, int(np.searchsorted(starts, entity.end - 1, "right")) - 1)
                start, end = np.searchsorted(tokens[index], [entity.start, entity.end]).tolist()
                mentions[index] += [(start, end)] if start < end else []
    return [Words(*own) for own in zip(forms, mentions)]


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
            supply_sentences(doc := given.copy())
            # A capital inside a sentence marks the words of one country, such as "British".
            flags = [token.pos_ in ("NOUN", "PROPN") or not token.is_lower for token in doc]
            words = sentence_words(doc, [names] if isinstance(names, str) else names)
            for own, tokens in zip(words, word_tokens(doc)):
                yield own, [flags[index] for index in tokens]

    return induce(sentences(), STOP_WORDS - MODALS, min_count)


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(w, str) and w.strip() for w in value)
