"""A corpus reader for `spacy train` that keeps the analysis stored in a DocBin."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example


def read_analysed(nlp: Language, path: Path) -> Iterator[Example]:
    """Components find their results on the predicted Doc, and skip the work if it is current."""
    for reference in DocBin().from_disk(path).get_docs(nlp.vocab):
        predicted = reference.copy()
        predicted.cats = {}
        yield Example(predicted, reference)
