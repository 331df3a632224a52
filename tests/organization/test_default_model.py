import gzip
import json
import random
import textwrap

import numpy as np
import pytest
from helpers import ESSAY, OFF_TOPIC, SPANISH, codes, pipeline
from scipy.stats import spearmanr

from scripts.alterations import reworded, shuffled
from spacy_csd.organization.model import DEFAULT_MODEL

DUTCH = (
    "Vorige zomer was ik bij mijn opa in het dorp. We hadden een oude fiets gevonden in de schuur "
    "en hij was van plan die te maken. Het is niet makkelijk, zei hij, maar we hebben alle tijd. "
    "Na een week was de ketting schoon en had ik zwarte handen. Of het me beviel weet ik niet, "
    "maar de fiets is nu van mij."
)


@pytest.fixture
def sentences(essay):
    return [span.text.strip() for span in essay._.csd_sents]


def test_an_essay_gets_a_score_on_the_scale(essay):
    low, high = essay._.organization_interval
    assert essay._.organization_score in np.arange(3.5, 6.5, 0.5)
    assert abs(essay._.organization_score - essay._.organization_estimate) <= 0.25
    assert 1 <= low < essay._.organization_estimate < high <= 6
    assert codes(essay) == ["weakest_transition"]


def test_it_is_small():
    assert sum(file.stat().st_size for file in DEFAULT_MODEL.iterdir()) < 3_000_000


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Just fixed my bike! Off to the lake.", "too_short"),
        (ESSAY * 7, "too_long"),
        (SPANISH, "language"),
        (DUTCH, "language"),
        ("Blorf zang quib. Mip trell vosh. " * 15, "language"),
    ],
    ids=["tweet", "long", "Spanish", "Dutch", "nonsense"],
)
def test_texts_out_of_scope_get_curves_and_a_reason_but_no_score(nlp, text, code):
    doc = nlp(text)
    assert codes(doc) == [code]
    assert doc._.organization_score is doc._.organization_estimate is None
    assert doc._.organization_interval is None
    assert len(doc._.csd1[0.3]) > 0


def test_shuffles_lose(nlp, essay, sentences):
    rng = random.Random(0)
    docs = list(nlp.pipe(" ".join(shuffled(sentences, rng)) for _ in range(20)))
    lost = essay._.organization_estimate - np.array([d._.organization_estimate for d in docs])
    assert lost.min() > 0
    assert lost.mean() > 0.4
    assert sum("weak_order" in codes(doc) for doc in docs) >= 10


def test_padding_earns_nothing_and_is_named(nlp, essay, sentences):
    rng = random.Random(0)
    n = len(sentences)
    for padding, code in (
        (ESSAY, "repetition"),
        (" ".join(reworded(sentence, rng) for sentence in sentences), "repetition"),
        (OFF_TOPIC, "off_topic"),
    ):
        doc = nlp(f"{ESSAY} {padding}")
        assert doc._.organization_estimate < essay._.organization_estimate
        [note] = [note for note in doc._.organization_notes if note["code"] == code]
        assert set(note["sentences"]) >= set(range(n + 1, n + 6))


def test_one_sentence_over_and_over_scores_at_the_bottom(nlp):
    assert nlp("I think that it is good to be with my friends. " * 60)._.organization_score <= 1.5


def test_the_weakest_transition_is_found(nlp, sentences):
    stray = "Quarterly profits at the airline exceeded forecasts."
    doc = nlp(" ".join([*sentences[:6], stray, *sentences[6:]]))
    [note] = [note for note in doc._.organization_notes if note["code"] == "weakest_transition"]
    assert note["sentences"] in ([6], [7])
    assert f"sentence {note['sentences'][0] + 1}" in note["message"]


def test_line_endings_and_wrapping_do_not_matter(nlp, essay):
    wrapped = "\n\n".join(
        textwrap.fill(part, 60, break_on_hyphens=False) for part in ESSAY.split("\n\n")
    )
    for text in (wrapped, wrapped.replace("\n", "\r\n"), ESSAY.replace("\n\n", "\n")):
        doc = nlp(text)
        assert doc._.organization_estimate == pytest.approx(essay._.organization_estimate, abs=1e-5)
        assert doc._.organization_notes == essay._.organization_notes


def test_paragraphs_only_change_the_notes(nlp, essay):
    doc = nlp(" ".join(ESSAY.split()))
    assert doc._.organization_estimate == pytest.approx(essay._.organization_estimate, abs=1e-5)
    assert "single_paragraph" in codes(doc)


def test_the_users_curve_settings_do_not_change_the_score(essay):
    doc = pipeline(sizes=[0.25], n_blocks=7, sampler="paper", seed=3)(ESSAY)
    assert doc._.organization_estimate == pytest.approx(essay._.organization_estimate, abs=1e-5)
    assert list(doc._.csd1) == [0.25]


def test_on_real_essays_of_other_prompts(nlp, data):
    with gzip.open(data / "essays/ellipse.jsonl.gz") as file:
        records = [json.loads(line) for line in file][1:400:2]
    docs = list(nlp.pipe(record["text"] for record in records))
    scored = [(d, r) for d, r in zip(docs, records) if d._.organization_score is not None]
    assert len(scored) >= 0.98 * len(docs)
    cohesion = [record["cohesion"] for _, record in scored]
    ours = spearmanr([doc._.organization_estimate for doc, _ in scored], cohesion)[0]
    assert ours > spearmanr([len(doc) for doc, _ in scored], cohesion)[0] + 0.05
