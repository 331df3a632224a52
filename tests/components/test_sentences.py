import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_csd.components.sentences import find_sentences

BLANK = spacy.blank("en")


def sentences_of(doc):
    found = find_sentences(doc)
    return found.spans(doc), found.words


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |We left! |Did you? |Yes.",
        "A Heading\n\n|The text starts\nhere and wraps.",
        "A Heading\r\n \r\n|The text starts\r\nhere.",
        'He waved. |"Come here," he said. |"Now!" |I went.',
        '"Stop!" she said. |I stopped.',
        "“Go.” |“Why?” he asked.",
        "So did I. |Then Dr. Lee came at 3.30 with Mr. J. Smith.",
        "I waited |.Nobody came.",
        "Well... maybe not. |we left (quickly.) |The end",
        "What?! |No.",
        "雨が降った。 |家にいた。",
    ],
)
def test_rules(marked):
    spans, _ = sentences_of(BLANK(marked.replace("|", "")))
    assert [span.text.strip() for span in spans] == [part.strip() for part in marked.split("|")]


def test_sentences_without_a_word_are_left_out():
    spans, words = sentences_of(BLANK("One, two.\n\n* * *\n\nThree!\n\n  "))
    assert [span.text.strip() for span in spans] == ["One, two.", "Three!"]
    assert words.tolist() == [2, 1]


def test_the_pipelines_own_boundaries_are_respected():
    doc = BLANK("One. Two three. Four")
    for token in doc:
        token.is_sent_start = token.i in (0, 3)
    assert [span.text for span in sentences_of(doc)[0]] == ["One. Two", "three. Four"]


@given(st.text(alphabet='aB. !"\n\r(-…', max_size=40))
def test_every_word_is_in_one_sentence_of_doc_sents(text):
    doc = BLANK(text)
    spans, words = sentences_of(doc)
    assert words.sum() == sum(not (token.is_space or token.is_punct) for token in doc)
    find_sentences(doc).record(doc)
    assert sentences_of(doc)[0] == spans
    assert doc.text == text
