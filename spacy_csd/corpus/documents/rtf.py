"""The body of an RTF file. striprtf decodes it, once what it overlooks has been settled."""

import re
from collections.abc import Iterator
from pathlib import Path

from .prose import Prose, raised
from .refusals import DAMAGED, TOO_LONG, Unreadable

TOKEN = re.compile(r"(?:\\\*\s*)?\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)
PARAGRAPH, ITEM = "\u2029", "\ufdd0"
REPLACED = {
    **dict.fromkeys(("par", "\\\n", "\\\r", "sect", "cell", "nestcell", "row"), "{}" + PARAGRAPH),
    **dict.fromkeys(("listtext", "pntext"), ITEM),
    **dict.fromkeys(("shp", "shpinst", "\\-"), ""),
    "shptxt": PARAGRAPH,
    "page": "\\line ",
}
SKIPPED_GROUPS = {"pict", "objdata", "fldinst", "fonttbl", "themedata", "datastore"}
SWITCHES = {"v", "deleted", "super"}
ENDS = {"plain": SWITCHES, "nosupersub": {"super"}, "sub": {"super"}}
MARKER = re.compile(rf"{ITEM} *+(?:(\d*+)([^\t]{{0,8}})\t)?")
MAX_TOKENS = 5_000_000


def read_rtf(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    source = path.read_bytes().decode("cp1252", errors="replace").lstrip()
    if not source.startswith("{\\rtf"):
        raise Unreadable(DAMAGED)
    charsets: dict[str, str] = {}
    body = "".join(_shown(source, charsets))
    fonts = "".join(f"\\f{font}\\fcharset{charset} x;" for font, charset in charsets.items())
    text = rtf_to_text(f"{{{{\\fonttbl{fonts}}}{body}}}", errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    prose = Prose()
    for paragraph in text.replace("\u2028", "\n").split(PARAGRAPH):
        item = MARKER.match(paragraph.lstrip())
        number, sign = item.groups("") if item else ("", "")
        prose.marker = f"{number}. " if number else "- " if sign else ""
        prose.add(MARKER.sub("", paragraph))
        prose.end_paragraph()
    return prose.text()


def _shown(source: str, charsets: dict[str, str]) -> Iterator[str]:
    """Without hidden or deleted text and pictures. Notes the fonts' character sets on the way."""
    groups: list[frozenset[str]] = [frozenset()]
    font, position = "0", 0
    for _ in range(MAX_TOKENS):
        if not (token := TOKEN.match(source, position)):
            raise Unreadable(DAMAGED)
        position = token.end()
        text, word, number = token[0], token[1], token[2] or ""
        if text == "{":
            groups.append(groups[-1])
        elif text == "}":
            groups.pop()
        elif word == "bin":
            position += abs(int(number or 0))
            continue
        elif word == "f":
            font = number.lstrip("-") or "0"
        elif word == "fcharset" and number.isdigit():
            charsets[font] = number
        elif word in SKIPPED_GROUPS or word in SWITCHES:
            groups[-1] = groups[-1] - {word} if number == "0" else groups[-1] | {word}
        elif word in ENDS:
            groups[-1] -= ENDS[word]
        if text in "{}" or groups[-1] <= {"super"}:
            yield REPLACED.get(word or text, raised(text) if groups[-1] else text)
        elif word == "par" and groups[-1] <= {"v", "super"}:
            yield PARAGRAPH
        elif word and groups[-1] <= SWITCHES and not _is_character(word):
            yield text
        if len(groups) == 1:
            return
    raise Unreadable(TOO_LONG)


def _is_character(word: str) -> bool:
    from striprtf.striprtf import specialchars

    return word == "u" or word in specialchars
