"""When data loads, which source wins, and how a pipeline that cannot run fails."""

import shutil
import stat

import pytest
import spacy
from helpers import (
    ENCODER,
    ESSAY,
    SHORT,
    assert_same_docs,
    codes,
    graded_stories,
    made_by,
    pipeline,
    pipeline_of,
    reloaded,
    run_python,
)
from texts import ZOOS

STORY = graded_stories(4, seed=3)[3][0]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    pipeline_of("csd", "csd_claims").to_disk(folder)
    return folder


@pytest.mark.parametrize(
    ("factory", "settings", "cause"),
    [
        ("csd", {"encoder": "./no/such/folder"}, "existing folder"),
        ("csd", {"organization_model": "nowhere"}, 'Use "default"'),
        ("csd", {"measure": "word", "idf": "nowhere.json"}, "Use a JSON file"),
        ("csd_segments", {"method": "cohesion", "thesaurus": "nowhere"}, "not WordNet's folder"),
        ("csd_claims", {"method": "query", "lexicon": "nowhere"}, "nowhere is not a file"),
        ("csd_topics", {"topic_model": "nowhere"}, "topic_model='nowhere'"),
    ],
)
def test_a_bad_path_fails_on_first_use_whatever_the_error_handler(factory, settings, cause):
    nlp = pipeline_of((factory, settings))
    nlp.set_error_handler(lambda *_: None)
    for use in (lambda: nlp(SHORT), lambda: list(nlp.pipe([SHORT] * 3)), nlp.initialize):
        with pytest.raises(ValueError, match=cause):
            use()


def test_a_mistyped_encoder_is_tried_once(tmp_path, monkeypatch):
    import sentence_transformers

    attempts, load = [], sentence_transformers.SentenceTransformer
    monkeypatch.setattr(
        sentence_transformers,
        "SentenceTransformer",
        lambda *a, **k: attempts.append(a) or load(*a, **k),
    )
    nlp = pipeline(encoder=str(tmp_path))
    nlp.set_error_handler(lambda *_: None)
    for _ in range(2):
        with pytest.raises(OSError, match="Could not load the encoder"):
            list(nlp.pipe([SHORT] * 5))
    assert len(attempts) == 1


def test_a_new_encoder_at_load_is_honoured_by_every_component(saved, other_encoder):
    nlp = spacy.load(saved, config={"components.csd.encoder": other_encoder})
    fresh = pipeline_of(("csd", {"encoder": other_encoder}), "csd_claims")
    assert_same_docs([nlp(ZOOS)], [fresh(ZOOS)])


def test_a_new_precision_at_load_keeps_the_saved_weights(other_scorer):
    config = {"components.csd.precision": "fast", "components.csd.encoder": None}
    doc = spacy.load(other_scorer, config=config)(STORY)
    assert made_by(doc)["precision"] == "fast" and doc._.organization_score >= 10


def test_a_new_scorer_at_load_is_honoured(saved, other_scorer, tmp_path):
    def notes(folder, model):
        nlp = spacy.load(folder, config={"components.csd.organization_model": model})
        assert codes(reloaded(nlp, tmp_path)(STORY)) == codes(nlp(STORY))
        return codes(nlp(STORY))

    assert notes(saved, None) == ["no_model"]
    assert notes(saved, other_scorer) == notes(other_scorer, "default") == ["encoder"]


def test_a_new_lexicon_or_method_at_load_is_honoured(tmp_path):
    pipeline_of(
        ("csd_summary", {"method": "overlap"}),
        ("csd_claims", {"method": "query", "topic": "zoos", "lexicon": ["unheard"]}),
    ).to_disk(tmp_path)
    changes = {"csd_summary.method": "default", "csd_claims.lexicon": ["harm"]}
    doc = spacy.load(tmp_path, config={f"components.{k}": v for k, v in changes.items()})(ZOOS)
    assert (len(doc.spans["csd_summary"]), len(doc.spans["csd_claims"])) == (3, 1)


@pytest.mark.parametrize("place", [{"first": True}, {"last": True}])
@pytest.mark.parametrize("settings", [{}, {"encoder": ENCODER}])
def test_a_sourced_sister_beside_another_encoder(other_encoder, place, settings, tmp_path):
    source = pipeline_of(("csd_embeddings", {"encoder": other_encoder}), "csd_summary")
    nlp = pipeline(**settings)
    nlp.add_pipe("csd_summary", source=source, **place)
    loaded = reloaded(nlp, tmp_path)
    assert_same_docs([loaded(ESSAY)], [nlp(ESSAY)])
    assert made_by(loaded(SHORT, disable=["csd"]))["encoder"] == other_encoder


