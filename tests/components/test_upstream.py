import numpy as np
import pytest
import spacy
from helpers import ENCODER, ESSAY, SHORT, assert_same_analysis, codes


def transformer_pipeline(get_spans):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    model = {"name": ENCODER, "get_spans": {"@span_getters": f"spacy-transformers.{get_spans}.v1"}}
    nlp.add_pipe("transformer", config={"model": model})
    nlp.add_pipe("csd", config={"encoder": "pipeline"})
    nlp.initialize()
    return nlp


@pytest.fixture(scope="module")
def by_sentence():
    return transformer_pipeline("sent_spans")


def test_sentence_spans_give_the_encoders_own_results_in_one_pass(by_sentence, nlp):
    passes = []
    transformer = by_sentence.get_pipe("transformer").model.transformer
    docs = list(by_sentence.pipe([ESSAY, "", SHORT]))
    with transformer.register_forward_hook(lambda *_: passes.append(1)):
        doc = by_sentence(SHORT)
    assert len(passes) == 1
    assert_same_analysis(doc, nlp(SHORT))
    assert docs[0]._.organization_score is not None
    assert docs[1]._.csd_embeddings.shape == (0, 384)


def test_the_end_of_a_sentence_that_the_transformer_cut_counts(by_sentence):
    start = "the river ran past the old mill and " * 70
    first, second = (
        by_sentence(start + end * 100)._.csd_embeddings[0] for end in ("tax ", "mars ")
    )
    assert first @ second < 0.99


def test_vectors_in_context_give_curves_but_no_score():
    doc = transformer_pipeline("strided_spans")(ESSAY)
    states = doc._.trf_data.model_output.last_hidden_state.reshape(-1, 384)
    span = doc._.csd_sents[5]
    expected = states[doc._.trf_data.align[span.start : span.end].data.ravel()].mean(axis=0)
    np.testing.assert_allclose(
        doc._.csd_embeddings[5], expected / np.linalg.norm(expected), atol=1e-6
    )
    assert len(doc._.csd1[0.3]) == 1000
    assert (doc._.organization_score, codes(doc)) == (None, ["encoder"])


def test_it_survives_saving(by_sentence, tmp_path):
    by_sentence.to_disk(tmp_path)
    assert_same_analysis(spacy.load(tmp_path)(ESSAY), by_sentence(ESSAY))
