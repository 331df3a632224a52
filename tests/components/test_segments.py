import json
import shutil

import numpy as np
import pytest
import spacy
from helpers import SPANISH, pipeline_of, span_texts
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit
from spacy.tokens import Doc
from texts import CHINESE, SENTENCES, SUBJECTS, THREE_SUBJECTS

from spacy_csd import plot_segments
from spacy_csd.components.sentences import as_prose

COHESION = {"method": "cohesion"}
BY_SUBJECT = [" ".join(subject) for subject in SUBJECTS.values()]


@pytest.fixture(scope="module")
def both():
    return pipeline_of("csd_segments", ("csd_segments", {**COHESION, "spans_key": "cohesion"}))


def segments(text, lang="en", **settings):
    return span_texts(pipeline_of(("csd_segments", settings), lang=lang)(text), "csd_segments")


def test_the_default_finds_the_subjects_and_their_number(both):
    assert span_texts(both(THREE_SUBJECTS), "csd_segments") == BY_SUBJECT
    assert span_texts(both(" ".join(BY_SUBJECT[1:])), "csd_segments") == BY_SUBJECT[1:]
    for text in [*BY_SUBJECT, SENTENCES[0] + f" {SENTENCES[0]}" * 30]:
        assert span_texts(both(text), "csd_segments") == [text]


def test_cohesion_finds_them_with_wordnet_and_without_an_encoder(wordnet):
    nlp = pipeline_of(("csd_segments", {**COHESION, "thesaurus": str(wordnet), "rank": 3}))
    doc = nlp(THREE_SUBJECTS)
    assert (span_texts(doc, "csd_segments"), doc._.csd_embeddings) == (BY_SUBJECT, None)


@pytest.mark.parametrize("method", ["default", "cohesion"])
def test_chinese(method):
    cut = CHINESE.index("银行")
    assert segments(CHINESE, "zh", method=method) == [CHINESE[:cut], CHINESE[cut:]]


def test_chinese_that_comes_in_words():
    sentences = [
        "熊猫 吃 竹子",
        "竹林 养育 熊猫",
        "熊猫 喜欢 竹叶",
        "银行 提高 利率",
        "利息 来自 银行",
        "银行 降低 利率",
    ]
    nlp = pipeline_of(("csd_segments", COHESION), lang="zh")
    words = [word for sentence in sentences for word in [*sentence.split(), "。"]]
    doc = nlp(Doc(nlp.vocab, words, [False] * len(words)))
    assert [span.start for span in doc.spans["csd_segments"]] == [0, 12]


@pytest.mark.parametrize("method", ["default", "cohesion"])
@pytest.mark.parametrize("count", [1, 2, 7, 100])
def test_a_given_number_of_segments(sisters, method, count):
    doc = pipeline_of(("csd_segments", {"method": method, "n_segments": count}))(
        sisters(THREE_SUBJECTS)
    )
    assert len(doc.spans["csd_segments"]) == min(count, len(SENTENCES))


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*SENTENCES[4:9], "\n\n", " ", "...", "It is.", "7", SPANISH])))
def test_segments_tile_any_document(both, parts):
    doc = both(" ".join(parts))
    starts = {0, *(span.start for span in doc._.csd_sents)}
    assert len(doc.spans) == 3
    for spans in (group for key, group in doc.spans.items() if key != "csd_skipped"):
        assert [token.i for span in spans for token in span] == list(range(len(doc)))
        assert all(len(span) and span.start in starts for span in spans)


@pytest.mark.parametrize("cut", [2, 3])
def test_a_paragraph_break_raises_the_odds_of_its_gap(sisters, cut):
    model, bees = sisters.get_pipe("csd_segments").segmenter.require(), SUBJECTS["bees"]

    def log_odds(separator):
        doc = sisters(separator.join([" ".join(bees[:cut]), " ".join(bees[cut:])]))
        return logit(model.probabilities(as_prose(doc), model.fingerprint))

    gains = log_odds("\n\n") - log_odds(" ")
    others = np.delete(gains, cut - 1)
    assert gains[cut - 1] > 0 > others.max()
    np.testing.assert_allclose(np.exp(gains[cut - 1] - others), 20, rtol=1e-3)


def test_each_tie_can_be_switched(tmp_path):
    (tmp_path / "idf.json").write_text(json.dumps({"bee": 0.1, "lava": 9}))
    choices = [
        {},
        *({"ties": [tie]} for tie in ("repetition", "collocation", "saliency")),
        {"ties": ["saliency"], "idf": str(tmp_path / "idf.json")},
    ]
    docs = [
        pipeline_of(("csd_segments", {**COHESION, **choice}))(THREE_SUBJECTS) for choice in choices
    ]
    assert len({doc._.csd_segment_map.round(4).tobytes() for doc in docs}) == len(choices)


def test_a_saved_pipeline_holds_its_wordnet_and_idf(wordnet, tmp_path):
    given = shutil.copytree(wordnet, tmp_path / "given")
    (given / "idf.json").write_text(json.dumps({"bee": 0.1, "lava": 9}))
    resources = {"thesaurus": str(given), "idf": str(given / "idf.json")}
    nlp = pipeline_of(("csd_segments", {**COHESION, **resources}))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(given)
    maps = [
        pipeline(THREE_SUBJECTS)._.csd_segment_map
        for pipeline in (nlp, spacy.load(tmp_path / "saved"))
    ]
    np.testing.assert_allclose(*maps)
    assert not list((tmp_path / "saved").rglob("encoder"))


def test_the_map(both, sisters):
    doc = both(THREE_SUBJECTS)
    drawn = [dots.get_offsets() for dots in plot_segments(doc).axes[0].collections]
    assert [len(dots) for dots in drawn] == [len(list(s.sents)) for s in doc.spans["cohesion"]]
    np.testing.assert_allclose(np.vstack(drawn), doc._.csd_segment_map)
    legend = plot_segments(sisters(THREE_SUBJECTS)).axes[0].get_legend()
    assert [label.get_text() for label in legend.texts] == ["1 to 6", "7 to 12", "13 to 18"]
    for text, count in (("", 0), ("Bees.", 1)):
        for nlp in (both, sisters):
            assert len(plot_segments(nlp(text)).axes[0].collections) == count
