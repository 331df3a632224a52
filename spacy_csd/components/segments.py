"""The `csd_segments` component, with its default and its cohesion method."""

import itertools
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..segmentation.boundaries import choose_boundaries
from ..segmentation.cohesion import coordinates, lateral_weights, shift_probabilities
from ..segmentation.model import DEFAULT_MODEL, STORE
from ..segmentation.ties import TIES, Ties
from ..segmentation.wordnet import Thesaurus, WordNetFolder
from ..util import checked_count, is_whole
from .embeddings import script_notes
from .resources import IdfTable, Model, Resource
from .sentences import as_prose, sentence_terms
from .sisters import Sister, SisterEmbeddings

MAX_RANK = 100


class Segmented(NamedTuple):
    boundaries: list[int]
    points: np.ndarray | None = None


class Segments(Sister):
    """Cuts a text where its topic changes. The segments start at sentences, and tile the Doc.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_segments", config={"n_segments": 2})
    >>> doc = nlp("Bees make honey. Bees live in hives. Banks lend money. Banks set rates.")
    >>> list(doc.spans["csd_segments"])
    [Bees make honey. Bees live in hives., Banks lend money. Banks set rates.]
    """

    kind = "segments"
    methods = ("default", "cohesion")

    def __init__(
        self,
        embeddings: SisterEmbeddings,
        method: str,
        spans_key: str,
        n_segments: Any,
        stop_words: Collection[str],
        **cohesion: Any,
    ) -> None:
        super().__init__(embeddings, method, spans_key)
        self.refuse_unless("cohesion", **cohesion)
        self.n_segments = checked_count("n_segments", n_segments, "as many as it finds")
        if method == "default":
            self.segmenter = Model(STORE, self.kind, DEFAULT_MODEL)
            self.resources.append(self.segmenter)
        else:
            self.do_without_encoder()
            self.cohesion = Cohesion(embeddings.encoder.vocab.lang, stop_words, **cohesion)
            self.resources += filter(None, (self.cohesion.thesaurus, self.cohesion.idf))

    def compute(self, docs: Sequence[Doc]) -> list[Segmented]:
        return [self._segment(doc) for doc in docs]

    def _segment(self, doc: Doc) -> Segmented:
        if self.method == "cohesion":
            points = self.cohesion.points(doc)
            boundaries = choose_boundaries(shift_probabilities(points), self.n_segments)
            return Segmented(boundaries, points[:, :2].copy())
        if script_notes(doc):
            return Segmented([])
        probabilities = self.segmenter.require().probabilities(as_prose(doc), self.fingerprint(doc))
        return Segmented(choose_boundaries(probabilities, self.n_segments))

    def record(self, doc: Doc, result: Segmented) -> None:
        sentences = doc._.csd_sents
        edges = [0, *(sentences[index].start for index in result.boundaries), len(doc)]
        self.set_spans(doc, [doc[a:b] for a, b in itertools.pairwise(edges) if a < b])
        doc._.csd_segment_map = result.points


class Cohesion:
    """The settings and the data of method="cohesion"."""

    def __init__(
        self,
        lang: str,
        stop_words: Collection[str],
        ties: Any = None,
        thesaurus: str | None = None,
        idf: str | None = None,
        rank: Any = None,
    ) -> None:
        self.lang, self.stop_words = lang, stop_words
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
        self.thesaurus = None if thesaurus is None else WordNet("wordnet", "thesaurus", thesaurus)
        self.idf = None if idf is None else IdfTable(idf)

    def ties_of(self, doc: Doc) -> Ties:
        thesaurus = self.thesaurus.get() if self.thesaurus else None
        idf = self.idf.get().weights if self.idf else None
        return Ties(sentence_terms(doc, self.lang, self.stop_words), thesaurus, idf)

    def points(self, doc: Doc) -> np.ndarray:
        """Each sentence's place after the SVD."""
        ties = self.ties_of(doc)
        if not ties.terms:
            return np.zeros((len(ties.sentences), self.rank))
        weights = lateral_weights(getattr(ties, tie)() for tie in TIES if tie in self.ties)
        return coordinates(weights, self.rank)


class WordNet(Resource[Thesaurus]):
    """A registered function, or WordNet's folder, of which a saved pipeline takes a copy."""

    def open(self) -> Thesaurus:
        if registry.has("misc", self.source):
            return registry.misc.get(self.source)()
        return WordNetFolder(Path(self.source))

    def write(self, path: Path) -> None:
        if isinstance(thesaurus := self.get(), WordNetFolder):
            thesaurus.save(path)

    def read(self, path: Path) -> Thesaurus:
        if registry.has("misc", self.source):
            return self.open()
        if not path.is_dir():
            raise ValueError(
                f"thesaurus={self.source!r} is not registered, and the saved pipeline has no "
                f"{path}. If it is a function, register it first."
            )
        return WordNetFolder(path)
