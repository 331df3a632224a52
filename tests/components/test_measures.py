import json
import math
from itertools import combinations

import numpy as np
import pytest
import spacy
from helpers import ESSAY, SHORT, graded_stories, pipeline, pot_distance
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_csd.significance import estimate, shape

SENTENCES = [part.rstrip(".") + "." for part in SHORT.split(". ")]


def word_mover_scores(encoder, weight, size):
    """From sentence-transformers' token vectors and POT, sharing no code with the package."""
    points = []
    for index, sentence in enumerate(SENTENCES):
        states = encoder.encode(sentence, output_value="token_embeddings").double().numpy()
        pieces = zip(encoder.tokenizer.tokenize(sentence), states[1:-1])
        points += [(index, p, v / np.linalg.norm(v)) for p, v in pieces if p not in ".,"]
    owners, pieces, vectors = map(np.array, zip(*points))
    mass = [weight(piece, len(set(owners[pieces == piece]))) for piece in pieces]
    blocks = (np.isin(owners, block) for block in combinations(range(7), size))
    return [1 / (1 + pot_distance(vectors, mass, block)) for block in blocks]


def test_the_word_measure_matches_pot(reference_encoder):
    def smoothed(piece, frequency):
        return 1 + math.log(8 / (1 + frequency))

    doc = pipeline(measure="word")(SHORT)
    expected = sorted(word_mover_scores(reference_encoder, smoothed, 3), reverse=True)
    np.testing.assert_allclose(doc._.csd1[0.5], expected, rtol=0, atol=1e-6)
    singles = word_mover_scores(reference_encoder, smoothed, 1)
    assert [span._.csd_significance for span in doc.sents] == pytest.approx(singles, abs=1e-6)


def test_a_table_of_weights_is_used_and_saved(reference_encoder, tmp_path):
    table = {"the": 0.1, "bees": 0.5, "to": 0.2, "zebra": 3.0}
    (tmp_path / "idf.json").write_text(json.dumps(table))
    pipeline(measure="word", idf=str(tmp_path / "idf.json")).to_disk(tmp_path / "pipeline")
    (tmp_path / "idf.json").unlink()
    doc = spacy.load(tmp_path / "pipeline")(SHORT)
    expected = word_mover_scores(reference_encoder, lambda piece, _: table.get(piece, 3.0), 2)
    np.testing.assert_allclose(doc._.csd1[0.3], sorted(expected, reverse=True), rtol=0, atol=1e-6)


def test_the_word_measure_estimates_long_texts_and_says_so(monkeypatch):
    nlp = pipeline(measure="word", sizes=[0.5], organization_model=None)
    exact = nlp(ESSAY)
    monkeypatch.setattr(estimate, "MAX_EXACT_EDGES", 0)
    monkeypatch.setattr(estimate, "MAX_EXACT_WORK", 0)
    estimated = nlp(ESSAY)
    assert exact._.csd_exact and not estimated._.csd_exact
    curve = exact._.csd1[0.5]
    assert len(curve) == 100
    assert np.abs(estimated._.csd1[0.5] - curve).mean() < 0.05 * np.ptp(curve)
    np.testing.assert_allclose(estimated._.csd2, exact._.csd2)


def test_the_text_measure_is_the_cosine_of_encoded_texts(reference_encoder):
    blocks = [" ".join(block) for block in combinations(SENTENCES, 2)]
    cosines = reference_encoder.encode(blocks) @ reference_encoder.encode(SHORT)
    doc = pipeline(measure="text", sizes=[0.3])(SHORT)
    np.testing.assert_allclose(doc._.csd1[0.3], np.sort(cosines)[::-1], atol=1e-5)
    assert " ".join(span.text for span in doc._.csd1_best[0.3]) == blocks[cosines.argmax()]
    assert " ".join(span.text for span in doc._.csd1_worst[0.3]) == blocks[cosines.argmin()]


def test_the_text_measure_sees_past_the_window():
    nlp = pipeline(measure="text", sizes=[0.1], n_blocks=1)
    first, second = (nlp(ESSAY + end * 8)._.csd_sent_significance[0] for end in (SHORT, " Hi."))
    assert abs(first - second) > 0.02


@pytest.mark.parametrize("measure", ["word", "text"])
def test_odd_texts_and_the_score_under_other_measures(essay, measure):
    nlp = pipeline(measure=measure, sizes=[0.3], n_blocks=3)
    empty, single, symbols, long = nlp.pipe(
        ["", "Hi.", "😀.\n\n\u200b\n\nYes.", "far " * 600 + ". No."]
    )
    assert (len(empty._.csd1[0.3]), single._.csd1[0.3].tolist()) == (0, [1.0])
    assert all(np.isfinite(doc._.csd1[0.3]).all() for doc in (symbols, long))
    assert nlp(ESSAY)._.organization_estimate == pytest.approx(essay._.organization_estimate)
    with pytest.raises(ValueError, match=f"measure='{measure}' takes"):
        nlp("far " * 21_000)


@spacy.registry.misc("tests.share_of_words.v1")
def make_share_of_words():
    return lambda doc, blocks: blocks @ doc._.csd_sent_words / doc._.csd_sent_words.sum()


@spacy.registry.misc("tests.broken.v1")
def make_broken():
    return lambda doc, blocks: [0.5]


def test_a_registered_measure():
    doc = pipeline(measure="tests.share_of_words.v1", sizes=[0.5])(
        "One. Two words. Three more words."
    )
    assert doc._.csd1[0.5] == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    with pytest.raises(ValueError, match="each block one finite number"):
        pipeline(measure="tests.broken.v1")(SHORT)


def test_a_model_trained_under_another_measure_computes_its_own_curves(tmp_path):
    trained = spacy.blank("en")
    trained.add_pipe("csd_embeddings")
    trained.add_pipe("csd_curves", config={"measure": "word", "sizes": [0.5], "n_blocks": 5})
    trained.add_pipe("csd_organization")
    stories = graded_stories(32)
    examples = [
        Example.from_dict(trained.make_doc(t), {"cats": {"organization": s}}) for t, s in stories
    ]
    trained.initialize(lambda: examples)
    trained.to_disk(tmp_path)
    docs = (nlp(stories[3][0]) for nlp in (trained, pipeline(organization_model=str(tmp_path))))
    assert next(docs)._.organization_estimate == pytest.approx(next(docs)._.organization_estimate)


def test_fits_and_extreme_blocks_come_from_a_stored_doc_and_cost_nothing_before(nlp):
    before = shape._fit.cache_info()
    [doc] = DocBin(docs=[nlp(ESSAY)], store_user_data=True).get_docs(nlp.vocab)
    assert shape._fit.cache_info() == before
    assert doc._.csd1_fit[0.3]["r2"] > 0.99
    starts = [span.start for span in doc._.csd_sents]
    for blocks, score in (
        (doc._.csd1_best, doc._.csd1[0.3][0]),
        (doc._.csd1_worst, doc._.csd1[0.3][-1]),
    ):
        block = [starts.index(span.start) for span in blocks[0.3]]
        distance = pot_distance(doc._.csd_embeddings, doc._.csd_sent_words, block)
        assert 1 / (1 + distance) == pytest.approx(score)
    assert (nlp("")._.csd1_fit[0.3], nlp("")._.csd1_best[0.3]) == (None, [])
