import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
import spacy
from helpers import (
    ESSAY,
    SHORT,
    SPANISH,
    assert_same_analysis,
    assert_same_docs,
    codes,
    pipeline,
    pot_distance,
    run_python,
)

from spacy_csd.embedding.encoder import SentenceEncoder


def test_curves_match_a_plain_script(nlp, reference_encoder):
    doc = nlp(SHORT)
    sentences = [part.rstrip(".") + "." for part in SHORT.split(". ")]
    assert [span.text for span in doc.sents] == sentences
    vectors, mass = reference_encoder.encode(sentences), [len(s.split()) for s in sentences]
    for size, curve in doc._.csd1.items():
        blocks = combinations(range(7), max(1, int(size * 7)))
        scores = [1 / (1 + pot_distance(vectors, mass, list(block))) for block in blocks]
        np.testing.assert_allclose(curve, sorted(scores, reverse=True), rtol=0, atol=1e-6)
    singles = [1 / (1 + pot_distance(vectors, mass, [index])) for index in range(7)]
    assert [span._.csd_significance for span in doc.sents] == pytest.approx(singles, abs=1e-6)
    assert sorted(doc._.csd2)[-3:] == pytest.approx([0, *sorted(singles)[-2:]], abs=1e-6)
    assert doc._.csd_exact is True
    assert len(doc._.csd_features) == 90


def test_found_without_an_import_and_light_until_used():
    script = (
        "import sys, spacy; nlp = spacy.blank('en');"
        "print([m for m in ('numba', 'sentence_transformers', 'spacy_csd.components') "
        "if m in sys.modules]); nlp.add_pipe('csd'); print(len(nlp('Hi. Bye.')._.csd2))"
    )
    assert run_python("-c", script, cwd="/").stdout.split() == ["[]", "2"]


def test_after_en_core_web_sm(essay):
    nlp = spacy.load("en_core_web_sm")
    text = ESSAY + " we got home it was late i went to bed"
    before = nlp(text)
    nlp.add_pipe("csd")
    nlp.add_pipe("merge_noun_chunks")
    doc = nlp(text)
    assert [span.text for span in doc._.csd_sents] == [span.text for span in before.sents]
    assert all(span._.csd_significance > 0 for span in doc.sents)
    assert abs(doc._.organization_estimate - essay._.organization_estimate) < 0.5


def test_the_three_stages_equal_csd(essay):
    nlp = spacy.blank("en")
    for name in ("csd_embeddings", "csd_curves", "csd_organization"):
        nlp.add_pipe(name)
    assert_same_analysis(nlp(ESSAY), essay)
    assert not any(nlp.analyze_pipes()["problems"].values())


def test_results_do_not_depend_on_the_batch_or_threads(nlp, essay):
    docs = list(nlp.pipe([SHORT, "", ESSAY, SPANISH, ESSAY], batch_size=3))
    for doc in (docs[2], docs[4], *(pipeline(n_threads=n)(ESSAY) for n in (1, 2))):
        assert_same_analysis(doc, essay)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_two_processes_after_the_parent_has_run(start_method):
    script = f"""
import multiprocessing
from helpers import *
multiprocessing.set_start_method({start_method!r})
nlp = pipeline(n_threads=2)
texts = [ESSAY, "", SHORT, SPANISH]
alone = [nlp(text) for text in texts]
docs = list(nlp.pipe(texts, n_process=2, batch_size=1))
for doc, expected in zip(docs, alone):
    assert_same_analysis(doc, expected)
print(len(docs))
"""
    assert run_python("-c", script, PYTHONPATH="tests").stdout.strip() == "4"


@pytest.mark.parametrize("text", ["", " \n\n ", "?! ..."])
def test_texts_without_words(nlp, text):
    doc = nlp(text)
    assert doc._.csd_sents == []
    assert doc._.csd_embeddings.shape == (0, 384)
    assert [len(curve) for curve in (*doc._.csd1.values(), doc._.csd2)] == [0] * 10
    assert list(doc._.csd_features.values()) == [None] * 90
    assert (doc._.organization_score, codes(doc)) == (None, ["too_short"])


@pytest.mark.parametrize("sampler", ["uniform", "paper"])
@pytest.mark.parametrize("copies", [1, 2, 20])
def test_one_sentence_and_identical_sentences_are_flat(sampler, copies):
    doc = pipeline(sampler=sampler)("I like to walk in the park. " * copies)
    assert set(np.concatenate(list(doc._.csd1.values()))) == {1.0}
    assert np.flatnonzero(doc._.csd2).tolist() == list(range(max(1, 3 * copies // 10)))


def test_a_spanish_pipeline_gets_the_multilingual_encoder():
    nlp = spacy.blank("es")
    nlp.add_pipe("csd")
    doc = nlp(SPANISH)
    assert "multilingual" in doc._.csd_settings["embeddings"]["encoder"]
    assert len(doc._.csd1[0.5]) == 10
    assert (doc._.organization_score, codes(doc)) == (None, ["language", "encoder"])


def test_a_document_is_embedded_once(nlp, monkeypatch):
    doc = nlp(ESSAY)
    seen, embed = [], SentenceEncoder.embed
    monkeypatch.setattr(SentenceEncoder, "embed", lambda *a: seen.extend(a[1]) or embed(*a))
    again = pipeline(sizes=[0.25])(doc)
    assert (seen, list(again._.csd1)) == ([], [0.25])
    doc[3].is_sent_start = True
    assert len(nlp(doc)._.csd2) == len(seen) == len(list(doc.sents))


def test_too_many_sentences_are_refused_before_embedding(nlp, monkeypatch):
    monkeypatch.setattr(SentenceEncoder, "embed", None)
    with pytest.raises(ValueError, match="10,001 sentences, and the limit is 10,000"):
        nlp("Go on. " * 10_001)


def test_only_the_failing_document_reaches_the_error_handler():
    nlp = pipeline(n_blocks=None, sizes=[0.5])
    failed = []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    texts = [SHORT, "Go on. " * 60, "Fine."]
    assert [doc.text for doc in nlp.pipe(texts)] == [SHORT, "Fine."]
    assert [doc.text for doc in failed] == [texts[1]]


def test_scores_and_features_are_json(essay):
    names = ["csd_features", "organization_score", "organization_interval", "organization_notes"]
    assert list(json.loads(json.dumps(essay.to_json(underscore=names)))["_"]) == names


def test_curves_are_json(essay, nlp):
    curves = json.loads(json.dumps(essay.to_json(underscore=["csd_json"])))["_"]["csd_json"]
    assert curves["csd1"]["0.3"] == essay._.csd1[0.3].tolist()
    assert curves["csd2"] == essay._.csd2.tolist()
    last = curves["sentences"][-1]
    assert ESSAY[last["start"] : last["end"]] == essay._.csd_sents[-1].text
    assert nlp.make_doc(SHORT)._.csd_json is None


@pytest.mark.parametrize("measure", ["sentence", "word"])
def test_threads_do_not_undo_each_others_tokenizer_settings(other_encoder, measure):
    nlp = pipeline(encoder=other_encoder, measure=measure, sizes=[1], n_threads=1)
    texts = [SHORT, "Yes. " + "far and wide " * 100]
    expected, interval = [nlp(text) for text in texts], sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert_same_docs(pool.map(nlp, texts * 50), expected * 50)
    finally:
        sys.setswitchinterval(interval)
