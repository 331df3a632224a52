import random
import textwrap

import pytest
from helpers import ESSAY
from hypothesis import given
from hypothesis import strategies as st

from spacy_csd.text.characters import blanked, plain_characters
from spacy_csd.text.hyphens import mend_line_ends
from spacy_csd.text.layout import find_layout

PARAGRAPHS = ESSAY.strip().split("\n\n")
FIRST, SECOND = PARAGRAPHS[:2]
STYLES = {
    "blank lines": lambda parts: "\n\n".join(parts),
    "line breaks": lambda parts: "\r\n".join(parts),
    "wrapped": lambda parts: "\n\n".join(textwrap.fill(part, 66) for part in parts),
    "indented": lambda parts: "\n".join(
        textwrap.fill(part, 80, initial_indent="\t" * (len(part) > 200)) for part in parts
    ),
}


def skipped(text, lang="en"):
    return [(label, text[a:b]) for a, b, label in find_layout(text, lang).skipped]


def analysed_paragraphs(text):
    layout = find_layout(text, "en")
    visible, starts = blanked(text, layout.omitted), layout.paragraph_starts
    parts = (visible[a:b] for a, b in zip(starts, [*starts[1:], None]))
    return [" ".join(plain_characters(part).split()) for part in parts]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    ("top", "labels"),
    [
        (["Ana Díaz", "Mr. Okafor", "English 9", "3 May 2026", "A Green Bicycle"], "header title"),
        (["Name: Li Wei", "Date: 05/03/26", "Period 4"], "header"),
        (["Li Wei Jr.", "ENG-101", "Oct. 14, 2026.", "What my grandfather knew"], "header title"),
        (
            ["Patience and Repair in Family Life", "Li Wei", "Department of English, Lake College",
             "ENG 101: College Writing", "Dr. Okafor", "May 3, 2026"],
            "title header",
        ),
        (["Running head: PATIENCE", "Student ID: 0042", "li@example.org"], "header"),
        (["Li W.", "Oct 14", "The day I learned to wait"], "header title"),
        (["Prompt: Write about a time when you had to be patient.", "Why Wait?"], "header title"),
        (["THE GREEN BICYCLE"], "title"),
        (["Why I Stopped Throwing Things"], "title"),
        (["Patience: Gift or Habit?"], "title"),
        (["Should children repair their own bicycles?"], "title"),
        (["A lesson in patience", "by Li Wei"], "title header"),
        (["Patience", "Introduction"], "title heading"),
    ],
)  # fmt: skip
def test_what_stands_above_the_body(top, labels, style):
    text = style([*top, *PARAGRAPHS])
    assert [label for label, _ in skipped(text)] == labels.split()
    assert analysed_paragraphs(text) == PARAGRAPHS


ENTRIES = {
    "MLA": [
        'Díaz, Ana. "Why We Wait." Journal of Habits, vol. 3, no. 2, 2019, pp. 4-19.',
        '"Truing a Wheel." Cycle Care, 4 May 2021, www.example.org/true. Accessed 2 Oct. 2026.',
    ],
    "APA": [
        "Díaz, A., & Wei, L. (2019). Children who wait are happier: A study of what they do in "
        "workshops. Journal of Habits, 3(2), 4-19. https://doi.org/10.0000/0000",
        "Office of Roads. (n.d.). Cycling in figures. Retrieved May 3, 2026, from example.org",
    ],
    "Harvard": ["Díaz, A. (2019) The Art of Waiting. Leeds: Example Press."],
    "Chicago": ["Díaz, Ana. The Art of Waiting. Leeds: Example Press, 2019."],
    "Chicago's notes": [
        "1. Ana Díaz, The Art of Waiting (Leeds: Example Press, 2019), 23.",
        "2. Ibid., 40.",
    ],
    "IEEE": ['[1] A. Díaz and L. Wei, "Why we wait," J. Habits, vol. 3, pp. 4-19, 2019.'],
    "Vancouver": ["1. Díaz A, Wei L. Why we wait. J Habits. 2019;3(2):4-19."],
    "addresses": ["https://example.org/wheels", "www.example.com/patience"],
}


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("heading", [[], ["References"], ["WORKS CITED"], ["Sources:"]])
@pytest.mark.parametrize("entries", ENTRIES.values(), ids=ENTRIES)
def test_references(entries, heading, style):
    text = style([*PARAGRAPHS, *heading, *entries, "(310 words)"])
    assert [label for label, _ in skipped(text)] == ["references", "other"]
    assert analysed_paragraphs(text) == PARAGRAPHS


