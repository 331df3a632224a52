"""A PDF's lines of text, and where on the page each stands."""

import ctypes
import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby, islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from .archives import MAX_SWOLLEN_BYTES, USUAL_RATIO
from .pdf_margins import MARGIN, Line, without_margins
from .pdf_paragraphs import RIGHT_TO_LEFT, flowing_text
from .pdf_scans import is_scan
from .prose import RAISED_DIGITS, raised
from .refusals import LOCKED, TOO_LONG, Unreadable

MAX_PAGES, MAX_CHARACTERS, MAX_PIECES_ON_PAGE = 2000, 3_000_000, 15_000
STAMP_CHARACTERS = 80  # A scanner may add its name or a date to a page, as real text.
MAX_NAMED_PAGES = 30
LINE_END_HYPHENS = (0x2, 0xFFFE)  # As PDFium reports them.
UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
FIRST_WORD = re.compile(r"[\u2e80-\u9fff]|[^\s\-–—]*[-–—]?")
SPACE_BEFORE_MARK = re.compile(rf"(?<=\S) (?=[{RAISED_DIGITS}])")
STREAM = re.compile(rb"(?<!end)stream\r?\n")
ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads.
ADVICE = "Ask for the typed essay, or run text recognition (OCR) on the PDF."


class _Glyph(NamedTuple):
    text: str
    position: int
    left: float
    right: float
    baseline: float
    size: float
    angle: int


SPACE = _Glyph(" ", 0, 0, 0, 0, 0, 0)


def read_pdf(path: Path) -> str:
    import pypdfium2 as pdfium

    content = path.read_bytes()
    _check_streams(content)
    with ONE_AT_A_TIME:
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise Unreadable(LOCKED) from error
            raise
        with closing(document):
            pages, scans = _read_pages(document)
    text = "".join(line.text for page in pages for line in page)
    if not text:
        raise Unreadable(f"The PDF has no text layer: its pages are pictures or blank. {ADVICE}")
    if scans:
        named = ", ".join(map(str, scans[:MAX_NAMED_PAGES])) + " …" * (len(scans) > MAX_NAMED_PAGES)
        which = f"Pages {named} of the PDF are scans" if scans[1:] else f"Page {named} is a scan"
        raise Unreadable(f"{which} without text, so part of the essay would be missing. {ADVICE}")
    if len(UNMAPPED.findall(text)) > len(text) / 3:
        raise Unreadable(f"The PDF does not say which letters its fonts show. {ADVICE}")
    return flowing_text(without_margins(pages))


def _check_streams(content: bytes) -> None:
    """PDFium unpacks and parses a page whole, however large, before its text can be counted."""
    left = MAX_SWOLLEN_BYTES
    for before, stream in pairwise(STREAM.split(content)):
        if b"/Image" not in before[-1000:].rpartition(b" obj")[2]:
            with suppress(zlib.error):
                size = len(zlib.decompressobj().decompress(stream, left + 1))
                left -= size if size > min(left, USUAL_RATIO * len(stream)) else 0
        if left < 0:
            raise Unreadable(TOO_LONG)


def _read_pages(document: Any) -> tuple[list[list[Line]], list[int]]:
    pages, scans, characters = [], [], 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(_text_layer(page)) as layer:
            characters += layer.count_chars()
            if len(document) > MAX_PAGES or characters > MAX_CHARACTERS:
                raise Unreadable(TOO_LONG)
            rows = _rows(list(_glyphs(layer)))
            pages.append([_line(row, layer, index, page.get_cropbox()) for row in rows])
            captioned = any(line.from_edge > MARGIN and line.text[2:] for line in pages[-1])
            little = sum(len(line.text) for line in pages[-1]) < STAMP_CHARACTERS
            if little and is_scan(page, captioned):
                scans.append(index + 1)
    return pages, scans


