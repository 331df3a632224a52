"""The version check that everything stored goes through."""

from typing import Any


def check_format(found: Any, supported: int, what: str) -> None:
    if found != supported:
        raise ValueError(
            f"{what} is stored in format {found!r}, and this release of spacy-csd reads format "
            f"{supported}. Upgrade spacy-csd to the release that wrote it, or a later one."
        )