def test_a_title_page_with_its_page_numbers():
    top = ["1", "On Patience", "Li Wei", "Lake College", "May 3, 2026", "2", "On Patience"]
    assert analysed_paragraphs("\n\n".join([*top, *PARAGRAPHS])) == PARAGRAPHS


def test_references_with_hanging_indents_and_an_appendix_after_them():
    entries = [textwrap.fill(entry, 60, subsequent_indent="    ") for entry in ENTRIES["APA"]]
    body = STYLES["wrapped"](PARAGRAPHS[:4])
    text = "\n".join([body, "", "Bibliography", *entries, "", "Appendix", "", PARAGRAPHS[4]])
    assert analysed_paragraphs(text) == PARAGRAPHS


def test_the_notes_that_footnote_marks_point_to():
    text = f"{FIRST}[1]\n\n{SECOND}²\n\n[1] He was eighty then.\n\n² It was the local paper."
    assert analysed_paragraphs(text) == [FIRST, SECOND]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "heading", ["The First Week", "2. Cleaning", "II. Rags and oil", "Conclusion:", "## Cleaning"]
)
def test_headings(heading, style):
    text = style([FIRST, heading, *PARAGRAPHS[1:]])
    assert skipped(text) == [("heading", heading)]
    assert analysed_paragraphs(text) == PARAGRAPHS


@pytest.mark.parametrize(
    "count",
    [
        "Word count: 1,310",
        "310 words",
        "[Words: 310]",
        "WC = 310",
        "Word count excluding notes: 310",
    ],
)
def test_word_counts(count):
    assert skipped(f"{ESSAY}\n{count}") == skipped(f"{count}\n{ESSAY}") == [("other", count)]
    assert skipped(f"{FIRST} (310 words)") == [("other", "(310 words)")]


@pytest.mark.parametrize("head", ["{}", "- {} -", "Page {} of 4", "Díaz {}", "PATIENCE\n{}"])
@pytest.mark.parametrize("page_break", ["\n{}\n", "\n\n{}\n\n", "\n\f{}\n"])
def test_page_numbers_and_running_heads_inside_sentences(head, page_break):
    lines = STYLES["indented"](PARAGRAPHS).split("\n")
    text = "\n".join(lines[:7])
    for page, start in enumerate(range(7, len(lines), 7), start=2):
        text += page_break.format(head.format(page)) + "\n".join(lines[start : start + 7])
    assert analysed_paragraphs(text) == PARAGRAPHS


@pytest.mark.parametrize(
    "text",
    [
        "Dear Principal,\n\n{}\n\nSincerely,\n\nLi Wei",
        "Dear Mr. Okafor\n{}\nYours truly\nLi Wei\nP.S. I will bring the rag.",
        "To whom it may concern:\n\n{}",
        "State Senator:\n\n{}",
        "According to my aunt\n\n{}",
        "It was raining.\n\n{}",
        "Crash!\n\n{}",
        "BANG! BANG!\n\n{}",
        "Have you ever lost your temper?\n\n{}",
        "What is patience?\n\n{}",
        "Is patience a gift?\n\nNo, it is a habit. {}",
        "I think that everyone should learn to repair things\n\n{}",
        '"Come Here, Sam!"\n\n{}',
        "Class was over.\n\n{}",
        "By 2020 it was gone.\n\n{}",
        '{0}\n\n"Try again," he said.\n\nI did.\n\n{0}\n\n"Goodbye, Grandpa."',
        '{}\n\n"See you in 2027, Li."',
        "{}\n\nHowever, Díaz (2019) says that waiting is a skill.",
        "{}\n\nGrandpa, Li. That is who taught me, back in 2019.",
        "{}\n\nSadly, Grandpa Joe, who taught me, died in 2019.",
        "{}\n\nPresident Obama, “a patient man,” said so in 2012.",
        "{}\n\nFor more, see www.example.org.",
        "{}\n\nI wrote 310 words.",
        "{0}\n\nWe needed:\n\nRags\n\nOil\n\n{0}",
        "{0}\n\n- Rags\n- Oil\n\n{0}",
        "{0}\n\nIn conclusion\n\n{0}",
        "{0}\n\nAnd then the wheel came off\n\n{0}",
        "{0}\n\nReferences to his youth were rare.\n\n{0}",
        "{0}\n\nSources: we had none, and in 2019 it was hard to find what we needed.",
        "Rust on the chain\nOil on the floor\nRain on the roof\nAnd nothing more.",
        "The Green Bicycle",
        "12\n13\n14\n15",
    ],
)
def test_real_text_stays(text):
    assert skipped(text.format(FIRST)) == []


