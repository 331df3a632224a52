"""Tables as forms and learning platforms export them, read without options."""

from datetime import datetime

import pytest
from helpers import ESSAY, ROOT, write_table
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_csd.corpus.inputs import gather, read_graded

CASES = ROOT / "tests/cases/tables"
PARTS = ESSAY.strip().split("\n\n")
A, B, C = ("\n\n".join(PARTS[start : start + 3]) for start in range(3))
QUESTION = (
    "Write a true story about a time when you had to be patient, and explain what you learned."
)
OTHER_QUESTION = "Write a true story about a time when you had to be brave, and explain why."
PROMPT = f"Read this passage before you begin. {PARTS[4]}"
REMARK = "I found this one rather hard to start, but I liked it once I got going."
WHEN = "10/11/2026 9:10:00"
AT = datetime(2026, 10, 11, 9, 10)


def read(path, text_column=None, id_column=None):
    told = []
    entries = list(gather([path], text_column, id_column, tell=told.append))
    assert [entry.error for entry in entries if entry.error] == []
    return [(entry.id.replace(str(path), ""), entry.text) for entry in entries], "\n".join(told)


def save(path, rows):
    if path.suffix != ".xlsx":
        return write_table(path, rows, delimiter="\t" if path.suffix == ".tsv" else ",")
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "ids", "words"),
    [
        ("canvas.csv", ["K0", "K1", "K2"], [56, 58, 94]),
        ("gforms_blank_mid.csv", ["Ana", "Cy", "Ben"], [310, 1, 310]),
        ("gforms_two_questions.csv", ["Ana", "Ben"], [310, 310]),
        ("qualtrics.csv", ["R_0", "R_1", "R_2"], [56, 58, 94]),
        ("two_periods.xlsx", ["P1K0", "P1K1", "P2K0", "P2K1"], [56, 58, 94, 50]),
        ("hidden_sheet.xlsx", ["ThisYear"], [58]),
        ("padded_id.xlsx", ["00042", "20260012345"], [94, 94]),
        ("stray_last_row.xlsx", ["a"], [310]),
        ("stray_wide_and_last_row.xlsx", ["a"], [310]),
    ],
)
def test_cases(name, ids, words):
    found, _ = read(CASES / name)
    assert [(own_id, len(text.split())) for own_id, text in found] == list(zip(ids, words))


def test_markup_is_not_prose():
    found, _ = read(CASES / "html_cells.csv")
    assert found == [(name, ESSAY.strip()) for name in ("plain", "p", "lms")]


def test_of_two_columns_that_never_change_neither_is_guessed():
    with pytest.raises(ValueError, match=r"'text', 'student_response'.*--text-column"):
        read(CASES / "text_is_prompt.csv")


