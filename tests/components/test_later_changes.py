"""What the sisters found stays on its text when a later component merges tokens."""

import pytest
import spacy
from helpers import ESSAY, pipeline_of
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from texts import ZOOS

from spacy_csd import plot_segments, render, to_dict

TEXT = f"New York City says that the old zoo should close. {ZOOS} {ESSAY}"


@pytest.fixture(scope="module")
def parsed():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("csd")
    nlp.add_pipe("csd_segments", config={"n_segments": 3})
    nlp.add_pipe("csd_summary")
    nlp.add_pipe("csd_claims", config={"method": "query", "topic": "zoos"})
    nlp.add_pipe("merge_noun_chunks")
    nlp.add_pipe("merge_entities")
    return nlp


def test_merged_chunks_and_entities(parsed):
    plain, merged = parsed(TEXT, disable=["merge_noun_chunks", "merge_entities"]), parsed(TEXT)
    assert len(merged) < len(plain) - 50 and len(plain.spans["csd_claims"]) == 2
    [stored] = DocBin(docs=[merged], store_user_data=True).get_docs(parsed.vocab)
    [from_worker] = parsed.pipe([TEXT], n_process=2)
    for doc in (merged, merged.copy(), stored):
        assert (to_dict(doc), render(doc)) == (to_dict(plain), render(plain))
    for doc in (merged, stored, from_worker):
        for key, group in plain.spans.items():
            for span, before in zip(doc.spans[key], group, strict=True):
                assert span.text.endswith(before.text) and len(span) <= len(before)
                assert span._.csd_claim_score == pytest.approx(before._.csd_claim_score, abs=1e-5)
    assert len(plot_segments(merged).axes[0].collections) == 3


@pytest.fixture(scope="module")
def analysed():
    return pipeline_of("csd", "csd_segments", "csd_summary", "csd_claims")(ZOOS).to_bytes()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(2, 8)), min_size=1, max_size=4))
def test_any_merges_in_a_stored_doc_leave_its_row(analysed, merges):
    doc = Doc(spacy.vocab.Vocab()).from_bytes(analysed)
    row = to_dict(doc)
    for start, length in merges:
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[start : start + length])
    assert to_dict(doc) == row


def test_rows_follow_spans_that_the_user_has_edited(sisters):
    doc = sisters(ZOOS)
    doc.spans["csd_summary"] = [doc[:3]]
    assert to_dict(doc)["summary"] == doc[:3].text
