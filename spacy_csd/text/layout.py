"""A text's layout: its body and paragraphs, and the characters that the analysis leaves out."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .body import WORD_COUNT_AT_END, label_blocks
from .casing import is_caseless
from .characters import Range, blanked, footnote_marks, ornaments
from .hyphens import line_end_gaps
from .lines import Block, find_blocks

LONGEST_LIST_ITEM = 160
# Beside a block of this many characters, a single line break is as good as a blank line.
PARAGRAPH_LENGTH = 250


class Skipped(NamedTuple):
    start: int
    end: int
    label: str


class Layout(NamedTuple):
    blocks: list[Block]  # Of the body.
    paragraph_starts: list[int]
    shows_paragraphs: bool
    skipped: list[Skipped]
    omitted: list[Range]  # What is skipped, list markers, footnote marks, emoji and broken hyphens.
    is_caseless: bool


def find_layout(text: str, lang: str, body_only: bool = True) -> Layout:
    notes, caseless = footnote_marks(text), is_caseless(text)
    omitted = notes + ornaments(text)
    blocks, furniture, is_wrapped = find_blocks(blanked(text, omitted), caseless, body_only)
    labels = label_blocks(blocks, caseless, bool(notes)) if body_only else {}
    body = [block for index, block in enumerate(blocks) if index not in labels]
    skipped = _merged(blocks, labels, [Skipped(*each, "other") for each in furniture])
    if body_only and body:
        last = body[-1]
        if count := WORD_COUNT_AT_END.search(text, max(last.start, last.end - 40), last.end):
            skipped = sorted([*skipped, Skipped(*count.span(), "other")])

    omitted += [(start, end) for start, end, _ in skipped]
    omitted += [(block.start, block.start + len(block.marker)) for block in body if block.marker]
    block_starts = {block.start for block in blocks}
    gaps = line_end_gaps(blanked(text, furniture), lang)
    omitted += [(start, end) for start, end in gaps if end not in block_starts]
    after_heading = {blocks[index + 1].start for index in labels if index + 1 < len(blocks)}
    starts = _paragraph_starts(body, after_heading)
    is_list = 2 * sum(bool(block.marker) for block in body) > len(body)
    shows_paragraphs = len(starts) > 1 or not (is_wrapped or is_list)
    return Layout(body, starts, shows_paragraphs, skipped, sorted(omitted), caseless)


def _merged(
    blocks: Sequence[Block], labels: dict[int, str], furniture: list[Skipped]
) -> list[Skipped]:
    """A header or a list of references is one passage, with any page number inside it."""
    passages: list[Skipped] = []
    for index, label in sorted(labels.items()):
        is_more = labels.get(index - 1) == label and label in ("header", "references")
        start = passages.pop().start if is_more else blocks[index].start
        passages.append(Skipped(start, blocks[index].end, label))
    merged: list[Skipped] = []
    for passage in sorted(passages + furniture):
        if not merged or passage.start >= merged[-1].end:
            merged.append(passage)
    return merged


def _paragraph_starts(body: Sequence[Block], after_heading: set[int]) -> list[int]:
    items = [len(block.text) for block in body if block.marker]
    items_are_short = bool(items) and median(items) <= LONGEST_LIST_ITEM
    is_spaced = sum(block.is_set_off for block in body[1:]) > 1
    starts = [block.start for block in body[:1]]
    for before, block in pairwise(body):
        is_long = max(len(before.text), len(block.text)) >= PARAGRAPH_LENGTH
        is_implied = (is_long or not is_spaced) and not (block.marker and items_are_short)
        if block.is_set_off or block.start in after_heading or is_implied:
            starts.append(block.start)
    return starts
