"""What holds for every sister: settings, one embedding, processes and storage."""

import json
import pickle
import shutil

import pytest
import spacy
from helpers import (
    ENCODER,
    ESSAY,
    SHORT,
    assert_same_analysis,
    assert_same_sisters,
    pipeline_of,
    run_python,
)
from spacy.tokens import DocBin
from texts import THREE_SUBJECTS, ZOOS

from spacy_csd import extract_df, to_dict
from spacy_csd.embedding.encoder import SentenceEncoder
from spacy_csd.embedding.files import MULTILINGUAL_ENCODER

TEXTS = [THREE_SUBJECTS, "", ZOOS, "Bees fly.", ESSAY]
DEFAULTS = ["csd_segments", "csd_summary", "csd_claims"]
COHESION, QUERY = {"method": "cohesion"}, {"method": "query"}
SOURCES = [
    ("csd_segments", COHESION),
    ("csd_summary", {"method": "overlap"}),
    ("csd_claims", QUERY),
]
FRESH_PROCESS = """
import sys, spacy
from spacy.tokens import DocBin
from helpers import assert_same_sisters

nlp = spacy.load(sys.argv[1])
for stored in DocBin().from_disk(sys.argv[2]).get_docs(spacy.vocab.Vocab()):
    assert_same_sisters(nlp(stored.text), stored)
    print(len(stored.spans))
"""


@pytest.mark.parametrize(
    ("factory", "settings", "cause"),
    [
        ("csd_segments", {"method": "tiling"}, "method='tiling' is unknown"),
        ("csd_segments", {"n_segments": 0}, "n_segments=0"),
        ("csd_segments", {"n_segments": 2.5}, "n_segments=2.5"),
        ("csd_segments", {"rank": 5}, "rank is a setting of method='cohesion'"),
        ("csd_segments", {**COHESION, "rank": 1}, "rank=1"),
        ("csd_segments", {**COHESION, "ties": []}, "ties="),
        ("csd_segments", {**COHESION, "ties": ["thesaurus"]}, "needs WordNet"),
        ("csd_segments", {**COHESION, "ties": ["repetition"], "idf": "a"}, "serves the saliency"),
        ("csd_segments", {**COHESION, "encoder": ENCODER}, "uses no encoder"),
        ("csd_summary", {"n_sentences": 2, "ratio": 0.5}, "not both"),
        ("csd_summary", {"ratio": 0}, "above 0"),
        ("csd_summary", {"ratio": 30}, "ratio=30"),
        ("csd_summary", {"n_sentences": "3"}, "n_sentences='3'"),
        ("csd_claims", {"topic": " ? "}, "not a topic"),
        ("csd_claims", {"threshold": -1}, "threshold=-1"),
        ("csd_claims", {"aliases": ["zoo"]}, "aliases is a setting of method='query'"),
        ("csd_claims", {**QUERY, "aliases": "zoo"}, "aliases='zoo'"),
        ("csd_claims", {**QUERY, "lexicon": []}, "neither a list"),
    ],
)
def test_bad_settings_fail_at_add_pipe(factory, settings, cause):
    with pytest.raises(ValueError, match=cause):
        pipeline_of((factory, settings))


def test_components_that_would_clash():
    nlp = pipeline_of("csd", *DEFAULTS)
    for factory, settings, cause in (
        ("csd_summary", {}, "another spans_key"),
        ("csd_claims", {"spans_key": "more"}, "already sets span._.csd_claim_score"),
        ("csd_summary", {"spans_key": "more", "precision": "fast"}, "embedded once"),
        ("csd_summary", {"spans_key": "more", "encoder": MULTILINGUAL_ENCODER}, "embedded once"),
    ):
        with pytest.raises(ValueError, match=cause):
            nlp.add_pipe(factory, name="second", config=settings)
    with pytest.raises(ValueError, match="English"):
        pipeline_of(("csd_claims", QUERY), lang="de")


@pytest.mark.parametrize("order", [DEFAULTS, ["csd", *DEFAULTS], [*DEFAULTS, "csd"]])
def test_one_encoder_embeds_a_document_once(sisters, order, monkeypatch):
    expected = sisters(ZOOS)
    expected._.csd_topics = None
    seen, embed = [], SentenceEncoder.embed
    monkeypatch.setattr(SentenceEncoder, "embed", lambda *a: seen.append(a) or embed(*a))
    doc = pipeline_of(*order)(ZOOS)
    assert sum(doc._.csd_sents[0].text in texts for _, texts in seen) == 1
    assert len({id(encoder) for encoder, _ in seen}) == 1
    assert_same_sisters(doc, expected)
    assert {"segments", "summary", "claims"} < set(to_dict(doc))