def _text_layer(page: Any) -> Any:
    from pypdfium2.raw import FPDF_PAGEOBJ_TEXT

    # PDFium's time to sort a line's pieces grows with the square of their number.
    if any(islice(page.get_objects([FPDF_PAGEOBJ_TEXT]), MAX_PIECES_ON_PAGE, None)):
        raise Unreadable(TOO_LONG)
    return page.get_textpage()


def _glyphs(layer: Any) -> Iterator[_Glyph]:
    """In the order of the file, measured along and across the direction of writing."""
    from pypdfium2 import raw

    handle, matrix, box = layer.raw, raw.FS_MATRIX(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = "-" if code in LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
        if text.isspace():
            yield SPACE
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        turn = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(turn), math.sin(turn)
        left, right = sorted((box.left * cos + box.top * sin, box.right * cos + box.bottom * sin))
        scale = abs(matrix.d * cos - matrix.c * sin)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale or 1
        angle = round(math.degrees(turn) / 30) % 12
        if not angle:  # A scan's recognized text is slightly askew.
            left, right, cos, sin = box.left, box.right, 1, 0
        yield _Glyph(text, index, left, right, y.value * cos - x.value * sin, size, angle)


def _rows(glyphs: list[_Glyph]) -> list[list[_Glyph]]:
    """Text that runs across the rest, like a watermark, is left out."""
    angles = Counter(glyph.angle for glyph in glyphs if glyph.size)
    usual = max(angles, key=angles.__getitem__, default=0)
    rows: list[list[_Glyph]] = []
    last = None
    for glyph in glyphs:
        if not glyph.size:
            if rows:
                rows[-1].append(glyph)
        elif glyph.angle == usual:
            if not last or abs(glyph.baseline - last.baseline) > 0.7 * max(glyph.size, last.size):
                rows.append([])
            rows[-1].append(last := glyph)
    return [_left_to_right(row) for row in rows]


def _left_to_right(row: list[_Glyph]) -> list[_Glyph]:
    """Characters that the font lacks may be drawn last, into the gaps left for them."""
    inked = [glyph for glyph in row if glyph.size]
    in_order = all(b.left > a.left - b.size / 2 for a, b in pairwise(inked))
    if in_order or any(RIGHT_TO_LEFT.match(glyph.text) for glyph in inked):
        return row
    inked.sort(key=lambda glyph: glyph.left)
    row = inked[:1]
    for a, b in pairwise(inked):
        row += [SPACE, b] if b.left - a.right > 0.15 * b.size else [b]
    return row


def _line(row: list[_Glyph], layer: Any, page: int, box: tuple[float, ...]) -> Line:
    inked = [glyph for glyph in row if glyph.size]
    size, baseline = median(g.size for g in inked), median(g.baseline for g in inked)
    runs = groupby(row, lambda g: 0 < g.size < 0.9 * size and g.baseline > baseline + 0.15 * size)
    pieces = ((is_raised, "".join(g.text for g in run)) for is_raised, run in runs)
    text = "".join(raised(piece) if is_raised else piece for is_raised, piece in pieces)
    text = SPACE_BEFORE_MARK.sub("", text)
    word = FIRST_WORD.match(text)
    first = row[: word.end() if word else 1]
    return Line(
        text=" ".join(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split()),
        page=page,
        left=min(glyph.left for glyph in inked),
        right=max(glyph.right for glyph in inked),
        baseline=baseline,
        size=size,
        first_word=max(glyph.right for glyph in first) - min(glyph.left for glyph in first),
        from_edge=math.inf if inked[0].angle else min(baseline - box[1], box[3] - baseline),
        is_artifact=_is_artifact(layer, inked[0].position),
    )


def _is_artifact(layer: Any, index: int) -> bool:
    """Whether the program that made the PDF marked this text as no part of the content."""
    from pypdfium2 import raw

    owner = raw.FPDFText_GetTextObject(layer.raw, index)
    name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    for number in range(min(raw.FPDFPageObj_CountMarks(owner), 4)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(owner, number), name, 32, length)
        if bytes(name).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False
