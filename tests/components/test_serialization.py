import json
import shutil

import pytest
import spacy
from helpers import ESSAY, assert_same_analysis, pipeline, run_python
from spacy.tokens import Doc, DocBin

from spacy_csd.organization.model import DEFAULT_MODEL

FRESH_PROCESS = """
import sys, spacy
from pathlib import Path
from spacy.tokens import DocBin
from helpers import ESSAY, assert_same_analysis

folder = Path(sys.argv[1])
import spacy_csd
[stored] = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.vocab.Vocab())
from_disk = spacy.load(folder / "pipeline")
from_bytes = spacy.util.load_model_from_config(from_disk.config)
from_bytes.from_bytes((folder / "pipeline.bytes").read_bytes())
for nlp in (from_disk, from_bytes):
    assert_same_analysis(nlp(ESSAY), stored)
print(stored._.organization_score)
"""


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "pipeline"
    nlp.to_disk(folder)
    return folder


def test_round_trips_in_a_fresh_offline_process(nlp, essay, saved):
    DocBin(docs=[essay], store_user_data=True).to_disk(saved.parent / "docs.spacy")
    (saved.parent / "pipeline.bytes").write_bytes(nlp.to_bytes())
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(saved.parent / "empty")}
    result = run_python("-c", FRESH_PROCESS, saved.parent, PYTHONPATH="tests", **offline)
    assert float(result.stdout) == essay._.organization_score


def test_doc_bytes_and_copies(nlp, essay):
    assert_same_analysis(Doc(nlp.vocab).from_bytes(essay.to_bytes()), essay)
    assert_same_analysis(essay.copy(), essay)


def test_part_of_a_doc_does_not_inherit_its_results(essay):
    part = essay[:30].as_doc(copy_user_data=True)
    assert (part._.csd1, part._.csd_sents, part._.organization_score) == (None, None, None)


def test_a_saved_pipeline_outlives_the_folders_that_it_was_made_from(saved, essay, tmp_path):
    encoder = shutil.copytree(saved / "csd/encoder", tmp_path / "encoder")
    model = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    pipeline(encoder=str(encoder), organization_model=str(model)).to_disk(tmp_path / "pipeline")
    shutil.rmtree(encoder)
    shutil.rmtree(model)
    loaded = spacy.load(tmp_path / "pipeline")
    loaded.to_disk(tmp_path / "pipeline")
    for nlp in (loaded, spacy.load(tmp_path / "pipeline")):
        assert_same_analysis(nlp(ESSAY), essay)


def test_a_saved_pipeline_serves_as_an_organization_model(saved, essay):
    assert_same_analysis(pipeline(organization_model=str(saved))(ESSAY), essay)


@pytest.mark.parametrize("file", ["component.json", "organization/model.json"])
def test_a_later_format_is_refused(saved, tmp_path, file):
    path = shutil.copytree(saved, tmp_path / "pipeline") / "csd" / file
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))
    with pytest.raises(ValueError, match=r"format 99.*Upgrade"):
        spacy.load(tmp_path / "pipeline")


@pytest.mark.parametrize("lost", ["encoder", "organization"])
def test_a_lost_part_is_an_error(saved, tmp_path, lost):
    shutil.copytree(saved, tmp_path / "pipeline", ignore=shutil.ignore_patterns(lost))
    with pytest.raises((OSError, ValueError), match=lost):
        spacy.load(tmp_path / "pipeline")
