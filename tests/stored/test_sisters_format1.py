"""The sisters' first stored format opens whole and gives the same results. Never regenerate it.

The folders are saved components whose shipped models were cut down: one member of each network, and
the tones of a few words. docs.spacy holds what they made of three texts.
"""

from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import assert_same_sisters, pipeline_of
from spacy.tokens import DocBin

from spacy_csd import to_dict
from spacy_csd.components.sentences import as_prose
from spacy_csd.summary.features import general_rows, tuned_rows

FOLDER = Path(__file__).parent / "sisters_format1"
SISTERS = ["csd_segments", "csd_summary", "csd_claims", "csd_topics"]


def stored_pipeline():
    nlp = pipeline_of("csd_embeddings", *SISTERS)
    for name in SISTERS:
        nlp.get_pipe(name).from_disk(FOLDER / name)
    return nlp


def network_outputs(nlp, doc):
    """Spans alone would hide a small change in a feature."""
    segments = nlp.get_pipe("csd_segments").segmenter.require()
    summary = nlp.get_pipe("csd_summary").ranker.require()
    text = as_prose(doc)
    gaps = [segments.probabilities(text, encoder) for encoder in (segments.fingerprint, "")]
    return np.hstack([*gaps, summary.tuned(tuned_rows(text)), summary.general(general_rows(text))])


def test_components_and_docs():
    nlp = stored_pipeline()
    stored = list(DocBin().from_disk(FOLDER / "docs.spacy").get_docs(spacy.vocab.Vocab()))
    assert len(stored) == 3
    for doc in stored:
        again = nlp(doc.text)
        assert_same_sisters(again, doc)
        np.testing.assert_allclose(network_outputs(nlp, again), doc.user_data["outputs"], 0, 1e-4)
        measures = {name: value for name, value in to_dict(doc).items() if "topics" in name}
        assert {name: to_dict(again)[name] for name in measures} == pytest.approx(measures)
