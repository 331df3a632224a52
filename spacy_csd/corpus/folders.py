"""The files in a folder that may be somebody's work."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .tables.rows import open_sheets

LITTER = re.compile(
    r"(\.|~\$|~wr).*|.*(~|\.tmp|\.lnk|:zone\.identifier|\.partial(-journal)?)"
    r"|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|\$recycle\.bin|system volume information",
    re.I | re.S,
)
# One document each, though macOS may keep it as a folder.
BUNDLE_SUFFIXES = (".pages", ".numbers", ".key", ".rtfd")
PAGE_ASSETS = re.compile(r"(.+)(_files|\.files|\.fld|-Dateien|_fichiers|_archivos|_arquivos)")

PLOT_CREATOR = "spacy-csd plot"
MARKED_BYTES = 65_536
MARKS = {
    **dict.fromkeys((".html", ".htm"), re.compile(b'<div class="csd ')),
    **dict.fromkeys((".png", ".svg", ".pdf"), re.compile(PLOT_CREATOR.encode())),
    ".txt": re.compile(rb"\Aid +score  80% interval"),
}
# How the tables of analyze, profile and topics begin.
OUR_COLUMNS = (
    ["id", "organization_score", "organization_estimate"],
    ["group", "curve", "size"],
    ["topic", "share", "words"],
)
OUR_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")


def walk(folder: Path) -> Iterator[Path]:
    """In order of name, without hidden files, lock files and the pictures of saved web pages."""
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if LITTER.fullmatch(path.name):
            continue
        if not path.is_dir() or path.suffix.lower() in BUNDLE_SUFFIXES or _is_pipeline(path):
            yield path
        elif not (_is_loop(path) or _belongs_to_a_page(path)):
            yield from walk(path)


def is_our_output(path: Path) -> bool:
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError):
        if os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno())):
            return True
    with suppress(OSError, ValueError):  # A file that cannot be read gets its error later.
        if suffix in MARKS and path.is_file():
            with path.open("rb") as file:
                if suffix == ".pdf":
                    file.seek(max(0, path.stat().st_size - MARKED_BYTES))
                return bool(MARKS[suffix].search(file.read(MARKED_BYTES)))
        if suffix in OUR_TABLE_SUFFIXES:
            with open_sheets(path) as sheets:
                firsts = (next(reading(), None) for reading in next(iter(sheets.values())).readings)
                return any(list(line.cells.values())[:3] in OUR_COLUMNS for line in firsts if line)
    return suffix == ".spacy" or _is_pipeline(path)


def _is_pipeline(path: Path) -> bool:
    return path.is_dir() and (path / "config.cfg").is_file() and (path / "meta.json").is_file()


def _is_loop(path: Path) -> bool:
    return path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())


def _belongs_to_a_page(folder: Path) -> bool:
    found = PAGE_ASSETS.fullmatch(folder.name)
    pages = [folder.with_name(found[1] + suffix) for suffix in (".html", ".htm")] if found else []
    return any(page.is_file() and not is_our_output(page) for page in pages)
