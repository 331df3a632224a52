"""Whole pipelines of each format, and a pickled vectorizer. Never regenerate these files.

The two folders hold one pipeline as each format saved it, less what is large: its encoder, and its
models, which are those of the other stored folders. Format 1 also wrote the results to expect.
"""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import assert_same_docs, made_by, pipeline_of, reloaded
from spacy.tokens import DocBin

STORED = Path(__file__).parent
FORMAT_1 = STORED / "pipeline_format1"


@pytest.fixture(scope="module")
def expected():
    return list(DocBin().from_disk(FORMAT_1 / "docs.spacy").get_docs(spacy.vocab.Vocab()))


def completed(version, encoder, folder):
    spacy.blank("en").to_disk(folder)
    shutil.copytree(STORED / "format1/full", folder / "csd/organization")
    for kind in ("segments", "summary", "claims", "topics"):
        shutil.copytree(
            STORED / f"sisters_format1/csd_{kind}/{kind}", folder / f"csd_{kind}/{kind}"
        )
    encoder.save(str(folder / "csd/encoder"), create_model_card=False)
    return shutil.copytree(STORED / f"pipeline_format{version}", folder, dirs_exist_ok=True)


@pytest.mark.parametrize("version", [1, 2])
def test_it_opens_with_the_same_results(version, reference_encoder, expected, tmp_path):
    nlp = spacy.load(completed(version, reference_encoder, tmp_path / "stored"))
    for each in (nlp, reloaded(nlp, tmp_path / "again")):
        assert_same_docs(each.pipe(doc.text for doc in expected), expected)


def test_format_1_takes_new_settings_and_does_without_csd(reference_encoder, expected, tmp_path):
    folder = completed(1, reference_encoder, tmp_path)
    config = folder / "config.cfg"
    config.write_text(config.read_text().replace("encoder = null", 'encoder = "gone/since"', 1))
    story = expected[0].text
    assert made_by(spacy.load(folder, exclude=["csd"])(story))["encoder"] == "gone/since"
    shipped = spacy.load(folder, config={"components.csd.organization_model": "default"})
    assert shipped(story)._.csd_settings["organization"]["scale"][1] == 6


def test_format_1_keeps_its_width_and_score_with_any_encoder(reference_encoder, expected, tmp_path):
    """It ignored `truncate_dim`, and trained its models without regard to the window."""
    folder = completed(1, reference_encoder, tmp_path / "stored")
    for file, change in (
        ("config_sentence_transformers.json", {"truncate_dim": 64}),
        ("sentence_bert_config.json", {"max_seq_length": 100}),
    ):
        path = folder / "csd/encoder" / file
        path.write_text(json.dumps({**json.loads(path.read_text()), **change}))
    nlp = reloaded(spacy.load(folder), tmp_path / "again")
    assert_same_docs(nlp.pipe(doc.text for doc in expected), expected)


def test_a_doc_without_a_layout_has_paragraphs_and_keeps_its_results_under_a_sister(expected):
    for stored in expected:
        doc = pipeline_of("csd_summary")(stored.copy())
        assert doc._.csd_layout is None
        assert doc._.organization_estimate == stored._.organization_estimate
        parts = [part.strip() for part in doc.text.split("\n\n") if part.strip()]
        assert [paragraph.text for paragraph in doc._.csd_paragraphs] == parts


def test_a_pickled_vectorizer():
    vectorizer = pickle.loads((FORMAT_1 / "vectorizer.pickle").read_bytes())
    rows = json.loads((FORMAT_1 / "vectorizer.json").read_text())
    found = np.nan_to_num(vectorizer.transform(list(rows)))
    np.testing.assert_allclose(found, list(rows.values()), rtol=1e-6, atol=1e-5)
