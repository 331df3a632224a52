"""The `csd_embeddings` component."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..embedding.files import MULTILINGUAL_ENCODER
from ..embedding.identity import same_encoder
from ..extensions import record_stage, stage_settings
from ..organization.notes import Note, note
from ..significance.transport import check_sentence_count
from .encoders import EncoderUser, UpstreamEncoder
from .resources import Manifest, same_setting
from .sentences import Sentences, find_sentences


class Embedded(NamedTuple):
    sentences: Sentences
    vectors: np.ndarray | None = None
    made_by: dict[str, Any] | None = None


class Embeddings(EncoderUser):
    """Finds a Doc's body, paragraphs and sentences, and gives each sentence a unit vector.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd_embeddings")
    >>> nlp("Bees fly. They hum.")._.csd_embeddings.shape
    (2, 384)
    """

    is_leader = True

    def __init__(self, vocab: Vocab, name: str, *, body_only: bool | None, **settings: Any) -> None:
        super().__init__(vocab, name, **settings)
        self.body_only = body_only

    def compute(self, docs: Sequence[Doc]) -> list[Embedded | None]:
        """None for a Doc that already has this encoder's vectors for the same sentences."""
        found = [find_sentences(doc, self.body_only) for doc in docs]
        for sentences in found:
            check_sentence_count(len(sentences.words))
        # At most once a batch: an upstream encoder's weights are hashed at every asking.
        fingerprint = cache(lambda: self.encoder.backend.fingerprint)
        needed = [i for i, doc in enumerate(docs) if self.lacks(doc, found[i], fingerprint)]
        embedded = self.embed([docs[i] for i in needed], [found[i] for i in needed])
        by_index = dict(zip(needed, embedded))
        return [by_index.get(index) for index in range(len(docs))]

    def lacks(self, doc: Doc, sentences: Sentences, fingerprint: Callable[[], str]) -> bool:
        made_by = stage_settings(doc, "embeddings")
        return not (
            made_by is not None
            and same_encoder(made_by["fingerprint"], fingerprint())
            and made_by["precision"] == self.encoder.precision
            and sentences.are_recorded(doc)
        )

    def embed(self, docs: Sequence[Doc], found: Sequence[Sentences]) -> list[Embedded]:
        if not docs:
            return []
        backend = self.encoder.backend
        made_by = {**self.encoder.settings, "fingerprint": backend.fingerprint}
        texts = [sentences.texts for sentences in found]
        if isinstance(backend, UpstreamEncoder):
            vectors = [backend.pool(doc, each.spans(doc)) for doc, each in zip(docs, found)]
        else:
            stacked = backend.embed([text for of_doc in texts for text in of_doc])
            ends = np.cumsum(list(map(len, texts)))[:-1]
            # Copies, or one Doc that is kept would keep the whole batch's vectors alive.
            vectors = [part.copy() for part in np.split(stacked, ends)]
        unread = {**made_by, "unknown_script": True}
        records = (made_by if backend.vocabulary.can_read(of_doc) else unread for of_doc in texts)
        return list(map(Embedded, found, vectors, records))

    def record(self, doc: Doc, result: Embedded | None) -> None:
        if result is None:
            return
        result.sentences.record(doc)
        if result.made_by is not None:
            doc._.csd_embeddings = result.vectors
            record_stage(doc, "embeddings", dict(result.made_by))
            if notes := script_notes(doc):
                doc._.organization_notes = notes

    def load(self) -> None:
        _ = self.encoder.backend.fingerprint

    def write(self, manifest: Manifest) -> None:
        self._refuse_second_choice(manifest)
        manifest.settings["fixed"] = self.fixed
        self.encoder.save(manifest)

    def read(self, manifest: Manifest) -> None:
        self.encoder = self.encoder.restored(manifest, self.name)

    def _refuse_second_choice(self, manifest: Manifest) -> None:
        """`source=` gets past the factory's check, which the saved pipeline would then fail."""
        for other in manifest.neighbours(only_earlier=True):
            for setting, chosen in other.settings.get("fixed", {}).items():
                if not same_setting(chosen, self.named.get(setting, chosen)):
                    raise ValueError(
                        f"{self.name!r} asks for {setting}={self.named[setting]!r}, and "
                        f"{other.folder.name!r} uses {chosen!r}, but a Doc is embedded once. Add "
                        "one of them anew, without source=, before you save the pipeline."
                    )


def script_notes(doc: Doc) -> list[Note]:
    """A note if the Doc's vectors mean nothing, so that nothing may be computed from them."""
    made_by = stage_settings(doc, "embeddings") or {}
    if not made_by.get("unknown_script"):
        return []
    advice = f"Name its language, as with --lang, or set encoder to {MULTILINGUAL_ENCODER}."
    if made_by["encoder"] == MULTILINGUAL_ENCODER:
        advice = "Set encoder to one that was trained on this language."
    return [note("script", f"The encoder does not know the script of this text. {advice}")]
