"""The text of a file that holds one document, with blank lines between its paragraphs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .decoding import open_text

MAX_TEXT_BYTES = 25_000_000
MAX_DOCUMENT_BYTES = 200_000_000


def read_document(path: Path) -> str:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise ValueError(f"Cannot read {path.suffix} files. Save it as .docx, .txt or .pdf.")
    limit = MAX_DOCUMENT_BYTES if reader in (_word, _pdf) else MAX_TEXT_BYTES
    if path.stat().st_size > limit:
        raise ValueError(f"The file is over the limit of {limit // 10**6} MB for one document.")
    return reader(path)


def _plain(path: Path) -> str:
    with path.open("rb") as file:
        return open_text(file, path.name).read()


def _markdown(path: Path) -> str:
    """Prose only: no marks, link targets, code blocks or front matter."""
    from markdown_it import MarkdownIt

    source = _plain(path)
    front_matter, found, rest = source.partition("\n---\n")
    if found and front_matter.startswith("---\n") and ":" in front_matter.split("\n")[1]:
        source = rest
    shown = {"softbreak": "\n", "hardbreak": "\n", "image": "", "html_inline": ""}
    blocks = (token.children for token in MarkdownIt().parse(source) if token.children)
    return "\n\n".join("".join(shown.get(t.type, t.content) for t in block) for block in blocks)


def _word(path: Path) -> str:
    """The body as it reads with tracked changes accepted, including tables."""
    from docx import Document

    body = Document(str(path)).element.body
    paragraphs = body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    texts = ("".join(_runs(paragraph)) for paragraph in paragraphs)
    return "\n\n".join(text for text in texts if text.strip())


def _runs(paragraph: Any) -> Iterator[str]:
    hidden = "ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent"
    return (run.text for run in paragraph.xpath(f".//w:r[not({hidden})]"))


def _pdf(path: Path) -> str:
    from pypdf import PdfReader

    pages = PdfReader(path).pages
    text = "\n".join(page.extract_text().strip() for page in pages)
    if not text.strip():
        raise ValueError("The PDF has no text layer. Run OCR on it first.")
    return text.encode(errors="replace").decode()


READERS: dict[str, Callable[[Path], str]] = {
    "": _plain,
    ".txt": _plain,
    ".text": _plain,
    ".md": _markdown,
    ".markdown": _markdown,
    ".docx": _word,
    ".pdf": _pdf,
}
# Found in a folder, these get a row with an error, so that no student is silently left out.
UNREADABLE_SUFFIXES = (".doc", ".odt", ".rtf", ".pages", ".gdoc")
