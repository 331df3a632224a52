"""Files that are zip archives inside, as .docx, .odt and .xlsx are."""

import zipfile
from pathlib import Path

MAX_UNPACKED_BYTES = 1_000_000_000
# Real text and tables pack 3 to 20 times smaller, and photos hardly at all.
USUAL_RATIO = 50
MAX_SWOLLEN_BYTES = 30_000_000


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
        raise ValueError(
            f"{path.name} unpacks to {total // 10**6:,} MB, which is over the limit for a file of "
            "its size. Copy the text into a new file and save that."
        )
