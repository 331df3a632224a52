import pytest
import spacy
from helpers import ESSAY, graded_stories, pipeline
from spacy.training import Example


def examples(nlp, stories):
    made = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text, _ in stories]
    for example, (_, score) in zip(made, stories):
        if score is not None:
            example.reference.cats["organization"] = score
    return made


def test_initialize_trains_through_the_earlier_components():
    nlp = spacy.blank("en")
    for name in ("sentencizer", "csd_embeddings", "csd_curves", "csd_organization"):
        nlp.add_pipe(name)
    nlp.initialize(lambda: examples(nlp, graded_stories(60)))
    held_out = [*graded_stories(24, seed=1), ("", 1)]
    scores = nlp.evaluate(examples(nlp, held_out))
    assert scores["organization_qwk"] > 0.8
    assert nlp(held_out[0][0])._.organization_score in (1, 2)


def test_initialize_without_labels_keeps_the_model(essay):
    nlp = pipeline()
    nlp.initialize()
    nlp.initialize(lambda: examples(nlp, [("One.", None), ("Two.", None)]))
    assert nlp(ESSAY)._.organization_score == essay._.organization_score


def test_missing_labels_are_an_error():
    nlp = pipeline()
    with pytest.raises(ValueError, match="1 of 41 training examples have no score"):
        nlp.initialize(lambda: examples(nlp, [*graded_stories(40), ("Unscored.", None)]))
    nlp.config["initialize"]["components"]["csd"] = {"recipe": "paper"}
    with pytest.raises(ValueError, match="2 of 2 training examples have no score"):
        nlp.initialize(lambda: examples(nlp, [("One.", None), ("Two.", None)]))
