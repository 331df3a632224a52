"""Files that are zip archives inside, as .docx, .odt and .xlsx are."""

import zipfile
from pathlib import Path

from .refusals import TOO_LONG, Unreadable

MAX_UNPACKED_BYTES = 1_000_000_000
# Real text and tables pack 3 to 20 times smaller, and photos hardly at all.
USUAL_RATIO = 50
MAX_SWOLLEN_BYTES = 30_000_000
MAX_XML_BYTES, MAX_XML_NODES = 50_000_000, 2_000_000


def check_unpacked_size(path: Path) -> None:
    """Refuse by the stated sizes, which zipfile holds each part to. Other files pass."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except zipfile.BadZipFile:
        return
    total = sum(part.file_size for part in parts)
    swollen = sum(p.file_size for p in parts if p.file_size > USUAL_RATIO * p.compress_size)
    usual = USUAL_RATIO * path.stat().st_size
    if swollen > MAX_SWOLLEN_BYTES or total > min(usual + MAX_SWOLLEN_BYTES, MAX_UNPACKED_BYTES):
        raise Unreadable(
            f"{path.name} unpacks to {total // 10**6:,} MB, which is over the limit for a file of "
            "its size. Copy the text into a new file and save that."
        )


def read_xml_part(archive: zipfile.ZipFile, name: str) -> bytes:
    """A part that is small enough to parse: a tree takes some hundred bytes for each tag."""
    with archive.open(name) as part:
        xml = part.read(MAX_XML_BYTES + 1)
    if len(xml) > MAX_XML_BYTES or xml.count(b"<") + xml.count(b"=") > MAX_XML_NODES:
        raise Unreadable(TOO_LONG)
    return xml
