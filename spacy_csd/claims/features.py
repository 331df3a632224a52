"""What the ranker sees of a sentence and a topic. Stored models depend on all of it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..embedding.windows import unit_length
from ..text.arrays import product
from ..text.prose import CAPITALIZED, NUMBER, STEM_LENGTH, Prose
from .concept import concept_phrases
from .english import CUES, TYPICAL_CLAIMS, TYPICAL_REPORTS

Embed = Callable[[Sequence[str]], np.ndarray]
CUE_GROUP = {word: group for group, words in enumerate(CUES) for word in words}
YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
# Beyond these, being closer to the topic may count for less.
SIMILARITY_KNOTS = (0.3, 0.45, 0.6)
USUAL_SIMILARITY, USUAL_LIKENESS, USUAL_LOG_LENGTH = 0.4, 0.2, 3


@dataclass(frozen=True, eq=False)
class Tones:
    """How far each English word leans towards harm, benefit, cause, report and opinion.

    Made once from an encoder's word vectors, since embedding each text's words is slow.
    """

    words: str  # With spaces between them.
    leanings: np.ndarray  # words x tones

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.split())}

    def describe(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Each tone's highest and mean value in each sentence, and the higher of the first two."""
        rows = np.array([self._rows.get(word, -1) for words in sentences for word in words])
        values = self.leanings[rows].astype(np.float64) * (rows >= 0)[:, None]
        lengths = np.array([len(words) for words in sentences])
        starts = lengths.cumsum() - lengths
        highest, total = (reduction.reduceat(values, starts) for reduction in (np.maximum, np.add))
        return np.column_stack([highest, total / lengths[:, None], highest[:, :2].max(axis=1)])


@dataclass(frozen=True, eq=False)
class Topic:
    whole: np.ndarray
    concept: np.ndarray
    stems: frozenset[str]

    @classmethod
    def embed_all(cls, topics: Sequence[str], embed: Embed) -> list[Self]:
        concepts = [" ".join(concept_phrases(topic)) for topic in topics]
        wholes, parts = np.split(embed([*topics, *concepts]), 2)
        stems = (frozenset(word[:STEM_LENGTH] for word in concept.split()) for concept in concepts)
        return [cls(*fields) for fields in zip(wholes, parts, stems)]

    def as_subject_of(self, text: Prose) -> Self:
        """A keyword or two say less about a text's subject than its own vectors do."""
        both = self.whole + unit_length(text.vectors.sum(axis=0, keepdims=True))
        return replace(self, whole=unit_length(both)[0])


def embed_typical(embed: Embed) -> np.ndarray:
    return embed([*TYPICAL_CLAIMS, *TYPICAL_REPORTS])


def describe(text: Prose, topic: Topic, typical: np.ndarray, tones: Tones) -> np.ndarray:
    """Sentences x features. For a given topic, a row depends on its own sentence alone."""
    cosines = product(np.vstack([topic.whole, topic.concept, typical]), text.vectors.T)
    (similarity, to_concept), claims, reports = np.split(cosines, [2, 2 + len(TYPICAL_CLAIMS)])
    wording = np.array(
        [_wording(*sentence, topic.stems) for sentence in zip(text.sentences, text.tokens)]
    )
    length = wording[:, 0] - USUAL_LOG_LENGTH
    columns = [
        similarity,
        to_concept,
        *(np.minimum(similarity, knot) for knot in SIMILARITY_KNOTS),
        *(summary(group, axis=0) for group in (claims, reports) for summary in (np.max, np.mean)),
        (similarity - USUAL_SIMILARITY) * (claims.max(axis=0) - USUAL_LIKENESS),
        (similarity - USUAL_SIMILARITY) * length,
        length**2,
        wording,
        tones.describe(text.tokens),
    ]
    return np.column_stack(columns)


def beyond_topic(text: Prose, topic: Topic) -> np.ndarray:
    """Each vector without its part along the concept, so that no topic is learned as a claim."""
    return text.vectors - np.outer(product(text.vectors, topic.concept), topic.concept)


def _wording(sentence: str, words: list[str], concept: frozenset[str]) -> list[float]:
    mentions = [index for index, word in enumerate(words) if word[:STEM_LENGTH] in concept]
    cues = Counter(CUE_GROUP[word] for word in CUE_GROUP.keys() & words)
    return [
        math.log(1 + len(words)),
        len(words) < 7,
        min(max(0, len(words) - 30), 60),
        len(CAPITALIZED.findall(sentence)) / len(words),
        min(3, len(NUMBER.findall(sentence))),
        YEAR.search(sentence) is not None,
        '"' in sentence or "“" in sentence,
        "?" in sentence,
        "(" in sentence,
        min(4, sentence.count(",")),
        len({words[index][:STEM_LENGTH] for index in mentions}) / max(1, len(concept)),
        bool(mentions) and mentions[0] < 4,
        any("that" in words[max(0, index - 3) : index] for index in mentions),
        *(min(2, cues.get(group, 0)) for group in range(len(CUES))),
    ]
