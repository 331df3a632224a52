"""Users' lists of words, with and without weights."""

import json
import math
import re
from pathlib import Path

from .decoding import open_text

MAX_LIST_BYTES = 10_000_000
SEPARATORS = re.compile(r"[\s,;\"]+")


def read_idf(path: Path) -> dict[str, float]:
    fix = 'Use a JSON file of words or word pieces and their weights, such as {"the": 0.1}.'
    try:
        table = json.loads(path.read_bytes())
        valid = all(math.isfinite(weight) and weight >= 0 for weight in table.values())
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"Cannot read idf={str(path)!r}: {error}. {fix}") from error
    if not valid or not any(table.values()):
        raise ValueError(f"{path} has a negative weight, or none above 0. {fix}")
    return table


def read_word_list(path: Path) -> frozenset[str]:
    """In lower case. The words stand on lines of their own, or between commas."""
    if not path.is_file() or path.stat().st_size > MAX_LIST_BYTES:
        raise ValueError(f"{path} is not a file of up to 10 MB. Use one with a word on each line.")
    with path.open("rb") as file:
        words = frozenset(SEPARATORS.split(open_text(file, str(path)).read().lower())) - {""}
    if not words:
        raise ValueError(f"{path} has no words. Put one on each line.")
    return words
