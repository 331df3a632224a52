"""The `csd` component."""

from .curves import Curves
from .embeddings import Embeddings
from .organization import Organization
from .resources import Manifest


class CSD(Organization):
    """Embeddings, curves and the organization score in one component.

    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("csd")
    >>> doc = nlp("Bees fly. They hum. Honey is sweet. It keeps.")
    >>> len(doc._.csd_sents), len(doc._.csd1[0.5]), doc._.organization_notes[0]["code"]
    (4, 6, 'too_short')
    """

    def __init__(
        self, embeddings: Embeddings, curves: Curves, organization_model: str | None
    ) -> None:
        super().__init__(
            embeddings.encoder.vocab,
            embeddings.name,
            organization_model=organization_model,
            device=embeddings.device,
            n_threads=embeddings.n_threads,
            earlier=[embeddings, curves],
        )
        self.embeddings, self.curves, self.idf = embeddings, curves, curves.idf

    def read(self, manifest: Manifest) -> None:
        super().read(manifest)
        self.encoder = self.curves.encoder = self.embeddings.encoder
