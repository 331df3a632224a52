import pytest
import spacy
from helpers import ESSAY, graded_examples, graded_stories, pipeline
from spacy.tokens import DocBin


def test_initialize_trains_through_the_earlier_components():
    nlp = spacy.blank("en")
    for name in ("sentencizer", "csd_embeddings", "csd_curves", "csd_organization"):
        nlp.add_pipe(name)
    nlp.initialize(lambda: graded_examples(nlp, graded_stories(60)))
    held_out = [*graded_stories(24, seed=1), ("", 1)]
    scores = nlp.evaluate(graded_examples(nlp, held_out))
    assert scores["organization_qwk"] > 0.8
    assert nlp(held_out[0][0])._.organization_score in (1, 2)


def test_initialize_without_labels_keeps_the_model(essay):
    nlp = pipeline()
    nlp.initialize()
    nlp.initialize(lambda: graded_examples(nlp, [("One.", None), ("Two.", None)]))
    assert nlp(ESSAY)._.organization_score == essay._.organization_score


def test_missing_labels_are_an_error():
    nlp = pipeline()
    with pytest.raises(ValueError, match="1 of 41 training examples have no score"):
        nlp.initialize(lambda: graded_examples(nlp, [*graded_stories(40), ("Unscored.", None)]))
    nlp.config["initialize"]["components"]["csd"] = {"recipe": "paper"}
    with pytest.raises(ValueError, match="2 of 2 training examples have no score"):
        nlp.initialize(lambda: graded_examples(nlp, [("One.", None), ("Two.", None)]))


def test_training_after_renaming(other_encoder):
    nlp = pipeline(encoder=other_encoder, sizes=[0.5], n_blocks=20)
    nlp.rename_pipe("csd", "scorer")
    nlp.initialize(lambda: graded_examples(nlp, graded_stories(32)))
    assert nlp(graded_stories(1, seed=1)[0][0])._.organization_score in (1, 2)


def test_the_corpus_reader_takes_a_folder(nlp, essay, tmp_path):
    read = spacy.registry.readers.get("csd.Corpus.v1")(tmp_path)
    with pytest.raises(ValueError, match=r"no \.spacy files"):
        list(read(nlp))
    (tmp_path / "more").mkdir()
    for name in ("a.spacy", "more/b.spacy"):
        DocBin(docs=[essay], store_user_data=True).to_disk(tmp_path / name)
    assert [len(example.predicted._.csd1) for example in read(nlp)] == [9, 9]
