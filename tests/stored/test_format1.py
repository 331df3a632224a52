"""What release 0.1.0 stored opens whole and scores as it did. Never regenerate these files.

The models were trained on `graded_stories(48)`, and docs.spacy holds four other such stories as
each model scored them.
"""

from pathlib import Path

import pytest
import spacy
from helpers import assert_same_analysis, pipeline
from spacy.tokens import DocBin

from spacy_csd import render

FORMAT_1 = Path(__file__).parent / "format1"


@pytest.mark.parametrize("recipe", ["full", "paper"])
def test_models_and_docs(recipe):
    nlp = pipeline(organization_model=str(FORMAT_1 / recipe), sizes=[0.3, 0.7], n_blocks=50)
    stored = list(
        DocBin().from_disk(FORMAT_1 / recipe / "docs.spacy").get_docs(spacy.vocab.Vocab())
    )
    assert len(stored) == 4
    for doc in stored:
        assert_same_analysis(nlp(doc.text), doc)
        assert "polyline" in render(doc)
