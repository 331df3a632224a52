import zipfile

import pytest
from helpers import ESSAY, SHORT
from openpyxl import Workbook

from spacy_csd.corpus.inputs import gather, read_graded
from spacy_csd.corpus.tables.grids import TableError
from spacy_csd.corpus.tables.rows import open_sheets, read_table

LONG = ESSAY.strip()
SHEET = "xl/worksheets/sheet1.xml"


def workbook_of(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def read(path, text_column=None, id_column=None, **options):
    return list(gather([path], text_column, id_column, **options))


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, change(data) if name == SHEET else data)


def test_every_visible_sheet_of_essays_and_no_other(path):
    workbook = workbook_of(
        Rubric=[["Level", "Opening", "Ending"], [1, SHORT, SHORT[1:]], [2, SHORT[2:], SHORT[3:]]],
        Roster=[["Name", "Notes"], ["Ana", SHORT]],
        First=[["Name", "Story"], ["Ana", LONG], ["Bo", SHORT]],
        Old=[["Name", "Story"], ["Zed", LONG]],
        Second=[["Spring term"], ["story", "Mark", "name"], [LONG, 3, "Ana"], [LONG, 2, ""]],
        Third=[["Name", "Essay"], ["Di", LONG]],
        Late=[["Name", "Story"], ["Ed", "idk"]],
        Empty=[],
    )
    workbook["Old"].sheet_state = "veryHidden"
    workbook.save(path)
    told = []
    ids = [entry.id for entry in read(path, tell=told.append)]
    assert ids == ["Ana (First)", "Bo", "Ana (Second)", f"{path}#4 (Second)", "Di", "Ed"]
    assert told[1] == f"Read 2 rows of {path}, sheet 'Second': texts from 'story', ids from 'name'."
    assert "Passed over sheet 'Old', which is hidden." in told
    assert [row.sheet for row in read_table(path, ["story"])][::2] == ["First", "Second", "Late"]
    groups = [entry.group for entry in read(path, group_column="sheet")]
    assert groups == ["First", "First", "Second", "Second", "Third", "Late"]


def test_errors_name_the_sheet(path):
    workbook_of(
        First=[["no", "essay", "score"], [1, LONG, 3]], Second=[["essay", "score"], [LONG, None]]
    ).save(path)
    with pytest.raises(TableError, match=r"1 of 2 essays \(sheet 'Second', row 2\)"):
        read_graded(path, None, "score")
    with pytest.raises(TableError, match="sheet 'Second' has no column 'no'"):
        read(path, id_column="no")


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (42, "00000", "00042"),
        (123456, "0000", "123456"),
        (42, '"S"000\\-00', "S000-42"),
        (1234567, "000-00", "12345-67"),
        (7, "#00;-#00", "07"),
        (1234, "#,##0.00", "1234"),
        (2.0260012345e16, "General", "20260012345000000"),
        ("007", "@", "007"),
    ],
)
def test_ids_as_the_sheet_shows_them(path, value, style, shown):
    workbook = workbook_of(Class=[["id", "essay"], [value, LONG]])
    workbook["Class"]["A2"].number_format = style
    workbook.save(path)
    assert read(path)[0].id == shown


def test_a_formula_needs_its_stored_value(path):
    rows = [
        ["Ana", "=A", "=LEN(B2)"],
        ["Bo", "=B"],
        ["Cy", "=C"],
        ["Di", "#REF!"],
        [None, None, "=D"],
    ]
    workbook_of(Class=[["name", "essay", "length"], *rows]).save(path)

    def with_values(data):
        for cell, formula, value in ((b"B2", b"A", b"Stored."), (b"B3", b"B", b"")):
            data = data.replace(b'<c r="%s">' % cell, b'<c r="%s" t="str">' % cell)
            for empty in (b"<v/>", b"<v />", b"<v></v>"):
                data = data.replace(formula + b"</f>" + empty, formula + b"</f><v>%s</v>" % value)
        return data

    rewrite(path, with_values)
    ana, bo, cy, di = read(path)
    assert (ana[1:3], bo[1:3]) == (("Stored.", None), ("", None))
    assert "sheet 'Class', row 4: column 'essay' has a formula without a stored value" in cy.error
    assert "#REF!" in di.error


def test_a_column_of_formulas_does_not_leave_the_comments_as_the_essays(path):
    header = ["name", "Tell us about your summer", "comments"]
    workbook_of(Class=[header, ["Ana", "=Other!A1", SHORT]]).save(path)
    with pytest.raises(TableError, match="--text-column"):
        read(path)


def test_far_cells_cost_only_themselves(path):
    workbook = workbook_of(Class=[["id", "essay"], ["a", "One._x000D_\nTwo."]])
    for cell in ("XFD2", "XFD3", "A900000", "B1048576"):
        workbook["Class"][cell] = "xx"
    workbook.save(path)
    with open_sheets(path) as sheets:
        assert [len(line.cells) for line in sheets["Class"].readings[0]()] == [2, 3, 1, 1, 1]
    assert [entry[:3] for entry in read(path)] == [("a", "One.\nTwo.", None)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-300]), "is damaged.*Download it again"),
        (lambda path: rewrite(path, lambda data: data[:-150]), "is damaged"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(508)), "without a password"),
        (lambda path: rewrite(path, lambda data: data + b" " * 40_000_000), "unpacks to 40 MB"),
    ],
)
def test_workbooks_that_cannot_be_opened(path, spoil, cause):
    workbook_of(Class=[["id", "essay"], ["a", LONG]]).save(path)
    spoil(path)
    with pytest.raises(ValueError, match=cause):
        read(path)
