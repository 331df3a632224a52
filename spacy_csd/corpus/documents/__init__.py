"""The text of a file that holds one document, with blank lines between its paragraphs."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from ..decoding import open_text
from .archives import check_unpacked_size
from .markdown import markdown_text
from .markup import html_text, without_markup
from .odt import read_odt
from .pdf import read_pdf
from .refusals import DAMAGED, EMPTY, LOCKED, NO_TEXT, OLD_WORD, Unreadable, advice_for
from .rtf import read_rtf
from .word import read_word

MAX_TEXT_BYTES = 25_000_000
MAX_DOCUMENT_BYTES = 200_000_000

FIRST_BYTES = {
    b"%PDF-": ".pdf",
    b"{\\rtf": ".rtf",
    b"\xd0\xcf\x11\xe0": ".doc",
    b"\xff\xd8\xff": ".jpg",
    b"\x89PNG": ".png",
}
TELLING_PARTS = {
    "word/": ".docx",
    "ppt/": ".pptx",
    "xl/": ".xlsx",
    "Index/Document.iwa": ".pages",
    "content.xml": ".odt",
}
LOCKED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read_document(path: Path) -> str:
    """Raises ValueError, with what to do, for a file that gives no text."""
    try:
        text = _reader_for(path)(path)
    except (Unreadable, ImportError, MemoryError):
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise Unreadable(
            f"The file could not be opened ({error.strerror}). Check that it is on this computer, "
            "that you may read it, and that no other program has it open."
        ) from error
    except Exception as error:  # Each format's library has its own kinds.
        raise Unreadable(DAMAGED) from error
    if not text.strip():
        raise Unreadable(NO_TEXT if path.suffix.lower() in BINARY_READERS else EMPTY)
    return text


def _reader_for(path: Path) -> Callable[[Path], str]:
    suffix = path.suffix.lower()
    if suffix not in READERS:
        raise Unreadable(advice_for(suffix))
    size, kind = path.stat().st_size, _kind_by_content(path)
    limit = MAX_DOCUMENT_BYTES if (suffix or kind) in BINARY_READERS else MAX_TEXT_BYTES
    if not size:
        raise Unreadable(EMPTY)
    if size > limit:
        raise Unreadable(f"The file is over the limit of {limit // 10**6} MB for one document.")
    if kind == ".doc":  # A locked .docx has the old format's wrapping.
        raise Unreadable(LOCKED if LOCKED_PACKAGE in path.read_bytes() else OLD_WORD)
    if kind and kind not in (*READERS, ".xlsx"):
        raise Unreadable(advice_for(kind))
    reader = READERS[suffix] if suffix else READERS.get(kind)
    if reader is None or (kind and reader is not READERS.get(kind)):
        raise Unreadable(f"This is really a {kind} file. Change its name to end in {kind}.")
    if kind in TELLING_PARTS.values():
        check_unpacked_size(path)
    return reader


def _kind_by_content(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(8)
    if not head.startswith(b"PK\x03\x04"):
        return next((kind for first, kind in FIRST_BYTES.items() if head.startswith(first)), "")
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    kinds = (kind for part, kind in TELLING_PARTS.items() if any(n.startswith(part) for n in names))
    return next(kinds, ".zip")


def _decoded(convert: Callable[[str], str]) -> Callable[[Path], str]:
    def read(path: Path) -> str:
        with path.open("rb") as file:
            try:
                source = open_text(file, path.name).read()
            except ValueError as error:
                raise Unreadable(DAMAGED) from error
        return convert(source)

    return read


BINARY_READERS: dict[str, Callable[[Path], str]] = {
    **dict.fromkeys((".docx", ".docm", ".dotx"), read_word),
    ".odt": read_odt,
    ".rtf": read_rtf,
    ".pdf": read_pdf,
}
READERS: dict[str, Callable[[Path], str]] = {
    **dict.fromkeys(("", ".txt", ".text"), _decoded(without_markup)),
    **dict.fromkeys((".md", ".markdown"), _decoded(markdown_text)),
    **dict.fromkeys((".html", ".htm"), _decoded(html_text)),
    **BINARY_READERS,
}
