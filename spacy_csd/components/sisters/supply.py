"""Giving a sister component its sentences and vectors, with a Doc embedded only once."""

from collections.abc import Sequence
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ...significance.transport import check_sentence_count
from .. import checks
from ..embeddings import EmbeddingsComponent
from ..sentences import find_sentences, has_sentences, set_sentences
from ..stages import stages_of

RECORD = "supply.json"


def supply_sentences(doc: Doc) -> None:
    sentences, words = find_sentences(doc)
    checks.stage_settings(doc, "embeddings")  # Refuses a Doc from a later release.
    if not has_sentences(doc, sentences):
        set_sentences(doc, sentences, words)


class Supply:
    """A pipeline has one encoder: that of `csd` or `csd_embeddings`, or else its first sister's."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        encoder: str | None,
        precision: str | None,
        device: str | None,
        n_threads: int | None,
    ) -> None:
        self.nlp, self.name, self.n_threads = nlp, name, checks.checked_threads(n_threads)
        self.device = checks.checked_device(device)
        self.encoder, self.precision = encoder, precision
        self.uses_encoder = True
        self.own = EmbeddingsComponent(
            nlp,
            name,
            encoder=encoder,
            device=device,
            precision=precision or "float32",
            n_threads=n_threads,
        )
        self.embedder()

    def do_without_encoder(self, method: str) -> None:
        if self.encoder or self.precision:
            raise ValueError(f"method={method!r} uses no encoder. Omit encoder and precision.")
        self.uses_encoder = False

    def embedder(self) -> EmbeddingsComponent:
        supplies = (getattr(component, "supply", None) for _, component in self.nlp.components)
        sisters = (own.own for own in supplies if isinstance(own, Supply) and own.uses_encoder)
        found = [*stages_of(self.nlp, EmbeddingsComponent), *sisters, self.own][0]
        for setting, asked, used in (
            ("encoder", self.encoder, found.encoder_name),
            ("precision", self.precision, found.precision),
        ):
            if asked not in (None, used):
                raise ValueError(
                    f"{self.name!r} asks for {setting}={asked!r}, but a Doc is embedded once, and "
                    f"{found.name!r} does that with {used!r}. Set {setting} there instead."
                )
        return found

    def prepare(self, docs: Sequence[Doc], with_vectors: bool) -> None:
        """Vectors that a Doc arrives with are kept, unless the settings ask for others."""
        if any(stages_of(self.nlp, EmbeddingsComponent)):
            # If a component has moved a boundary since that stage, its score must not be lost.
            docs = [doc for doc in docs if checks.stage_settings(doc, "embeddings") is None]
        for doc in docs:
            supply_sentences(doc)
            check_sentence_count(len(doc._.csd_sent_words))
        if with_vectors:
            particular = self.encoder or self.precision
            if needed := [doc for doc in docs if particular or doc._.csd_embeddings is None]:
                self.embedder().annotate(needed)

    def save(self, folder: Path) -> None:
        has_encoder = self.uses_encoder and self.embedder() is self.own
        srsly.write_json(folder / RECORD, {"has_encoder": has_encoder})
        if has_encoder:
            self.own.save(folder)

    def load(self, folder: Path) -> None:
        if srsly.read_json(folder / RECORD) == {"has_encoder": True}:
            self.own.load(folder)
