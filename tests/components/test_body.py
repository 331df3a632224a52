"""The body and the paragraphs, as the components and the commands give them."""

import json
import textwrap

import numpy as np
import pytest
import spacy
from helpers import ESSAY, ROOT, codes, pipeline, pipeline_of, reloaded, span_texts, write_table
from spacy.tokens import DocBin

from spacy_csd import CSDVectorizer, to_dict
from spacy_csd.cli import main
from spacy_csd.components.base import find_stage
from spacy_csd.components.organization import Organization, as_essay

FORMS = ROOT / "tests/cases/forms"
PARAGRAPHS = ESSAY.strip().split("\n\n")
SKIPPED = [
    ("header", "Li Wei\nMs. Okafor\n3 May 2026"),
    ("title", "Why Bicycles Teach Patience"),
    ("heading", "Looking Back"),
    ("references", "Works Cited\nDíaz, Ana. Bicycles Should Be Repaired. Example Press, 2019."),
    ("other", "Word count: 310"),
]
HEADER, TITLE, HEADING, REFERENCES, COUNT = (text for _, text in SKIPPED)
DRESSED = "\n\n".join([HEADER, TITLE, *PARAGRAPHS[:4], HEADING, PARAGRAPHS[4], REFERENCES, COUNT])


def skipped(doc):
    return [(span.label_, span.text) for span in doc.spans["csd_skipped"]]


def analysed_files(tmp_path, *inputs):
    assert main(["analyze", *map(str, inputs), "--output", str(tmp_path / "out.spacy")]) == 0
    return list(DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab))


def test_the_sample_essay_in_every_form(essay, tmp_path):
    docs = analysed_files(tmp_path, FORMS)
    assert len(docs) == len(list(FORMS.iterdir()))
    for doc in docs:
        name = doc.user_data["id"]
        assert len(doc._.csd_sents) == len(essay._.csd_sents), name
        assert doc._.organization_estimate == pytest.approx(essay._.organization_estimate, abs=0.01)
        assert codes(doc) == codes(essay), name
        if not name.endswith("numbered.txt"):
            counts = [len(list(paragraph.sents)) for paragraph in doc._.csd_paragraphs]
            assert counts == [4, 4, 6, 3, 3], name


@pytest.mark.parametrize("splitter", [None, "sentencizer", "parser"])
def test_whatever_finds_the_sentences(nlp, splitter):
    first = spacy.load("en_core_web_sm") if splitter == "parser" else spacy.blank("en")
    if splitter == "sentencizer":
        first.add_pipe(splitter)
    doc, plain = nlp(first(DRESSED)), nlp(first(ESSAY))
    assert doc.text == DRESSED
    assert skipped(doc) == SKIPPED
    assert [paragraph.text for paragraph in doc._.csd_paragraphs] == PARAGRAPHS
    assert doc._.organization_estimate == pytest.approx(plain._.organization_estimate, abs=1e-4)


def test_no_summary_or_claim_is_outside_the_body_and_segments_still_tile(sisters):
    nlp = pipeline_of(
        ("csd_summary", {"ratio": 1.0}),
        ("csd_claims", {"threshold": 0, "topic": "Bicycles should be repaired"}),
        "csd_segments",
    )
    doc = nlp(DRESSED)
    assert " ".join(span_texts(doc, "csd_summary")) == " ".join(PARAGRAPHS)
    assert sorted(span_texts(doc, "csd_claims")) == sorted(span_texts(doc, "csd_summary"))
    assert "".join(span.text_with_ws for span in doc.spans["csd_segments"]) == DRESSED
    bees = "Bees carry nectar and pollen to the hive."
    titled = sisters(f"Banks, Loans and Interest\n\n{bees}")
    assert titled._.csd_topics == sisters(bees)._.csd_topics


def test_body_only_false_is_saved_and_followed_by_sisters(tmp_path):
    nlp = reloaded(pipeline(body_only=False), tmp_path)
    doc = nlp(DRESSED)
    assert skipped(doc) == []
    assert "".join("".join(s.text for s in doc._.csd_sents).split()) == "".join(DRESSED.split())
    row = to_dict(doc)
    assert row.items() <= to_dict(pipeline_of("csd_summary")(doc)).items()
    with pytest.raises(ValueError, match="found once"):
        nlp.add_pipe("csd_summary", config={"body_only": True})
    assert skipped(pipeline()(doc)) == SKIPPED


def test_the_layout_survives_storing_and_merging(nlp):
    doc = nlp(DRESSED)
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    for each in (doc, stored):
        assert skipped(each) == SKIPPED
        assert [paragraph.text for paragraph in each._.csd_paragraphs] == PARAGRAPHS


def test_only_a_writer_who_could_have_made_paragraphs_is_told_so(nlp, tmp_path):
    whole = " ".join(PARAGRAPHS)
    typed, wrapped = nlp(whole), nlp(textwrap.fill(whole, 70))
    assert typed._.csd_paragraphs_known and "single_paragraph" in codes(typed)
    rows = [["id", "text"], *([n, f"{whole} I was {n}."] for n in range(10))]
    exported = analysed_files(tmp_path, write_table(tmp_path / "a.csv", rows))
    for doc in (wrapped, *exported):
        assert len(doc._.csd_paragraphs) == 1 and doc._.csd_paragraphs_known is False
        assert "single_paragraph" not in codes(doc)


def test_the_shipped_score_ignores_slips_of_case(nlp, essay):
    careless = nlp(ESSAY.replace(" I ", " i ").replace("He ", "he "))
    assert careless._.organization_estimate == pytest.approx(essay._.organization_estimate)


def test_a_pasted_copy_does_not_turn_misspellings_into_names(nlp):
    slips = ESSAY.replace("afternoon", "aftrnoon").replace("newspaper", "newspapr")
    reader = find_stage(nlp, Organization).organization_model.get().recipe.reader
    once, twice = (
        reader.read(as_essay(nlp(text))).features["vocabulary"][0] for text in (slips, slips * 2)
    )
    assert twice == pytest.approx(once, rel=0.05) and once > 0


def test_the_vectorizer(tmp_path):
    page = (FORMS / "html_lms.txt").read_text("utf-8")
    texts = [ESSAY, DRESSED, page, f"{ESSAY}{'!' * 20_000}"]
    for _ in range(2):
        vectorizer = CSDVectorizer(features=["length"], cache_dir=tmp_path)
        np.testing.assert_array_equal(vectorizer.transform(texts), [[20, 310]] * 4)
        assert vectorizer.set_params(body_only=False).transform([DRESSED])[0, 0] > 25


def test_a_line_to_sign_on_is_no_word(tmp_path):
    (tmp_path / "a.txt").write_text(f"{ESSAY}\n\n{'_' * 20_000}")
    assert main(["analyze", str(tmp_path / "a.txt"), "--output", str(tmp_path / "a.jsonl")]) == 0
    assert json.loads((tmp_path / "a.jsonl").read_text())["n_words"] == 310
