"""What a topic is about, and the names that a text may call it by."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from .english import CUES, FRAMING

WORD = re.compile(r"\w+")
NOT_A_SUBJECT = FRAMING.union(*CUES)


def concept_phrases(topic: str) -> list[str]:
    """Of "Should we ban smoking in public places?": "smoking" and "public places"."""
    words = WORD.findall(topic.lower())
    runs = groupby(words, FRAMING.__contains__)
    return [" ".join(run) for frames, run in runs if not frames] or [" ".join(words)]


def concept_names(topic: str) -> list[str]:
    """A long phrase is also known by its end, as "violent video games" is by "video games"."""
    phrases = concept_phrases(topic)
    return [*phrases, *(" ".join(phrase.split()[-2:]) for phrase in phrases)]


def own_subject(sentences: Iterable[Sequence[str]]) -> str:
    """The content word that most sentences have, and the runner-up if it comes near."""
    counts = Counter(
        term for terms in sentences for term in dict.fromkeys(terms) if term not in NOT_A_SUBJECT
    )
    commonest = counts.most_common(2)
    return " and ".join(term for term, count in commonest if 2 * count > commonest[0][1])
