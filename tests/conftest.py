import os
import sys
from pathlib import Path

import pytest
from helpers import (
    ENCODER,
    ESSAY,
    graded_examples,
    graded_stories,
    pipeline,
    pipeline_of,
    write_table,
)
from hypothesis import settings
from texts import themed_corpus

from spacy_csd.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture(scope="session")
def essay(nlp):
    return nlp(ESSAY)


@pytest.fixture(scope="session")
def reference_encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER, device="cpu")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("CSD_DATA"):
        pytest.skip("set CSD_DATA to the folder with the evaluation data")
    return Path(os.environ["CSD_DATA"])


@pytest.fixture(scope="session")
def wordnet():
    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (folder / "data.noun").exists():
        pytest.skip("install WordNet (Debian: wordnet-base), or set WNSEARCHDIR to its folder")
    return folder


@pytest.fixture(scope="session")
def topic_model(tmp_path_factory):
    """The folder of a pipeline with the three themes as its topics."""
    folder = tmp_path_factory.mktemp("topics")
    rows = [["id", "text"], *enumerate(themed_corpus(30))]
    corpus = write_table(folder / "corpus.csv", rows)
    assert main(["topics", str(corpus), "--n-topics", "3", "--output", str(folder / "model")]) == 0
    return str(folder / "model")


@pytest.fixture(scope="session")
def sisters(topic_model):
    topics = ("csd_topics", {"topic_model": topic_model})
    return pipeline_of("csd", "csd_segments", "csd_summary", "csd_claims", topics)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def other_encoder(tmp_path_factory):
    """The folder of an encoder that is quick, and not a default: MiniLM's first layer."""
    from sentence_transformers import SentenceTransformer

    folder = str(tmp_path_factory.mktemp("encoder"))
    model = SentenceTransformer(ENCODER, device="cpu", config_kwargs={"num_hidden_layers": 1})
    model.save(folder, create_model_card=False)
    return folder


@pytest.fixture(scope="session")
def other_scorer(other_encoder, tmp_path_factory):
    """The folder of a pipeline that was trained with that encoder, on a scale of 10 to 40."""
    nlp = pipeline(encoder=other_encoder, organization_model=None, sizes=[0.5], n_blocks=20)
    nlp.initialize(lambda: graded_examples(nlp, [(t, 10 * s) for t, s in graded_stories(32)]))
    nlp.to_disk(folder := tmp_path_factory.mktemp("scorer"))
    return str(folder)