def test_prose_under_a_heading_that_references_might_have():
    assert skipped(f"{FIRST}\n\nSources\n\n{SECOND}") == [("heading", "Sources")]


def test_other_scripts():
    russian = "Летом дедушка нашёл за сараем старый велосипед. Мы чистили его целую неделю."
    entry = "1. Иванов А. Б. Терпение. М.: Пример, 2019."
    text = f"Зелёный велосипед\n\n{russian}\n\nСписок литературы\n{entry}"
    assert [label for label, _ in skipped(text, "ru")] == ["title", "references"]
    assert skipped("我的暑假\n\n今天下雨了。我们留在家里。", "zh") == [("title", "我的暑假")]


def test_body_only_false_skips_nothing():
    layout = find_layout(f"My Story\n\n{ESSAY}\n2\nWord count: 310", "en", body_only=False)
    assert (layout.skipped, layout.omitted) == ([], [])


@pytest.mark.parametrize("marker", ["{}. ", "{}) ", "({}) ", "[{}] ", "{}\t", "¶{} ", "• "])
@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_numbered_paragraphs(marker, style):
    parts = [marker.format(number) + part for number, part in enumerate(PARAGRAPHS, start=1)]
    assert analysed_paragraphs(style(parts)) == PARAGRAPHS


@pytest.mark.parametrize("seed", range(20))
def test_wrapped_at_any_width(seed):
    rng = random.Random(seed)
    parts, width = rng.sample(PARAGRAPHS, 5), rng.randrange(40, 130)
    indent, gap = rng.choice([("", "\n\n"), ("  ", "\n"), ("\t", "\n"), ("    ", "\n\n")])
    text = gap.join(textwrap.fill(part, width, initial_indent=indent) for part in parts)
    assert analysed_paragraphs(text) == parts
    assert analysed_paragraphs(text.replace("\n", "\n\n")) == parts  # Double-spaced


def test_one_sentence_on_each_line_and_blank_lines_between_paragraphs():
    assert analysed_paragraphs(ESSAY.replace(". ", ".\n")) == PARAGRAPHS


def test_one_paragraph_differs_from_unknown():
    whole = " ".join(PARAGRAPHS)
    assert find_layout(whole, "en").shows_paragraphs
    wrapped = find_layout(textwrap.fill(whole, 70), "en")
    assert (wrapped.paragraph_starts, wrapped.shows_paragraphs) == ([0], False)


def test_line_end_hyphens():
    broken = (
        "mac-\nhine well-\nknown self-\ndriving Anglo-\nSaxon Kowal-\nski 12-\nyear hard-\nto-get"
    )
    whole = "machine well-known self-driving Anglo-Saxon Kowalski 12-year hard-to-get"
    assert mend_line_ends(broken) == whole
    assert mend_line_ends("first-\nand second-year") == "first-\nand second-year"


@pytest.mark.parametrize(
    "text", ["It covers 3 m² or x².", "See Fig.2 Here.", "It rose 3.5 Points."]
)
def test_numbers_that_are_no_footnote_marks(text):
    assert find_layout(text, "en").omitted == []


PIECES = ["\n", "\n\n", "\f", " ", "\t", "Works Cited", "Li 2", "1. ", "[1]", "-", "Dear", ".", '"']
PIECES += ["\u200b", "🎉", "word", "My Story", "12 words", FIRST, *ENTRIES["IEEE"]]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_what_is_skipped_is_in_order_and_never_everything(text):
    layout = find_layout(text, "en")
    edges = [edge for start, end, _ in layout.skipped for edge in (start, end)]
    assert edges == sorted(edges)
    assert layout.blocks or not layout.skipped
    assert set(layout.paragraph_starts) <= {block.start for block in layout.blocks}
