"""A list of references or notes, in any usual style and with or without its heading."""

import re
from collections.abc import Sequence

from .conventions import CLAUSE_WORD
from .english import ALL_CONNECTIVES
from .lines import Block

LONGEST_ENTRY = 700
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
HEADING = re.compile(
    r"[#*\s]*(?:(?P<sure>works? (?:cited|consulted|sited)(?: page)?|literature cited"
    r"|(?:list of )?references?(?: list| cited| page)?|(?:selected |annotated )?bibliography"
    r"|(?:end|foot) ?notes|bibliograf[ií][ae]|bibliographie|(?:literatur|quellen)(?:verzeichnis)?"
    r"|références|refer[eê]ncias|obras citadas|(?:список )?литератур[аы]|参考文献)"
    r"|(?:cited )?sources?(?: used| cited| consulted)?|citations?|notes|further reading|links)"
    r"(?:[*\s]*(?:[:：]|\.?$)|(?<=cited) (?=(?-i:[^a-z])|https?:|www\.))",
    re.IGNORECASE,
)
CAPITAL = r"[^\W\d_a-z]"
NAME = rf"{CAPITAL}[\w'’-]+"
SURNAME = rf"(?:(?:van|von|de|del|da|der|la) )*{NAME}(?: {NAME})?"
OPENINGS = {
    "APA": rf"{SURNAME}, {CAPITAL}\.",
    "MLA": rf"{SURNAME}, {NAME}(?: {NAME}| [A-Z]\.?)?(?:\.|, (?:and|et al|eds?\.))",
    "Vancouver and Harvard": rf"{SURNAME},? [A-Z]{{1,3}}(?:[,.]| \(?\d{{4}})",
    "IEEE": rf"(?:[A-Z]\. ?)+{SURNAME}(?:,| and| et al)",
    "Chicago's notes": rf"{NAME}(?: [A-Z]\.)?(?: {NAME}){{1,2}}(?: and .{{5,30}}| et al\.)?, "
    r"(?:[\"“]|.{3,120}\(.{0,60}\d{4}\))|(?i:ibid)\b",
    "an organization": r"[^.]{3,80}\.? \((?:\d{4}[a-z]?|n\.d\.)[^)]{0,20}\)\.",
    "no author": r"[\"“][^\"”]{3,200}[.?,][\"”] [A-Z][^.]{2,60}[,.] ",
    "an address": r"https?://|www\.\S+$",
}
OPENING = re.compile("|".join(OPENINGS.values()))
# Such an entry's title is in sentence case, and may read like prose.
AUTHOR_AND_YEAR = re.compile(r".{3,200}[A-Z]\.? \((?:\d{4}[a-z]?|n\.d\.)[^)]{0,20}\)\.? \W?[A-Z]")
ONLINE = re.compile(r"https?://|\bwww\.|\b(?:Accessed|Retrieved|Web\.) ")
SOURCE_DETAIL = re.compile(
    r"\b(?<! in )(?<! by )(?<! of )(?<!since )(?<!until )(?:1[5-9]|20)\d\d[a-z]?(?:[).,;:]|$)"
    r"|https?://|www\.|\bdoi\b|\.(?:com|org|edu|gov|net)\b"
    r"|\b(?:pp?|vol|no|eds?)\. ?\d|\bn\.d\.|\b(?:print|web)\.|\bibid\b|\b(?:accessed|retrieved)\b",
    re.IGNORECASE,
)
QUOTED = re.compile(r"[\"“][^\"”]*[\"”]|\S+/\S+")
NOTE_NUMBER = re.compile(r"[¹²³⁰⁴-⁹]|\[\^\d")


def find_references(blocks: Sequence[Block], has_notes: bool) -> list[int]:
    """`has_notes` says that the text has footnote marks."""
    found: list[int] = []
    index = 1
    while index < len(blocks):
        end = _end_of_headed_list(blocks, index)
        found += range(index, end)
        index = max(end, index + 1)
    # A list without a heading is known only at the end, or before one that has a heading.
    first = end = found[0] if found else len(blocks)
    for index in range(end - 1, 0, -1):
        if _is_entry(blocks[index]) or (has_notes and _is_note(blocks[index], blocks[0])):
            first = index
        elif not _is_fragment(blocks[index].text) or first - index > 3:
            break
    return [*range(first, end), *found]


def _end_of_headed_list(blocks: Sequence[Block], start: int) -> int:
    if not (heading := HEADING.match(blocks[start].text)):
        return start
    rest = blocks[start].text[heading.end() :].strip()
    if rest and not _has_detail(rest):
        return start
    end = start + bool(rest)
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        is_note = heading["sure"] and (block.marker or NOTE_NUMBER.match(block.text))
        if _has_detail(block.text) or is_note or _is_entry(block):
            end = index + 1
        elif _is_prose(block.text):
            # One paragraph between two entries is an annotation.
            if not (end == index and any(map(_is_entry, blocks[index + 1 : index + 2]))):
                return end
        elif heading["sure"] and _is_fragment(block.text) and index + 1 == len(blocks):
            return index + 1
        elif index - end > 30:
            break
    return end


def _has_detail(text: str) -> bool:
    """Enough to make an entry under a heading."""
    is_online = ONLINE.search(text) and 12 * _clause_words(text) < min(len(text.split()), 60)
    return bool(is_online or (SOURCE_DETAIL.search(text) and not _is_prose(text)))


def _is_entry(block: Block) -> bool:
    text = block.text
    if len(text) > LONGEST_ENTRY or text.partition(",")[0].lower() in ALL_CONNECTIVES:
        return False
    if not (OPENING.match(text) and SOURCE_DETAIL.search(text)):
        return False
    return _clause_words(text) < 3 or AUTHOR_AND_YEAR.match(text) is not None


def _is_note(block: Block, first: Block) -> bool:
    is_numbered = block.marker.startswith("[") and not first.marker
    is_source = block.marker[:1].isdigit() and SOURCE_DETAIL.search(block.text)
    return bool(is_numbered or NOTE_NUMBER.match(block.text) or (is_source and not first.marker))


def _is_fragment(text: str) -> bool:
    """The rest of a wrapped entry, or a word count."""
    return (
        len(text) < 200
        and not _clause_words(text)
        and (
            text[-1] not in '.!?"”'
            or SOURCE_DETAIL.search(text) is not None
            or len(text.split()) < 8
        )
    )


def _is_prose(text: str) -> bool:
    if len(text) > LONGEST_ENTRY:
        return True
    n_clause_words, n_words = _clause_words(text), len(text.split())
    return n_clause_words > 2 or (n_words > 5 and n_clause_words > 0) or n_words > 60


def _clause_words(text: str) -> int:
    """Outside titles, in which they have capitals or quotation marks."""
    words = CLAUSE_WORD.findall(QUOTED.sub(" ", text[:LONGEST_ENTRY]))
    return sum(word.islower() or word in ("I", "We") or text.isupper() for word in words)