def test_csd_does_not_change_the_pipeline_that_a_sister_came_from(other_encoder):
    source = pipeline_of("csd_summary")
    nlp = spacy.blank("en")
    nlp.add_pipe("csd_summary", source=source)
    nlp.add_pipe("csd", config={"encoder": other_encoder})
    assert [made_by(each(SHORT))["encoder"] for each in (source, nlp)] == [ENCODER, other_encoder]


def test_a_sourced_sister_that_would_not_load_is_not_saved(other_encoder, tmp_path):
    nlp = pipeline()
    nlp.add_pipe("csd_summary", source=pipeline_of(("csd_summary", {"encoder": other_encoder})))
    with pytest.raises(ValueError, match="embedded once"):
        nlp.to_disk(tmp_path)


def test_sisters_follow_a_replaced_csd_and_outlive_a_removed_one(other_encoder, tmp_path):
    nlp = pipeline_of("csd", "csd_claims")
    nlp.to_disk(tmp_path)
    nlp.replace_pipe("csd", "csd", config={"encoder": other_encoder})
    expected = nlp(ZOOS, disable=["csd"])
    assert made_by(expected)["encoder"] == other_encoder
    nlp.remove_pipe("csd")
    assert_same_docs([reloaded(nlp, tmp_path)(ZOOS)], [expected])


def test_saving_without_csd(other_encoder, tmp_path):
    pipeline_of(("csd", {"encoder": other_encoder}), "csd_summary").to_disk(
        tmp_path, exclude=["csd"]
    )
    assert made_by(spacy.load(tmp_path, exclude=["csd"])(SHORT))["encoder"] == other_encoder


@pytest.mark.parametrize("topic", ["Zoos cost $5", "Zoos make $$$: ban them = 100% right?"])
def test_a_topic_and_its_aliases_survive_saving(other_encoder, topic, tmp_path):
    settings = {"method": "query", "lexicon": ["harm"], "encoder": other_encoder}
    aliases = {topic: ["menagerie", "wikidata:Q43501"], "Other: topic": ["bank"]}
    nlp = pipeline_of(("csd_claims", {"topic": topic, "aliases": aliases, **settings}))
    for _ in range(3):
        nlp = reloaded(nlp, tmp_path)
        doc = nlp("We hear that menageries harm lions. We hear that banks harm them too.")
        assert doc._.csd_settings["claims"]["topic"] == topic
        assert [span.text for span in doc.spans["csd_claims"]] == ["menageries harm lions"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"aliases": {"Motion: zoos": ["a"], "Motion: cars": ["b"]}}, "without punctuation"),
        ({"aliases": {"#1 zoos": ["a"]}}, "without punctuation"),
        ({"topic": "Zoos cost ${much}"}, "as a variable"),
    ],
)
def test_what_spacys_config_cannot_hold_is_not_saved(other_encoder, settings, cause, tmp_path):
    nlp = pipeline_of(("csd_claims", {"method": "query", "encoder": other_encoder, **settings}))
    with pytest.raises(ValueError, match=cause):
        nlp.to_disk(tmp_path)


def test_whoever_may_read_the_config_may_read_the_weights(saved):
    files = [file for file in saved.rglob("*") if file.is_file()]
    assert any(file.name == "model.safetensors" for file in files)
    assert len({stat.S_IMODE(file.stat().st_mode) for file in files}) == 1


def test_a_lost_tokenizer_is_an_error(other_scorer, tmp_path):
    shutil.copytree(other_scorer, tmp_path / "p", ignore=shutil.ignore_patterns("tokenizer.json"))
    with pytest.raises(OSError, match=r"tokenizer\.json"):
        spacy.load(tmp_path / "p")


def test_an_empty_argv_and_importing_us_before_spacy():
    script = (
        "import sys; sys.argv = []; import spacy_csd; from spacy.tokens import Doc;"
        "print(Doc.has_extension('csd1')); import spacy; spacy.blank('en')"
    )
    assert run_python("-c", script).stdout.strip() == "True"


def test_a_sister_added_later_gets_the_saved_encoder(other_encoder, tmp_path):
    source = shutil.copytree(other_encoder, tmp_path / "$encoder")
    nlp = reloaded(pipeline(encoder=str(source)), tmp_path / "saved")
    shutil.rmtree(source)
    nlp.add_pipe("csd_claims")
    assert made_by(nlp(ZOOS))["encoder"] == str(source)
