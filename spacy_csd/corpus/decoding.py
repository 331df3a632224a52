"""Bytes to text."""

import io
from itertools import islice
from typing import BinaryIO, TextIO

HEAD_BYTES = 65_536
TELLING_LINES = 2000
# Unicode, and what Windows saves in.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii", "iso8859-1"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)


def open_text(file: BinaryIO, name: str) -> TextIO:
    """A seekable binary file as text, with universal newlines."""
    import chardet

    # Lines of plain ASCII say nothing about the encoding, however many of them come first.
    head = file.read(HEAD_BYTES) + file.readline()
    sample = head + b"".join(islice((line for line in file if not line.isascii()), TELLING_LINES))
    file.seek(0)
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise ValueError(f"{name} is not a text file.")
    # As in browsers, Latin-1 stands for Windows-1252, whose curly quotes it lacks.
    encoding = "cp1252" if found["encoding"] == "ISO-8859-1" else found["encoding"]
    return io.TextIOWrapper(file, encoding, errors="replace")
