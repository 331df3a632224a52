import json

import pytest
import spacy
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_csd.components.pipelines import tokenized
from spacy_csd.components.sentences import ensure_sentences, find_sentences, lower_words
from spacy_csd.components.tokens import text_of

BLANK = spacy.blank("en")


def sentences_of(doc):
    ensure_sentences(doc)
    return doc._.csd_sents, doc._.csd_sent_words


CASES = (ROOT / "tests/cases/sentences.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_cases(case):
    doc = spacy.blank(case["lang"])(case["text"])
    assert [span.text.strip() for span in sentences_of(doc)[0]] == case["sentences"]
    assert [span.text.strip() for span in doc.sents] == case["sentences"]
    assert doc.text == case["text"]


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |We left! |Did you? |Yes.",
        "Dear Sir\n\n|The text starts\nhere and wraps.",
        "Dear Sir\r\n \r\n|The text starts\r\nhere.",
        'He waved. |"Come here," he said. |"Now!" |I went.',
        '"Stop!" she said. |I stopped.',
        "“Go.” |“Why?” he asked.",
        "So did I. |Then Dr. Lee came at 3.30 with Mr. J. Smith.",
        "I waited .|Nobody came.",
        'We left.|"Wait," he said.|"No."|I ran.',
        "It ended.|the next began?|yes it did.",
        "See example.com, Node.js or https://example.org/a?B=c.Html now. |Mail a.Lee@example.org.",
        "We live in the U.S. |The U.S. Senate meets at 9 a.m. |It is No. 1, cf. Sec. 2.",
        "Lee et al. found it, e.g. in Vol. 3. |So did Wei et al. |They used oil, rags, etc. |Good.",
        "J. K. Lee met Prof. A. Wei on Elm St. |They chose plan B. |Nobody objected.",
        "Acme Inc. (Leeds) paid approx. five pounds in Jan. 2020. |I said no. |Nobody cared.",
        '"Go!" I shouted. |"Why?" my brother asked quietly. |"Run!" |Nora said, "No."',
        'He wrote "it works." (Lee 23). |It did. (Wei 4) |We left.',
        "It closed.¹ |It was sold.²³ |It burned.4 |It fell.* |It sank. [5] |It is gone.[6, 7]",
        "We won! 🎉🎉 |She cried.❤️ |We ate.👨‍👩‍👧 |It ended.\ufeff |So\u00adon.\u200e |Yes.",
        '"Run!" Ben urged. |"Why?" Ann’s mother wondered aloud. |"Go!" |Nora turned around.',
        "It closed.^1 |It was sold.[a] |It burned.[citation needed] |It fell.",
        "Most students pick C. |Students like y. |Come at 6 p.m. |Bring food by 7 p.m. Monday.",
        "Do this: 1. Rinse it. |2. Boil it. |Mr.Lee came.|Mrs.Lee too.",
        "Steps:\n|a) Rinse it\n|b) Boil it\n|• Cover it\n|Then wait.",
        "هل أنت هنا؟ |نعم. |यह घर है। |वह आया। |ሰላም ነው። |Good.",
        "Well... maybe not. |we left (quickly.) |The end",
        "What?! |No.",
        "雨が降った。 |家にいた。",
    ],
)
def test_rules(marked):
    spans, _ = sentences_of(BLANK(marked.replace("|", "")))
    assert [span.text.strip() for span in spans] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("dress", [str.upper, str.lower, str.title])
def test_rules_do_without_letter_case(dress):
    marked = (
        'Mr. Lee came from the U.S. with nothing. |"Where is everyone?" he asked. |They would miss '
        "him, so they didn't. |Well... maybe they would.|Nobody could wash. |Nothing more happened."
    )
    spans, _ = sentences_of(BLANK(dress(marked.replace("|", ""))))
    assert [span.text.strip() for span in spans] == [p.strip() for p in dress(marked).split("|")]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("de", "Am 3. Oktober kam z.B. Dr. Lang. |„Er ist weg.“ |„Komm!“, rief er."),
        ("fr", "« Il est parti. » |Nous aussi ! |M. Petit reste."),
        ("es", "¿Dónde está? |¡No lo sé! |El Sr. Díaz lo tiene."),
        ("ru", "Это было в 1990 г. в Туле. |А. С. Иванов уехал. |Мы остались."),
    ],
)
def test_rules_in_other_languages(lang, marked):
    spans, _ = sentences_of(spacy.blank(lang)(marked.replace("|", "")))
    assert [span.text.strip() for span in spans] == [part.strip() for part in marked.split("|")]


def test_tokens_that_another_component_has_annotated_are_not_cut():
    doc = BLANK("Was it late?Nobody knew. We stayed.")
    doc[0].tag_ = "VBD"
    n_tokens = len(doc)
    assert len(sentences_of(doc)[0]) == 3
    assert len(doc) == n_tokens


@given(st.lists(st.sampled_from(["!" * 50, "_" * 41, "a.b" * 150, " ", "  ", "\n", "Hi", "é."])))
def test_long_runs_are_tokenized_in_parts_without_changing_the_text(parts):
    doc = tokenized(BLANK, text := "".join(parts))
    assert doc.text == text_of(doc) == text


def test_a_long_run_of_marks_is_one_token_and_the_rest_is_as_usual():
    doc = tokenized(BLANK, f"I can't{'!' * 20_000} Sign: {'_' * 20_000}.")
    assert [token.text[:4] for token in doc] == ["I", "ca", "n't", "!!!!", "Sign", ":", "____"]


def test_sentences_without_a_word_are_left_out():
    spans, words = sentences_of(BLANK("One, two.\n\n* * *\n\nThree!\n\n  "))
    assert [span.text.strip() for span in spans] == ["One, two.", "Three!"]
    assert words.tolist() == [2, 1]


def test_the_pipelines_own_boundaries_are_respected():
    doc = BLANK("One. Two three. Four")
    for token in doc:
        token.is_sent_start = token.i in (0, 3)
    assert [span.text for span in sentences_of(doc)[0]] == ["One. Two", "three. Four"]


PIECES = [
    *'aB. !?"\n\r(-…',
    "[1]",
    "1. ",
    "\u200b",
    "🎉",
    "Word",
    "mac-\nhine",
    "My Story\n\n",
    "\n2\n",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_every_word_of_the_body_is_in_one_sentence_and_they_are_found_again(text):
    doc = BLANK(text)
    spans, words = sentences_of(doc)
    assert doc.text == text
    assert [[span.start_char, span.end_char] for span in spans] == doc._.csd_sent_bounds.tolist()
    assert list(map(len, lower_words(doc))) == words.tolist()
    covered = [token.i for span in spans for token in span]
    assert len(covered) == len(set(covered))
    skipped = {token.i for span in doc.spans["csd_skipped"] for token in span}
    assert {token.i for token in doc if token.is_alpha} <= {*covered, *skipped}
    assert find_sentences(doc).are_recorded(doc)
