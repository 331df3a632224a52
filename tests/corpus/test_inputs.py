import io
import json
import textwrap
from pathlib import Path

import docx
import pandas as pd
import pytest
from docx.oxml import parse_xml
from fpdf import FPDF
from helpers import SHORT, write_table

from spacy_csd.corpus.inputs import Entry, gather

PARAGRAPHS = ["José didn’t want to wait, so he went to the café.", "It was “closed” all day."]
TEXT = "\n\n".join(PARAGRAPHS)


def read(*paths, text_column=None, id_column=None):
    return list(gather(paths, text_column, id_column))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_files(tmp_path, encoding, newline):
    (tmp_path / "a.TXT").write_text(TEXT, encoding=encoding, newline=newline)
    assert read(tmp_path)[0].text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    rows = [["text"], *[[SHORT]] * 2000, [TEXT]]
    assert read(write_table(tmp_path / "a.csv", rows, encoding))[-1].text == TEXT


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp1252"))))
    assert read(Path("-")) == [Entry("stdin", TEXT)]


def test_markdown_gives_its_prose(tmp_path):
    (tmp_path / "a.md").write_text(
        "---\ntitle: Draft\n---\n# Bees\nThey *really* like [flowers](https://example.org/a.b).\n\n"
        "```\nx = 1\n```\n\n- Use `smoke` &amp; gloves. ![photo](a.png)<br>\n"
    )
    assert read(tmp_path)[0].text == "Bees\n\nThey really like flowers.\n\nUse smoke & gloves. "


def test_word_with_a_table_and_tracked_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph(PARAGRAPHS[0][:10])
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    run = f'<w:r><w:t xml:space="preserve">{PARAGRAPHS[0][10:]}</w:t></w:r>'
    paragraph._p.append(
        parse_xml(f"<w:del {namespace}><w:r><w:delText>no</w:delText></w:r></w:del>")
    )
    paragraph._p.append(parse_xml(f"<w:ins {namespace}>{run}</w:ins>"))
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    document.save(tmp_path / "a.docx")
    assert read(tmp_path)[0].text == TEXT


def test_pdf_over_two_pages_and_one_without_text(tmp_path):
    lines = textwrap.wrap(SHORT, 60)
    for name, pages in (("a.pdf", [lines[:2], lines[2:]]), ("scan.pdf", [[]])):
        pdf = FPDF()
        pdf.set_font("helvetica")
        for page in pages:
            pdf.add_page()
            pdf.multi_cell(0, text="\n".join(page))
        pdf.output(tmp_path / name)
    text, scan = read(tmp_path)
    assert text.text.split("\n") == lines
    assert "no text layer" in scan.error


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_every_kind_of_table_with_its_columns_found_unasked(tmp_path, suffix):
    frame = pd.DataFrame({"Essay ID": ["007", "8", "9"], "Year": 8, "Essay": [TEXT, None, "NA"]})
    path = tmp_path / f"a.{suffix}"
    {
        "csv": lambda: frame.to_csv(path, index=False, sep=";"),
        "tsv": lambda: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        "xlsx": lambda: frame.to_excel(path, index=False, startrow=2),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(path),
    }[suffix]()
    assert read(path) == [Entry("007", TEXT), Entry("8", ""), Entry("9", "NA")]


def test_a_column_of_prose_is_obvious_whatever_its_name(tmp_path):
    rows = [["Survey, spring term"], [], ["Pupil", "Tell us about bees"], ["Ann", SHORT]]
    path = write_table(tmp_path / "a.csv", [*rows, ["Bo", SHORT], ["Cy", SHORT]], delimiter=";")
    assert [entry[:2] for entry in read(path)] == [(f"{path}#{n}", SHORT) for n in (1, 2, 3)]
    assert read(path, id_column="pupil")[0].id == "Ann"


@pytest.mark.parametrize(
    "rows",
    [
        [["draft", "final"], [SHORT, SHORT]],
        [["text", "story"], ["A", SHORT]],
        [["a", "b"], [1, 2]],
        [[1, SHORT], [2, SHORT], [3, SHORT]],
    ],
)
def test_a_doubtful_column_is_never_guessed(tmp_path, rows):
    with pytest.raises(ValueError, match="--text-column"):
        read(write_table(tmp_path / "a.csv", rows))


def test_a_bad_row_spoils_only_itself(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"Open\n2,Fine\n3,Too,many\n4,Last\n')
    lines = [json.dumps({"id": 5}), "{broken", json.dumps({"text": "Half \ud83d", "id": 6})]
    (tmp_path / "b.jsonl").write_text("\n".join(lines))
    entries = read(tmp_path)
    assert [entry.text for entry in entries] == ["", "Fine", "", "Last", "", "", "Half ?"]
    assert [index for index, entry in enumerate(entries) if entry.error] == [0, 2, 5]
    assert "line 4" in entries[2].error


def test_a_folder_in_order_with_nobody_left_out_silently(tmp_path):
    (tmp_path / "class b").mkdir()
    for name in ("b.txt", "A.txt", "class b/c.md", ".hidden.txt", "~$lock.docx", "photo.jpg"):
        (tmp_path / name).write_text("Hello.")
    for name in ("d.docx", "e.doc", "f.txt"):
        (tmp_path / name).write_bytes(bytes(range(256)))
    (tmp_path / "class b/loop").symlink_to(tmp_path)
    inputs = gather([tmp_path], None, None)
    found = [(Path(entry.id).name, entry.error is None) for entry in inputs]
    assert found == [
        *((name, True) for name in ("A.txt", "b.txt", "c.md")),
        *((name, False) for name in ("d.docx", "e.doc", "f.txt")),
    ]
    assert inputs.passed_over == [tmp_path / "photo.jpg"]