MICROSOFT = ["ID", "Start time", "Completion time", "Email", "Name"]
QUALTRICS = [
    ["StartDate", "Status", "ResponseId", "RecipientLastName", "RecipientFirstName", "Q1", "Q2"],
    [
        *("Start Date", "Response Type", "Response ID", "Recipient Last Name"),
        *("Recipient First Name", "What is your name?", QUESTION),
    ],
    [f'{{"ImportId":"{code}"}}' for code in ("startDate", "status", *"abcde")],
    [WHEN, "Survey Preview", "R_a", "", "", "Ms Roy", C],
    [WHEN, "IP Address", "R_b", "", "", "Ana", A],
    [WHEN, 2, "R_c", "", "", "Lorem", C],
    [WHEN, 0, "R_d", "Li", "Bo", "", B],
    [WHEN, "Spam", "R_e", "", "", "", "idk"],
]
FROM_QUALTRICS = [("Ana", A), ("Bo Li", B), ("R_e", "idk")]
EXPORTS = {
    "google, with a test first and a name left out": (
        [
            ["Timestamp", "Email Address", "What is your name?", QUESTION, "Any comments?"],
            [WHEN, "roy@example.org", "test", "Testing", ""],
            [WHEN, "ana@example.org", "Ana", A, REMARK],
            [],
            [WHEN, "bo@example.org", "", B, ""],
            [WHEN, "cy@example.org", "Cy", "", ""],
        ],
        [("Ana", A), ("bo@example.org", B), ("Cy", "")],
    ),
    "google, with two names and mostly short answers": (
        [
            ["Timestamp", "Username", "Last name:", "First name:", "Teacher's name", QUESTION],
            [WHEN, "ana@example.org", "Paz", "Ana", "Roy", "no"],
            [WHEN, "bo@example.org", "Li", "Bo", "Roy", "idk"],
            [WHEN, "cy@example.org", "", "Cy", "Roy", A],
        ],
        [("Ana Paz", "no"), ("Bo Li", "idk"), ("Cy", A)],
    ),
    "google, a quiz": (
        [
            ["Timestamp", "Username", QUESTION, f"{QUESTION} [Score]", f"{QUESTION} [Feedback]"],
            [WHEN, "ana@example.org", A, "3.00 / 5", C],
        ],
        [("ana@example.org", A)],
    ),
    "google, with a short reflection": (
        [
            ["Timestamp", "Your full name (first and last)", QUESTION, "What was hardest for you?"],
            [WHEN, "Ana", A, REMARK],
            [WHEN, "Bo", B, REMARK[2:]],
            [WHEN, "", "", ""],
        ],
        [("Ana", A), ("Bo", B)],
    ),
    "google, anonymous": (
        [["Timestamp", QUESTION], [WHEN, A], ["10/12/2026 8:00:00", B]],
        [(WHEN, A), ("10/12/2026 8:00:00", B)],
    ),
    "google, in Spanish": (
        [
            ["Marca temporal", "Nombre", "Apellidos", "Cuenta " + "una historia de verdad " * 4],
            [WHEN, "José", "Núñez", A],
        ],
        [("José Núñez", A)],
    ),
    "google, in a language that is not known": (
        [["Aikaleima", "Kerro " + "tosi tarina ajasta " * 5], [WHEN, "en tiedä"], [WHEN, A]],
        [("#1", "en tiedä"), ("#2", A)],
    ),
    "microsoft, signed in": (
        [
            [
                *MICROSOFT,
                "Total points",
                QUESTION,
                f"Points - {QUESTION}",
                f"Feedback - {QUESTION}",
            ],
            [1, AT, AT, "ana@example.org", "Ana Paz", 4, A, 4, C],
            [2, AT, AT, "bo@example.org", "", 3, B, 3, A],
        ],
        [("Ana Paz", A), ("bo@example.org", B)],
    ),
    "microsoft, anonymous": (
        [
            [*MICROSOFT, "Name2", "Points - Name", QUESTION],
            [1, AT, AT, "anonymous", None, "Ana", None, A],
            [2, AT, AT, "anonymous", None, None, None, B],
        ],
        [("Ana", A), ("2", B)],
    ),
    "microsoft, in German": (
        [
            ["ID", "Startzeit", "Fertigstellungszeit", "E-Mail", "Name", "Deine Geschichte"],
            [1, AT, AT, "ana@example.org", "Ana", A],
        ],
        [("Ana", A)],
    ),
    "canvas": (
        [
            ["name", "id", "sis_id", "section", "7: Pick one", 1.0, f"8: {QUESTION}", 1.0, "score"],
            ["Ana", 11, "", "A", "Blue", 1, "<p>One.</p><p>Two &amp; three.</p>", 0, 1],
            ["Test Student", 19, "", "A", "Red", 0, C, 0, 0],
            ["Bo", 12, "", "A", "Red", 0, B, 0, 0],
        ],
        [("Ana", "One.\n\nTwo & three."), ("Bo", B)],
    ),
    "qualtrics": (QUALTRICS, FROM_QUALTRICS),
    "qualtrics, for Excel": (QUALTRICS[:2] + QUALTRICS[3:], FROM_QUALTRICS),
    "qualtrics, without its questions": (
        [["StartDate", "Status", "ResponseId", "Q1"], [WHEN, 0, "R_b", A], [WHEN, 1, "R_c", B]],
        [("R_b", A)],
    ),
    "qualtrics, anonymized, with the fields of one question": (
        [
            ["EndDate", "RecipientLastName", "RecipientFirstName", "Q1_1", "Q1_2", "Q2"],
            ["End Date", "Last Name", "First Name", "You - First name", "You - Surname", QUESTION],
            [WHEN, "*******", "*******", "Ana", "Paz", A],
        ],
        [("Ana Paz", A)],
    ),
    "qualtrics, in its older form": (
        [["V1", "V3", "Q1"], ["ResponseID", "Name", QUESTION], ["R_a", "Anonymous", A]],
        [("R_a", A)],
    ),
    "a name among other things": (
        [
            ["Timestamp", "Name and period", QUESTION, "Quiz feedback"],
            [WHEN, "TEST - please ignore", "does this work", ""],
            [WHEN, "Ana, 3", A, B],
        ],
        [("Ana, 3", A)],
    ),
    "a program's id may be any word": ([["id", "text"], ["test", "Test."]], [("test", "Test.")]),
    "a text and its summary": ([["id", "text", "summary"], [1, A, B]], [("1", A)]),
    "moodle": (
        [
            ["Surname", "First name", "Email address", "Question 1", "Response 1"],
            ["Paz", "Ana", "ana@example.org", PROMPT, A],
            ["Li", "Bo", "bo@example.org", PROMPT, "-"],
        ],
        [("Ana Paz", A), ("Bo Li", "-")],
    ),
    "a plain id comes before a name": (
        [["name", "id", "text"], ["Ana", "007", A], ["Bo", "", B]],
        [("007", A), ("Bo", B)],
    ),
    "a prompt that is named like a text": (
        [["id", "text", "story"], [1, ESSAY, A], [2, ESSAY, B]],
        [("1", A), ("2", B)],
    ),
    "a prompt over short answers": (
        [["id", "prompt", "essay"], [1, PROMPT, A], [2, PROMPT, ""]],
        [("1", A), ("2", "")],
    ),
    "a prompt in a table of one row": ([["id", "prompt", "story"], [1, ESSAY, A]], [("1", A)]),
    "two prompts": (
        [["id", "text", "story"], [1, A, A], [2, A, B], [3, B, C], [4, B, ESSAY.strip()]],
        [("1", A), ("2", B), ("3", C), ("4", ESSAY.strip())],
    ),
    "a teacher's own list": (
        [
            ["Teacher:", "Ms Roy"],
            ["Task:", QUESTION],
            [],
            ["Student name", "Story", "Mark"],
            ["Period 1"],
            ["Ana", A, 4],
            [],
            ["Bo"],
            ["", "", "?"],
            ["", B],
            ["Average", "", 4],
            [],
            ["", REMARK],
            [REMARK],
        ],
        [("Ana", A), ("Bo", ""), ("#3", B)],
    ),
    "one column": (
        [[QUESTION], [A], ["idk"], [B]],
        [("#1", A), ("#2", "idk"), ("#3", B)],
    ),
    "values that look like headings": (
        [
            ["no", "by", "kind", "story"],
            [1, "student", "essay", A],
            [2, "student", "essay", "idk"],
        ],
        [("#1", A), ("#2", "idk")],
    ),
    "Chinese": (
        [["姓名", "作文"], ["安", "那年夏天，爷爷决定教我修理一辆旧自行车。" * 3]],
        [("安", "那年夏天，爷爷决定教我修理一辆旧自行车。" * 3)],
    ),
}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("kind", EXPORTS)
def test_exports(tmp_path, kind, suffix):
    rows, expected = EXPORTS[kind]
    assert read(save(tmp_path / f"a{suffix}", rows))[0] == expected


