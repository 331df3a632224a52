import os
from pathlib import Path

import pytest
from helpers import ENCODER, ESSAY, pipeline
from hypothesis import settings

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
