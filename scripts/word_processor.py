"""Essays as a word processor saves them. PDFs need LibreOffice."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BATCH = 100  # LibreOffice stops without a word after some 250 files.


class Style(NamedTuple):
    """Lengths are in points."""

    font: str = "Liberation Serif"
    size: float = 12
    line_spacing: float = 1.15
    space_after: float = 8
    indent: float = 0
    justified: bool = False
    margin: float = 72
    running_head: str | None = None  # Followed by the page's number.
    columns: int = 1


SPACED = Style()
INDENTED = Style(line_spacing=2, space_after=0, indent=36, running_head="Rivera")


def save_as_word(text: str, path: Path, style: Style = SPACED) -> None:
    """Blank lines part the text's paragraphs."""
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Pt

    document = docx.Document()
    section = document.sections[0]
    section.left_margin = section.right_margin = Pt(style.margin)
    section._sectPr.xpath("w:cols")[0].set(qn("w:num"), str(style.columns))
    font = document.styles["Normal"].font
    font.name, font.size = style.font, Pt(style.size)
    if style.running_head is not None:
        head = section.header.paragraphs[0]
        head.text, head.alignment = f"{style.running_head} ", Align.RIGHT
        head._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for paragraph in filter(str.strip, text.split("\n\n")):
        printable = "".join(c for c in paragraph.strip() if c >= " " or c in "\t\n")
        form = document.add_paragraph(printable).paragraph_format
        form.line_spacing, form.space_after = style.line_spacing, Pt(style.space_after)
        form.first_line_indent = Pt(style.indent)
        form.alignment = Align.JUSTIFY if style.justified else Align.LEFT
    document.save(str(path))


def convert_to_pdf(paths: Sequence[Path], folder: Path) -> list[Path]:
    """The PDFs, in the order of the files and named after them."""
    program = shutil.which("soffice")
    if program is None:
        raise ValueError("Making PDFs needs LibreOffice Writer, with soffice on the PATH.")
    # With a profile of its own it runs beside any other LibreOffice that is open.
    with tempfile.TemporaryDirectory() as profile:
        command = [program, f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command += ["--convert-to", "pdf", "--outdir", str(folder)]
        for start in range(0, len(paths), BATCH):
            batch = map(str, paths[start : start + BATCH])
            subprocess.run([*command, *batch], check=True, capture_output=True)
    made = [folder / f"{path.stem}.pdf" for path in paths]
    if missing := [path.name for path in made if not path.exists()]:
        raise ValueError(f"LibreOffice did not make {', '.join(missing)}.")
    return made
