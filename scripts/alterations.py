"""Changes to an essay that should lower its score, or should not matter. None is trained on."""

import re
from collections.abc import Sequence
from random import Random

SYNONYMS = {
    "also": "too", "always": "constantly", "asked": "inquired", "bad": "awful", "because": "since",
    "big": "large", "but": "yet", "dad": "father", "finally": "eventually", "friend": "pal",
    "friends": "pals", "fun": "enjoyable", "funny": "amusing", "get": "obtain", "good": "fine",
    "happy": "glad", "house": "home", "just": "simply", "little": "small", "mad": "angry",
    "mom": "mother", "people": "folks", "really": "truly", "said": "stated", "so": "therefore",
    "started": "began", "then": "next", "think": "believe", "very": "quite", "went": "headed",
}  # fmt: skip
OPENERS = ("Also,", "In fact,", "Again,", "Indeed,", "You see,")
NAMES = ("Maria", "James", "Aisha", "Tyler", "Mei", "Carlos", "Hannah", "Omar", "Emily", "Jake")
PLACES = ("Portland", "Chicago", "Texas", "Oregon", "Denver")
FILLERS = {
    "LOCATION": PLACES,
    "CITY": PLACES,
    "STATE": PLACES,
    "ORGANIZATION": ("Walmart", "Lincoln High", "Target"),
    "NUM": ("2", "3", "10", "15", "30"),
    "DATE": ("Saturday", "summer", "2009"),
    "MONTH": ("June", "March", "October"),
    "TIME": ("noon", "8:00", "night"),
    "MONEY": ("$20", "$100"),
    "PERCENT": ("50%", "90%"),
}
PLACEHOLDER = re.compile(r"@([A-Z]+)\d+")


def shuffled(sentences: Sequence[str], rng: Random) -> list[str]:
    return rng.sample(sentences, len(sentences))


def drawn_from(essays: Sequence[Sequence[str]], count: int, rng: Random) -> list[str]:
    """One sentence from each of `count` essays, which differ if there are enough of them."""
    sources = rng.sample(essays, count) if count <= len(essays) else rng.choices(essays, k=count)
    return [rng.choice(essay) for essay in sources]


def passage_from(essays: Sequence[Sequence[str]], count: int, rng: Random) -> list[str]:
    """`count` consecutive sentences, running on into another essay where one ends."""
    passage: list[str] = []
    while len(passage) < count:
        passage.extend(rng.choice(essays))
    return passage[:count]


def reworded(sentence: str, rng: Random) -> str:
    """Swap in synonyms, drop a word, and now and then add an opener."""
    words = [SYNONYMS.get(word, word) for word in sentence.split()]
    if len(words) > 4:
        del words[rng.randrange(1, len(words) - 1)]
    if rng.random() < 0.3:
        words = [rng.choice(OPENERS), words[0].lower(), *words[1:]]
    return " ".join(words)


def with_names(text: str, rng: Random) -> str:
    """Replace ASAP's placeholders, such as @PERSON1, each with the same filler throughout."""
    chosen: dict[str, str] = {}
    return PLACEHOLDER.sub(
        lambda match: chosen.setdefault(match[0], rng.choice(FILLERS.get(match[1], NAMES))), text
    )
