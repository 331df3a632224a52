import pytest
from helpers import ESSAY, pipeline_of, span_texts
from texts import CHINESE, SENTENCES, SUBJECTS, THREE_SUBJECTS

METHODS = ["default", "overlap", "block"]


def summary(doc, **settings):
    return span_texts(pipeline_of(("csd_summary", settings))(doc.copy()), "csd_summary")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("length", "count"),
    [({"n_sentences": 4}, 4), ({"n_sentences": 99}, 18), ({"ratio": 0.3}, 5), ({"ratio": 0.01}, 1)],
)
def test_whole_sentences_in_document_order(nlp, method, length, count):
    chosen = summary(nlp(THREE_SUBJECTS), method=method, **length)
    assert len(chosen) == count
    assert chosen == [sentence for sentence in SENTENCES if sentence in chosen]


@pytest.mark.parametrize("method", METHODS)
def test_empty_and_one_sentence_texts(nlp, method):
    found = [summary(nlp(text), method=method) for text in ("", " ... ", "Bees fly.")]
    assert found == [[], [], ["Bees fly."]]


def test_overlap_takes_a_sentence_from_each_paragraph(essay):
    paragraphs = ESSAY.split("\n\n")
    chosen = summary(essay, method="overlap")
    assert len(chosen) == len(paragraphs) == 5
    assert all(sentence in paragraph for sentence, paragraph in zip(chosen, paragraphs))


def test_the_best_block_is_that_of_an_exhaustive_curve_and_covers_each_subject():
    curves = ("csd_curves", {"sizes": [0.17], "n_blocks": None})
    doc = pipeline_of("csd_embeddings", curves)(THREE_SUBJECTS)
    chosen = summary(doc, method="block")
    assert chosen == [span.text for span in doc._.csd1_best[0.17]]
    assert all(
        sentence in subject for sentence, subject in zip(chosen, SUBJECTS.values(), strict=True)
    )


def test_the_default_skips_repeats_and_asides(nlp):
    bees, asides = SUBJECTS["bees"], ["Oh well.", "Thanks for reading!"]
    chosen = summary(nlp(" ".join([asides[0], *[bees[2]] * 4, *bees, asides[1]])))
    assert len(set(chosen)) == 3 and set(chosen) <= set(bees)


def test_another_language():
    doc = pipeline_of(("csd_summary", {"n_sentences": 2}), lang="zh")(CHINESE)
    assert len(doc.spans["csd_summary"]) == 2