def test_what_was_taken_and_left_is_told(tmp_path):
    rows = [["Name", "Essay"], ["Ana", "One."], ["test", "test"], ["Bo", "Two."]]
    path = save(tmp_path / "a.csv", rows)
    assert read(path)[1] == (
        f"Read 2 rows of {path}: texts from 'Essay', ids from 'Name'.\n"
        "Left out as tests, totals or stray cells: line 3."
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["Name", QUESTION, OTHER_QUESTION], ["Ana", A, B], ["Bo", B, C]],
        [["Name", "Essay", "Revised essay"], ["Ana", A, B]],
        [["Name", "Introduction", "Body", "Conclusion"], ["Ana", A, B, C]],
        [["id", "text", "story"], [1, PROMPT, ESSAY]],
        [["id", "text", "story"], [1, PROMPT, "I do not know."], [2, PROMPT, "We went fishing."]],
        [["id", "text", "response"], [1, PROMPT, "idk"], [2, PROMPT, "no"]],
        [["id", "prompt"], [1, PROMPT], [2, PROMPT]],
        [["Name", QUESTION, "Any comments?"], ["Ana", "idk", REMARK], ["Bo", "no", ""]],
        [["Ana", A], ["Bo", "idk"], ["Cy", B]],
        [[A], ["idk"], [B]],
    ],
)
def test_in_doubt_the_user_is_asked(tmp_path, rows):
    with pytest.raises(ValueError, match="--text-column"):
        read(save(tmp_path / "a.csv", rows))


