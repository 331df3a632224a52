import random
from itertools import permutations

import numpy as np
import pytest
from helpers import graded_stories

from spacy_csd.components.organization import as_essay, trainer_for
from spacy_csd.evaluation.metrics import qwk
from spacy_csd.organization.content import ContentKernel
from spacy_csd.organization.model import STORE
from spacy_csd.storage import ARRAYS


def analysed(nlp, texts):
    return [as_essay(doc) for doc in nlp.pipe(texts)]


def estimates(model, essays):
    return np.array([assessment.estimate for assessment in model.assess(essays)])


@pytest.fixture(scope="module")
def stories(nlp):
    texts, labels = zip(*graded_stories(120))
    return analysed(nlp, texts), np.array(labels, float)


@pytest.fixture(scope="module")
def model(nlp, stories):
    return trainer_for(nlp).fit(stories[0][:80], stories[1][:80])


@pytest.mark.parametrize("options", [{}, {"prompt_specific": False}, {"recipe": "paper"}])
def test_each_recipe_learns_and_survives_storage(nlp, stories, options, tmp_path):
    essays, labels = stories
    model = trainer_for(nlp, **options).fit(essays[:80], labels[:80])
    assessments = model.assess(essays[80:])
    assert qwk(labels[80:], np.array([each.score for each in assessments])) > 0.8
    STORE.save(model, tmp_path)
    assert STORE.load(tmp_path).assess(essays[80:]) == assessments


def test_the_unit_of_the_labels_does_not_matter(nlp, stories, model):
    essays, labels = stories
    rescaled = trainer_for(nlp).fit(essays[:80], 25 * labels[:80] - 100)
    expected = 25 * estimates(model, essays[80:]) - 100
    np.testing.assert_allclose(estimates(rescaled, essays[80:]), expected, atol=0.1)


def test_evidence_of_order_averages_zero_over_all_orders(nlp, stories, model):
    sentences = [*stories[0][0].sentences[:3], "Finally, it was done."]
    essays = analysed(nlp, map(" ".join, permutations(sentences)))
    evidence = [model.recipe.reader.order.read(essay).evidence for essay in essays]
    assert np.mean(evidence) == pytest.approx(0, abs=1e-4)
    assert evidence[0] == max(evidence) > 1


def test_content_weights_equal_their_kernel(stories, model):
    contents = [model.recipe.reader.read(essay).content for essay in stories[0][:30]]
    kernel, coefficients = ContentKernel(contents), np.random.default_rng(0).normal(size=30)
    expected = kernel.gram() @ coefficients
    np.testing.assert_allclose(kernel.weights(coefficients)(contents), expected, atol=1e-5)


def test_paragraphs_count_when_the_training_essays_have_them(nlp, stories):
    rng = random.Random(0)
    labels = np.array([rng.choice([1.0, 2.0]) for _ in stories[0]])
    texts = [
        " ".join(essay.sentences[:2])
        + (" ", "\n\n")[int(label) - 1]
        + " ".join(essay.sentences[2:])
        for essay, label in zip(stories[0], labels)
    ]
    essays = analysed(nlp, texts)
    model = trainer_for(nlp).fit(essays[:80], labels[:80])
    assert (estimates(model, essays[80:]).round() == labels[80:]).mean() > 0.85


def test_essays_of_one_sentence_or_none_can_be_trained_on(nlp):
    texts = ["We built a boat" + " and a kite" * (index % 4) for index in range(40)]
    essays, labels = analysed(nlp, [*texts, ""]), np.arange(41.0) % 4
    model = trainer_for(nlp).fit(essays, labels)
    assert [each.score for each in model.assess(essays[-5:])] == [0, 1, 2, 3, None]


def test_a_damaged_model_is_named(model, tmp_path):
    STORE.save(model, tmp_path)
    (tmp_path / ARRAYS).write_bytes(b"not arrays")
    with pytest.raises(ValueError, match="incomplete or damaged"):
        STORE.load(tmp_path)


def test_a_model_holds_no_rare_word_of_an_essay(nlp, stories, tmp_path):
    essays = stories[0][:40] + analysed(nlp, ["Zebulon Quarrington built a boat. " * 50])
    STORE.save(trainer_for(nlp).fit(essays, stories[1][:41]), tmp_path)
    assert not any(b"quarrington" in file.read_bytes().lower() for file in tmp_path.iterdir())
