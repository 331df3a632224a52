"""What a PDF's layout shows: paragraphs, margins and scanned pages."""

import textwrap
import zlib

import numpy as np
import pytest
from fpdf import FPDF
from helpers import ESSAY, ROOT, SHORT
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from scripts.pdf_paragraphs import measure
from spacy_csd.corpus.documents import read_document

CASES = ROOT / "tests/cases/files"
STORY = ESSAY.strip().split("\n\n")


def new_pdf(font="helvetica", size=12, kind=FPDF):
    pdf = kind(unit="pt")
    pdf.set_margin(72)
    pdf.set_font(font, size=size)
    pdf.add_page()
    return pdf


def read(pdf, folder):
    pdf.output(folder / "a.pdf")
    return read_document(folder / "a.pdf")


class WithMargins(FPDF):
    def header(self):
        self.text(450, 40, f"Rivera {self.page_no()}")

    def footer(self):
        self.text(280, 810, f"Page {self.page_no()} of 9")


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(
    font=st.sampled_from(["times", "helvetica", "courier"]),
    size=st.integers(9, 16),
    leading=st.floats(1.1, 2.4),
    align=st.sampled_from("LJ"),
    paragraphs=st.permutations(STORY),
)
def test_indented_paragraphs_in_any_type(tmp_path_factory, font, size, leading, align, paragraphs):
    pdf = new_pdf(font, size, WithMargins)
    with pdf.text_columns(text_align=align, line_height=leading) as column:
        for text in paragraphs:
            with column.paragraph(first_line_indent=30) as paragraph:
                paragraph.write(text)
    assert read(pdf, tmp_path_factory.mktemp("pdf")).split("\n\n") == paragraphs


@pytest.mark.parametrize("align", ["L", "J", "C"])
def test_spaced_paragraphs_under_a_title(tmp_path, align):
    pdf = new_pdf()
    for text in ["A Quarter of a Turn", *STORY]:
        pdf.multi_cell(0, 15, text, align=align if text in STORY else "C")
        pdf.ln(7)
    assert read(pdf, tmp_path).split("\n\n") == ["A Quarter of a Turn", *STORY]


def test_a_name_and_a_date_set_to_the_right(tmp_path):
    pdf = new_pdf()
    pdf.multi_cell(0, 15, "Ann Lee\n4 March", align="R", new_x="LMARGIN")
    pdf.multi_cell(0, 15, "\n\n".join(STORY))
    assert read(pdf, tmp_path).split("\n\n") == ["Ann Lee", "4 March", *STORY]


def test_two_columns():
    found = read_document(CASES / "libreoffice/columns.pdf").split("\n\n")
    assert found == ["A Quarter of a Turn", *STORY, *STORY]


def test_lines_stay_where_the_layout_shows_no_paragraphs(tmp_path):
    lines, pdf = textwrap.wrap(" ".join(STORY), 70), new_pdf()
    pdf.multi_cell(0, 40, "\n".join(lines))
    assert pdf.pages_count == 2
    assert read(pdf, tmp_path).split("\n") == lines


def test_the_measurement_counts_missed_breaks():
    pdf = CASES / "libreoffice/columns.pdf"
    figures = measure(["\n\n".join(["A Quarter", "of a Turn", *STORY, *STORY])], [pdf])
    assert (figures["precision"], figures["recall"], figures["same_words"]) == (1, 10 / 11, 1)


def test_scanned_pages_are_named():
    with pytest.raises(ValueError, match="Pages 2, 3 "):
        read_document(CASES / "half_scanned.pdf")


def picture(kind):
    if kind in ("colour", "grey"):
        ramp = np.tile(np.arange(200, dtype=np.uint8), (200, 1))
        return Image.fromarray(ramp if kind == "grey" else np.dstack([ramp, ramp.T, 0 * ramp]))
    image = Image.new("RGB", (700, 700), "khaki" if kind == "writing" else "white")
    if kind == "writing":
        ImageDraw.Draw(image).text(
            (20, 20), textwrap.fill(ESSAY, 70), "navy", font_size=20, spacing=9
        )
        return image.rotate(2, fillcolor="khaki")
    ImageDraw.Draw(image).ellipse((99, 99, 600, 600), outline="black", width=4)
    return image


@pytest.mark.parametrize(
    ("kind", "caption"),
    [(None, ""), ("colour", ""), ("grey", ""), ("drawing", "A wheel"), ("writing", "A wheel")],
)
def test_a_blank_page_or_an_illustration_is_no_scan(tmp_path, kind, caption):
    pdf = new_pdf()
    pdf.multi_cell(0, 15, SHORT)
    pdf.add_page()
    if kind:
        pdf.image(picture(kind), w=450)
        pdf.write(text=caption)
    if kind == "writing":
        with pytest.raises(ValueError, match="Page 2 is a scan"):
            read(pdf, tmp_path)
    else:
        assert read(pdf, tmp_path).split() == f"{SHORT} {caption}".split()


def test_no_text_and_a_password(tmp_path):
    with pytest.raises(ValueError, match="no text layer"):
        read(new_pdf(), tmp_path)
    pdf = new_pdf()
    pdf.set_encryption("owner", "secret")
    with pytest.raises(ValueError, match="password"):
        read(pdf, tmp_path)


def test_a_page_that_unpacks_past_the_limit(tmp_path):
    stream = zlib.compress(b"(a)Tj " * 6_000_000, 1)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n1 0 obj<<>>stream\n" + stream + b"\nendstream")
    with pytest.raises(ValueError, match="too long"):
        read_document(tmp_path / "a.pdf")