def test_a_doc_keeps_the_vectors_that_it_arrives_with():
    doc = pipeline_of(("csd", {"encoder": MULTILINGUAL_ENCODER}))(THREE_SUBJECTS)
    vectors = doc._.csd_embeddings
    assert len(pipeline_of("csd_segments")(doc).spans["csd_segments"]) == 3
    assert doc._.csd_embeddings is vectors and doc._.csd1
    with pytest.raises(ValueError, match="its topic must be too"):
        pipeline_of("csd_claims")(doc)
    with pytest.warns(UserWarning, match="removes their curves"):
        pipeline_of(("csd_claims", {"encoder": ENCODER}))(doc)
    assert (doc._.csd1, doc._.csd_sents[0]._.csd_significance) == (None, None)


def test_new_boundaries_drop_the_results_about_the_old(nlp):
    doc = nlp(ESSAY)
    doc[3].is_sent_start = True
    pipeline_of(*SOURCES[:2])(doc)
    assert (doc._.organization_score, doc._.csd2, doc._.csd_embeddings) == (None, None, None)
    assert len(nlp(doc)._.csd2) == len(doc._.csd_segment_map) == to_dict(doc)["n_sentences"]


def test_a_boundary_that_moves_inside_the_pipeline_costs_no_score(essay):
    @spacy.Language.component("split_early")
    def split_early(doc):
        doc[3].is_sent_start = True
        return doc

    doc = pipeline_of("csd", "split_early", *DEFAULTS)(ESSAY)
    assert_same_analysis(doc, essay)
    assert len(doc.spans["csd_summary"]) == 3


def test_after_a_parser_and_merged_entities():
    nlp = spacy.load("en_core_web_sm")
    for factory, settings in [*SOURCES, ("csd_summary", {"spans_key": "short"})]:
        nlp.add_pipe(factory, name=settings.get("spans_key", factory), config=settings)
    nlp.add_pipe("merge_entities", after="csd_segments")
    doc = nlp(f"New York City says that the zoo should close. {ZOOS}")
    assert doc[0].text == "New York City"
    assert "the zoo should close" in [span.text for span in doc.spans["csd_claims"]]
    assert {s.text for s in doc.spans["short"]} < {s.text for s in doc.sents}


@pytest.mark.parametrize("which", ["defaults", "sources"])
def test_batches_processes_and_pickling_change_nothing(sisters, which):
    nlp = sisters if which == "defaults" else pipeline_of(*SOURCES)
    alone = [nlp(text) for text in TEXTS]
    as_spawned = pickle.loads(pickle.dumps(nlp))
    for docs in (
        nlp.pipe(TEXTS),
        nlp.pipe(TEXTS, n_process=2, batch_size=2),
        as_spawned.pipe(TEXTS),
    ):
        for doc, expected in zip(docs, alone, strict=True):
            assert_same_sisters(doc, expected)


def test_rows_are_json_and_survive_a_docbin(sisters, nlp):
    docs = list(sisters.pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    for doc, back in zip(docs, stored.get_docs(spacy.vocab.Vocab()), strict=True):
        assert to_dict(back) == to_dict(doc) == json.loads(json.dumps(to_dict(doc)))
    row = to_dict(docs[2])
    assert ZOOS[row["claims"][0]["start"] : row["claims"][0]["end"]] == row["best_claim"]
    frame = extract_df([docs[0], nlp(SHORT)])
    assert frame["n_segments"].fillna(-1).tolist() == [3, -1]


def test_a_pipeline_of_sisters_alone_loads_offline(topic_model, tmp_path):
    nlp = pipeline_of(SOURCES[0], *DEFAULTS[1:], ("csd_topics", {"topic_model": topic_model}))
    nlp.to_disk(tmp_path / "pipeline")
    assert len(list(tmp_path.rglob("encoder"))) == 1
    DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_disk(tmp_path / "docs.spacy")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "PYTHONPATH": "tests"}
    files = (tmp_path / "pipeline", tmp_path / "docs.spacy")
    assert run_python("-c", FRESH_PROCESS, *files, **offline).stdout.split() == ["4"] * len(TEXTS)


def test_bytes(sisters):
    loaded = spacy.util.load_model_from_config(sisters.config).from_bytes(sisters.to_bytes())
    assert_same_sisters(loaded(ZOOS), sisters(ZOOS))


def test_a_lost_model_is_an_error(topic_model, tmp_path):
    shutil.copytree(topic_model, tmp_path / "pipeline", ignore=shutil.ignore_patterns("topics"))
    with pytest.raises(ValueError, match="incomplete or damaged"):
        spacy.load(tmp_path / "pipeline")
