"""Every factory, with each of its methods, through each of spaCy's habits.

The encoder and the scorer are not the defaults, so a component that falls back on one is caught.
"""

import doctest
import gc
import importlib
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points

import pytest
import spacy
from helpers import assert_same_docs, graded_stories, pipeline_of, reloaded
from texts import THREE_SUBJECTS, ZOOS

TEXTS = [THREE_SUBJECTS, "", ZOOS, graded_stories(4, seed=3)[3][0]]
CURVES = {"sizes": [0.5], "n_blocks": 20}
# A factory, its settings, and the factories that must come before it.
CASES = {
    "csd": ("csd", CURVES, []),
    "embeddings": ("csd_embeddings", {}, []),
    "curves": ("csd_curves", CURVES, ["embeddings"]),
    "word curves": ("csd_curves", {**CURVES, "measure": "word", "n_blocks": 2}, ["embeddings"]),
    "organization": ("csd_organization", {}, ["embeddings", "curves"]),
    "segments": ("csd_segments", {}, ["embeddings"]),
    "cohesion": ("csd_segments", {"method": "cohesion"}, []),
    "summary": ("csd_summary", {}, ["csd"]),
    "overlap": ("csd_summary", {"method": "overlap"}, []),
    "block": ("csd_summary", {"method": "block"}, ["embeddings"]),
    "claims": ("csd_claims", {"topic": "zoos"}, ["embeddings"]),
    "query": ("csd_claims", {"method": "query", "lexicon": ["harm"]}, ["embeddings"]),
    "topics": ("csd_topics", {}, []),
}
FACTORIES = sorted({factory for factory, _, _ in CASES.values()})


@pytest.fixture(scope="module", params=CASES)
def build(request, other_encoder, other_scorer, topic_model):
    """Makes a new pipeline, which ends in the component under test."""
    folders = {
        "csd": {"encoder": other_encoder, "organization_model": other_scorer},
        "csd_embeddings": {"encoder": other_encoder},
        "csd_organization": {"organization_model": other_scorer},
        "csd_topics": {"topic_model": topic_model},
    }
    cases = [CASES[name] for name in [*CASES[request.param][2], request.param]]
    components = [
        (factory, {**settings, **folders.get(factory, {})}) for factory, settings, _ in cases
    ]
    return lambda: pipeline_of(*components)


@pytest.fixture(scope="module")
def used(build):
    return build()


@pytest.fixture(scope="module")
def expected(used):
    docs = [used(text) for text in TEXTS]
    assert docs[0].user_data
    return docs


def can_stand_alone(nlp):
    return nlp.pipe_names[-1] not in ("csd_curves", "csd_organization")


def test_the_cases_cover_every_factory():
    points = entry_points(group="spacy_factories")
    assert sorted(point.name for point in points if "spacy_csd" in point.value) == FACTORIES


def test_save_and_load(used, expected, tmp_path):
    assert_same_docs(reloaded(used, tmp_path).pipe(TEXTS), expected)
    assert len(list(tmp_path.rglob("encoder"))) <= 1


def test_bytes_into_default_settings(used, expected):
    """The saved data beats a source that was not chosen."""
    config = used.config.copy()
    for settings in config["components"].values():
        for name in {"encoder", "organization_model", "topic_model"} & set(settings):
            del settings[name]
    nlp = spacy.util.load_model_from_config(config).from_bytes(used.to_bytes())
    assert_same_docs(nlp.pipe(TEXTS), expected)


def test_pickle_before_and_after_use(build, used, expected):
    for nlp in (build(), used):
        assert_same_docs(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS), expected)


def test_source_and_exclude(used, expected, tmp_path):
    """A sister alone must give what it gave behind the others, with their encoder."""
    kept = used.pipe_names[-1:] if can_stand_alone(used) else used.pipe_names
    others = [name for name in used.pipe_names if name not in kept]
    alone = [used(text, disable=others) for text in TEXTS]
    sourced = spacy.blank("en")
    for name in kept:
        sourced.add_pipe(name, source=used)
    excluded = reloaded(used, tmp_path / "whole", exclude=others)
    for nlp in (sourced, reloaded(sourced, tmp_path / "sourced"), excluded):
        docs = list(nlp.pipe(TEXTS))
        assert_same_docs(docs, alone)
        assert [str(doc.spans) for doc in docs] == [str(doc.spans) for doc in expected]


def test_renaming(build, expected, tmp_path):
    nlp = build()
    for name in nlp.pipe_names:
        nlp.rename_pipe(name, f"my_{name}")
    nlp.initialize()
    assert_same_docs(reloaded(nlp, tmp_path).pipe(TEXTS), expected)


def test_threads_from_the_first_use(build, expected):
    with ThreadPoolExecutor(6) as pool:
        assert_same_docs(pool.map(build(), TEXTS * 6), expected * 6)


def test_two_processes(used, expected):
    assert_same_docs(used.pipe(TEXTS, n_process=2, batch_size=2), expected)


def test_predict_changes_nothing_until_set_annotations(used, expected):
    name, component = used.pipeline[-1]
    docs = [
        used(text, disable=[name] if not can_stand_alone(used) else used.pipe_names)
        for text in TEXTS
    ]
    before = [doc.copy() for doc in docs]
    predictions = component.predict(docs)
    assert_same_docs(docs, before)
    component.set_annotations(docs, predictions)
    assert_same_docs(docs, map(component, before))


def test_no_component_keeps_its_pipeline(build):
    nlp = build()
    components, pipeline = nlp.components, weakref.ref(nlp)
    del nlp
    gc.collect()
    assert components and pipeline() is None


@pytest.mark.parametrize("factory", FACTORIES)
def test_the_example_in_the_docstring(factory, topic_model):
    module = importlib.import_module(f"spacy_csd.components.{factory.removeprefix('csd_')}")
    result = doctest.testmod(module, extraglobs={"spacy": spacy, "my_topics": topic_model})
    assert result.attempted and not result.failed
