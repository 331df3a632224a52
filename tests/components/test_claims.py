import pytest
import spacy
from helpers import pipeline_of, span_texts
from spacy.tokens import Span
from texts import ZOO_CLAIMS, ZOO_FACTS, ZOOS

from spacy_csd import induce_lexicon

TOPIC = "We should ban zoos"


@pytest.fixture(scope="module")
def finder():
    return pipeline_of(("csd_claims", {"topic": TOPIC}))


@pytest.fixture(scope="module")
def query():
    settings = {"lexicon": ["Cause", "harm"], "aliases": {TOPIC: ["animal park", "Q43501"]}}
    return pipeline_of(("csd_claims", {"method": "query", "topic": TOPIC, **settings}))


def scores(doc):
    return {span.text: span._.csd_claim_score for span in doc._.csd_sents}


def test_claims_with_and_without_that_come_best_first(finder):
    doc = finder(ZOOS)
    assert set(span_texts(doc, "csd_claims")) == set(ZOO_CLAIMS)
    marked = [span._.csd_claim_score for span in doc.spans["csd_claims"]]
    assert marked == sorted(scores(doc).values(), reverse=True)[:2]
    assert len(scores(doc)) == 6 and all(0 < score < 1 for score in scores(doc).values())


def test_scores_compare_across_documents(finder):
    apart = {
        text: score
        for doc in finder.pipe(ZOO_CLAIMS + ZOO_FACTS)
        for text, score in scores(doc).items()
    }
    assert apart == pytest.approx(scores(finder(ZOOS)), abs=1e-5)


def test_a_docs_topic_overrides_the_setting_and_stays_its_own(finder):
    docs = [finder.make_doc(ZOOS) for _ in range(2)]
    docs[0]._.csd_claim_topic = "nuclear energy"
    nuclear, zoos = (span_texts(doc, "csd_claims") for doc in finder.pipe(docs))
    assert nuclear == [ZOO_FACTS[2]] and set(zoos) == set(ZOO_CLAIMS)
    assert docs[1]._.csd_claim_topic is None


def test_without_a_topic_it_is_the_texts_own_subject(sisters):
    doc = sisters(ZOOS)
    assert doc._.csd_settings["claims"]["topic"] == "zoo"
    assert set(span_texts(doc, "csd_claims")) == set(ZOO_CLAIMS)


def test_the_threshold(finder):
    counts = [
        len(pipeline_of(("csd_claims", {"threshold": cut}))(finder(ZOOS)).spans["csd_claims"])
        for cut in (0, 1)
    ]
    assert counts == [6, 0]


@pytest.mark.parametrize("text", ["", " ... ", "It is."])
def test_texts_with_nothing_to_find(sisters, query, text):
    assert [len(nlp(text).spans["csd_claims"]) for nlp in (sisters, query)] == [0, 0]


def test_the_query_marks_the_claims_own_span_and_ranks_by_slop(query):
    loose = "the zoo, as most of the people who live near it know, can harm lions"
    doc = query(f"Some say that {loose}. {ZOOS} They cause harm, that zoo says.")
    assert span_texts(doc, "csd_claims") == [
        "zoos cause lasting harm to intelligent animals",
        loose,
    ]
    for span in doc.spans["csd_claims"]:
        assert span._.csd_claim_score == span.sent._.csd_claim_score > 0
    assert list(scores(doc).values()).count(0) == 6
    doc._.csd_claim_topic = "trams"
    old = doc.spans["csd_claims"][0]
    assert (len(query(doc).spans["csd_claims"]), old._.csd_claim_score) == (0, None)


def test_aliases_and_entity_links(query):
    assert span_texts(query("We hear that Animal Parks harm lions."), "csd_claims")
    text = "The zoo is old. We hear that menageries harm lions."
    for links, expected in (
        ({}, 0),
        ({8: "Q43501"}, 1),
        ({1: "Q7", 8: "Q7"}, 1),
        ({1: "Q7", 8: "Q8"}, 0),
        ({1: "NIL", 8: "NIL"}, 0),
    ):
        doc = query.make_doc(text)
        doc.ents = [Span(doc, i, i + 1, "THING", kb_id=link) for i, link in links.items()]
        assert len(query(doc).spans["csd_claims"]) == expected, links


def test_the_shipped_lexicon():
    nlp = pipeline_of(("csd_claims", {"method": "query", "topic": "zoos"}))
    assert span_texts(nlp("Many think that zoos should close."), "csd_claims") == [
        "zoos should close"
    ]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("harm\nnaïve\n", "utf-8"),
        ("\r\nHARM \r\n\r\nNaïve", "utf-16"),
        ('"harm";naïve', "utf-8-sig"),
    ],
)
def test_a_lexicon_file_as_people_save_it(tmp_path, content, encoding):
    (tmp_path / "words.txt").write_bytes(content.encode(encoding))
    nlp = pipeline_of(("csd_claims", {"method": "query", "lexicon": str(tmp_path / "words.txt")}))
    assert nlp.get_pipe("csd_claims").query.lexicon.get() == {"harm", "naïve"}


def test_inducing_a_lexicon_with_a_real_tagger():
    texts = [
        "Some say that zoos endanger British animals. The zoo opened in spring.",
        "Others reply that parks endanger British animals. The park is old. Cats endanger us.",
    ]
    docs = list(spacy.load("en_core_web_sm").pipe(texts))
    assert induce_lexicon(docs, ["zoo", ["garden", "park"]]) == ["endanger"]
    assert docs[0]._.csd_sents is None
    with pytest.raises(ValueError, match="parts of speech"):
        induce_lexicon(spacy.blank("en").pipe(texts), ["zoo", "park"])
