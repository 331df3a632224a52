"""The analysed texts of each genre."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from spacy_csd.components.pipelines import analyse
from spacy_csd.util import import_extra

from ..files import data_sets, read_records
from ..prepare import configured_pipeline

GENRES = Path("corpus/genres")
SIZE = 0.3


class Result(NamedTuple):
    """Rows of figures by name, and how to print them."""

    rows: dict[str, dict]
    columns: dict[str, tuple[str, str]]


def embed_genres(genres: Path) -> None:
    import_extra("matplotlib", "plots")  # The next step needs it; better to hear now.
    files = data_sets(genres).items()
    texts = {genre: [row["text"] for row in read_records(file, "text")] for genre, file in files}
    nlp = configured_pipeline()
    GENRES.mkdir(parents=True, exist_ok=True)
    for earlier in GENRES.glob("*.spacy"):
        earlier.unlink()
    for genre, of_genre in texts.items():
        docs = DocBin(docs=analyse(nlp, of_genre, genre), store_user_data=True)
        docs.to_disk(GENRES / f"{genre}.spacy")


def read_genres() -> dict[str, list[Doc]]:
    """News first, since the paper's single-genre experiments use it."""
    vocab = spacy.blank("en").vocab
    files = sorted(GENRES.glob("*.spacy"), key=lambda file: (file.stem != "news", file.stem))
    return {
        file.stem: [doc for doc in DocBin().from_disk(file).get_docs(vocab) if len(doc._.csd2)]
        for file in files
    }


def cloud_of(doc: Doc, rows: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return doc._.csd_embeddings[rows], doc._.csd_sent_words[rows]
