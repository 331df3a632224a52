"""The settings and resources of `csd_segments` with method="cohesion"."""

from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ...corpus.wordlists import read_idf
from ...segmentation.cohesion import coordinates, lateral_weights
from ...segmentation.ties import TIES, Ties
from ...segmentation.wordnet import Thesaurus, WordNetFolder
from ...significance.settings import is_whole
from .. import checks
from ..texts import sentence_terms

MAX_RANK = 100
WORDNET_FOLDER, IDF_FILE = "wordnet", "idf.json"


class Cohesion:
    def __init__(
        self, nlp: Language, ties: Any, thesaurus: str | None, idf: str | None, rank: Any
    ) -> None:
        self.lang, self.stop_words = str(nlp.lang), nlp.Defaults.stop_words
        possible = [tie for tie in TIES if tie != "thesaurus" or thesaurus is not None]
        self.ties = possible if ties is None else ties
        if not (isinstance(self.ties, list) and self.ties and all(t in TIES for t in self.ties)):
            raise ValueError(f"ties={ties!r} is not valid. Use some of {list(TIES)}.")
        if "thesaurus" in self.ties and thesaurus is None:
            raise ValueError("The thesaurus tie needs WordNet. Set thesaurus to its folder.")
        for setting, value, tie in (
            ("thesaurus", thesaurus, "thesaurus"),
            ("idf", idf, "saliency"),
        ):
            if value is not None and tie not in self.ties:
                raise ValueError(f"{setting} serves the {tie} tie. Add that to ties, or omit it.")
        self.rank = 2 if rank is None else rank
        if not is_whole(self.rank, 2) or self.rank > MAX_RANK:
            raise ValueError(f"rank={rank!r} is not valid. Use 2 to {MAX_RANK} dimensions.")
        self._thesaurus_name, self._idf_path = thesaurus, idf
        if not checks.from_config():
            _ = self.thesaurus, self.idf

    @classmethod
    def for_method(
        cls, method: str, nlp: Language, ties: Any, thesaurus: Any, idf: Any, rank: Any
    ) -> Self | None:
        checks.checked_method(method, ["cohesion"])
        checks.refuse_unused(method, "cohesion", ties=ties, thesaurus=thesaurus, idf=idf, rank=rank)
        return cls(nlp, ties, thesaurus, idf, rank) if method == "cohesion" else None

    @cached_property
    def thesaurus(self) -> Thesaurus | None:
        if (name := self._thesaurus_name) is None:
            return None
        return registry.misc.get(name)() if self._is_registered else WordNetFolder(Path(name))

    @cached_property
    def idf(self) -> dict[str, float] | None:
        return None if self._idf_path is None else read_idf(Path(self._idf_path))

    @property
    def _is_registered(self) -> bool:
        return registry.has("misc", str(self._thesaurus_name))

    def ties_of(self, doc: Doc) -> Ties:
        return Ties(sentence_terms(doc, self.lang, self.stop_words), self.thesaurus, self.idf)

    def points(self, doc: Doc) -> np.ndarray:
        """Each sentence's place after the SVD."""
        ties = self.ties_of(doc)
        if not ties.terms:
            return np.zeros((len(ties.sentences), self.rank))
        weights = lateral_weights(getattr(ties, tie)() for tie in TIES if tie in self.ties)
        return coordinates(weights, self.rank)

    def save(self, folder: Path) -> None:
        if isinstance(self.thesaurus, WordNetFolder):
            self.thesaurus.save(folder / WORDNET_FOLDER)
        if self.idf is not None:
            srsly.write_json(folder / IDF_FILE, self.idf)

    def load(self, folder: Path) -> None:
        if self._thesaurus_name is not None and not self._is_registered:
            if not (folder / WORDNET_FOLDER).is_dir():
                raise ValueError(
                    f"thesaurus={self._thesaurus_name!r} is not registered, and the saved pipeline "
                    f"has no {folder / WORDNET_FOLDER}. If it is a function, register it first."
                )
            self.thesaurus = WordNetFolder(folder / WORDNET_FOLDER)
        if self._idf_path is not None:
            self.idf = read_idf(folder / IDF_FILE)