def test_a_sheet_with_a_stray_cell_saved_as_csv(tmp_path):
    rows = [["id", "essay", ""], ["a", A, ""], *[["", "", ""]] * 30, ["z", "", ""], ["", "", "x"]]
    found, told = read(save(tmp_path / "a.csv", rows))
    assert found == [("a", A)] and told.endswith("stray cells: line 37, 38.")


def test_a_form_that_collected_files(tmp_path):
    rows = [["Name", "Upload your essay here"], ["Ana", "https://example.org/open?id=1"]]
    with pytest.raises(ValueError, match="Download the files into a folder"):
        read(save(tmp_path / "a.csv", rows))


def test_part_of_a_long_heading_names_its_column(tmp_path):
    header = [
        "Tell us what your friends call you",
        QUESTION,
        OTHER_QUESTION,
        f"Points - {QUESTION}",
    ]
    path = save(tmp_path / "a.csv", [["Name", *header], ["Ana", "Nan", A, B, 3]])
    assert read(path, "PATIENT")[0] == [("Ana", A)]
    assert read(path, "had to be brave…", "friends")[0] == [("Nan", B)]
    with pytest.raises(ValueError, match=r"is part of .*patient.*brave"):
        read(path, "true story")
    assert read(save(tmp_path / "b.csv", QUALTRICS), "q2")[0] == FROM_QUALTRICS


def test_graded_essays_lose_markup_and_test_rows(tmp_path):
    rows = [
        ["name", "id", "sis_id", f"8: {QUESTION}", "score"],
        ["Ana", 1, "", f"<p>{PARTS[0]}</p>", 3],
        ["Test Student", 2, "", B, ""],
    ]
    texts, scores = read_graded(save(tmp_path / "a.csv", rows), None, "score")
    assert (texts, scores.tolist()) == ([PARTS[0]], [3])


FLAT = " ".join(PARTS)


@pytest.mark.parametrize(
    ("texts", "can_show"),
    [
        ([FLAT] * 10, False),
        ([FLAT] * 9 + [PARTS[0]] * 20, True),
        ([FLAT] * 250 + ["One.\nTwo."], True),
        ([FLAT] * 10 + ["<p>One.</p><p>Two.</p>"], True),
    ],
)
def test_an_export_that_has_lost_its_line_breaks(tmp_path, texts, can_show):
    path = save(tmp_path / "a.csv", [["id", "essay"], *enumerate(texts)])
    assert {entry.can_show_paragraphs for entry in gather([path], None, None)} == {can_show}


@settings(max_examples=80)
@given(
    st.lists(st.sampled_from([A, B, C, "idk", "", None]), max_size=6).flatmap(
        lambda answers: st.permutations([*answers, ESSAY.strip()])
    ),
    st.permutations(range(4)),
    st.lists(st.sampled_from([[], ["Year 8"], [REMARK]]), max_size=3),
    st.sampled_from(",;\t"),
)
def test_nobody_is_lost_or_added(tmp_path_factory, answers, order, above, separator):
    """None stands for a blank row."""
    students = [(f"Kim {'ABCDEFG'[i]}", text) for i, text in enumerate(answers)]
    rows = [["Timestamp", "What is your name?", QUESTION, "Instructions"]]
    rows += [[""] * 4 if text is None else [WHEN, name, text, PROMPT] for name, text in students]
    rows = [*above, *([row[index] for index in order] for row in rows)]
    path = write_table(tmp_path_factory.getbasetemp() / "form.csv", rows, delimiter=separator)
    assert read(path)[0] == [(name, text) for name, text in students if text is not None]
