"""Is-a distances between words, from WordNet's own files or from any library's synsets."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

# Only nouns and verbs have a hierarchy.
PARTS_OF_SPEECH = ("noun", "verb")
FILES = [f"{kind}.{part}" for kind in ("index", "data") for part in PARTS_OF_SPEECH]
UNRELATED = 20  # Steps, for words with no common ancestor or a remoter one.


class Synset(Protocol):
    """Hashable, as are those of NLTK and Wn."""

    def hypernyms(self) -> Iterable["Synset"]: ...


Thesaurus = Callable[[str], Iterable[Synset]]


@dataclass(frozen=True)
class FileSynset:
    part: str
    offset: int
    data: bytes = field(compare=False, repr=False)

    def hypernyms(self) -> list["FileSynset"]:
        line = self.data[self.offset : self.data.index(b"|", self.offset)].split()
        pointers = line[5 + 2 * int(line[3], 16) :]
        pairs = itertools.pairwise(pointers)
        above = (int(offset) for symbol, offset in pairs if symbol in (b"@", b"@i"))
        return [FileSynset(self.part, offset, self.data) for offset in above]


class WordNetFolder:
    """A thesaurus on the `index.*` and `data.*` files that WordNet is published as."""

    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise ValueError(
                f"{folder} is not WordNet's folder: it lacks {', '.join(missing)}. Name the one "
                "with those files, such as WordNet-3.0/dict or /usr/share/wordnet."
            )
        # Offsets count bytes with Unix line ends, which a checkout on Windows may have changed.
        self.files = {name: (folder / name).read_bytes().replace(b"\r\n", b"\n") for name in FILES}

    @cached_property
    def _entries(self) -> dict[str, dict[bytes, bytes]]:
        lines = {part: self.files[f"index.{part}"].splitlines() for part in PARTS_OF_SPEECH}
        return {part: {line.partition(b" ")[0]: line for line in lines[part]} for part in lines}

    def __call__(self, word: str) -> list[FileSynset]:
        synsets = []
        for part, entries in self._entries.items():
            if entry := entries.get(word.encode(), b"").split():
                offsets = entry[-int(entry[2]) :]
                synsets += [FileSynset(part, int(o), self.files[f"data.{part}"]) for o in offsets]
        return synsets

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)


def word_distances(words: Sequence[str], thesaurus: Thesaurus) -> np.ndarray:
    """The fewest is-a steps between any senses of two words, by way of a common ancestor."""
    below: dict[Synset, dict[int, int]] = defaultdict(dict)
    parents: dict[Synset, list[Synset]] = {}
    for index, word in enumerate(words):
        level, steps = set(thesaurus(word)), 0
        while level := {synset for synset in level if index not in below[synset]}:
            for synset in level:
                below[synset][index] = min(steps, UNRELATED)
                if synset not in parents:
                    parents[synset] = list(synset.hypernyms())
            level, steps = {parent for synset in level for parent in parents[synset]}, steps + 1
    distances = np.full((len(words), len(words)), UNRELATED, dtype=np.uint8)
    for members in below.values():
        if len(members) > 1:
            pairs = np.ix_(list(members), list(members))
            up = np.array(list(members.values()), dtype=np.uint8)
            distances[pairs] = np.minimum(distances[pairs], up[:, None] + up)
    np.fill_diagonal(distances, 0)
    return distances
