"""The body of a Word file as it reads with tracked changes accepted."""

import re
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from .archives import read_xml_part
from .prose import Prose

UNREAD = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "instrText"}
UNREAD_WITH = {"sdt": "{*}sdtPr/{*}showingPlcHdr", "tr": "{*}trPr/{*}del"}
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
EQUATION_MARKS = {"den": "/{}", "sup": "^{}", "sub": "_{}", "d": "({})", "rad": "√{}"}
RUNS_ON = ("{*}pPr/{*}rPr/{*}del", "{*}pPr/{*}rPr/{*}moveFrom", "{*}pPr/{*}framePr[@{W}dropCap]")
MAX_STYLE_DEPTH = 20


def read_word(path: Path) -> str:
    from lxml import etree

    # Parts are found by name and tags by local name, so that broken links and the strict format's
    # namespaces do not matter.
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with zipfile.ZipFile(path) as archive:

        def part(kind: str) -> Any:
            names = [n for n in archive.namelist() if re.fullmatch(rf"word/{kind}\d*\.xml", n)]
            xml = read_xml_part(archive, min(names)) if names else b"<absent/>"
            return etree.fromstring(xml, parser)

        body = part("document").find("{*}body")
        reader = _Reader(body.tag.removesuffix("body"), part("styles"), part("numbering"))
    reader.read(body)
    return reader.prose.text()


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _equation(element: Any) -> str:
    if _name(element) in UNREAD:
        return ""
    text = element.text or "" if _name(element) == "t" else "".join(map(_equation, element))
    return text and EQUATION_MARKS.get(_name(element), "{}").format(text)


class _Reader:
    def __init__(self, namespace: str, styles: Any, numbering: Any) -> None:
        self.namespace = namespace
        self.prose = Prose()
        self.styles = {style.get(f"{namespace}styleId"): style for style in styles}
        self.inherited: dict[tuple[str | None, str], str | None] = {}
        self.paragraph_style: str | None = None
        self.boxes: list[Any] = []
        self.field_codes: list[bool] = []  # Whether each open field is still before its result.
        self.counts: Counter[tuple[str, str]] = Counter()
        self.lists = {
            found.get(f"{namespace}numId"): self.value(found, "abstractNumId")
            for found in numbering.iterfind("{*}num")
        }
        self.formats = {
            (found.get(f"{namespace}abstractNumId"), level.get(f"{namespace}ilvl")): self.value(
                level, "numFmt"
            )
            for found in numbering
            for level in found.iterfind("{*}lvl")
        }

    def value(self, element: Any, path: str) -> str | None:
        """A setting's value. A switch that names none is on."""
        found = element.find("{*}" + path.replace("/", "/{*}"))
        return None if found is None else found.get(f"{self.namespace}val", "1")

    def of_style(self, name: str | None, path: str, depth: int = 0) -> str | None:
        if name is None or name not in self.styles or depth > MAX_STYLE_DEPTH:
            return None
        if (name, path) not in self.inherited:
            style = self.styles[name]
            self.inherited[name, path] = self.value(style, path) or self.of_style(
                self.value(style, "basedOn"), path, depth + 1
            )
        return self.inherited[name, path]

    def setting(self, element: Any, path: str) -> str | None:
        """Of a run or a paragraph: its own, or else its styles'."""
        return (
            self.value(element, path)
            or self.of_style(self.value(element, "rPr/rStyle"), path)
            or self.of_style(self.paragraph_style, path)
        )

    def read(self, parent: Any, raised: bool = False) -> None:
        for element in parent:
            name = _name(element)
            if name in UNREAD or (
                name in UNREAD_WITH and element.find(UNREAD_WITH[name]) is not None
            ):
                continue
            if name == "p":
                self.read_paragraph(element)
            elif name == "r":
                self.read_run(element)
            elif name == "t":
                self.prose.add(element.text and element.text.replace("\n", " "), raised)
            elif name in CHARACTERS:
                self.prose.add(CHARACTERS[name])
            elif name == "oMath":
                self.prose.add(_equation(element))
            elif name == "txbxContent":
                self.boxes.append(element)
            elif name == "AlternateContent":  # The same thing, once for each generation of Word.
                with_text = (choice for choice in element if choice.find(".//{*}t") is not None)
                self.read(next(with_text, ()), raised)
            else:
                self.read(element, raised)

    def read_run(self, run: Any) -> None:
        for mark in run.iterfind("{*}fldChar"):
            kind = mark.get(f"{self.namespace}fldCharType")
            if kind == "begin":
                self.field_codes.append(True)
            elif self.field_codes:
                self.field_codes[-1:] = [False] if kind == "separate" else []
        hidden = self.setting(run, "rPr/vanish") in ("1", "true", "on")
        if not hidden and self.field_codes[-1:] != [True]:
            self.read(run, self.setting(run, "rPr/vertAlign") == "superscript")

    def read_paragraph(self, paragraph: Any) -> None:
        self.paragraph_style = self.value(paragraph, "pPr/pStyle")
        style_name = (self.of_style(self.paragraph_style, "name") or "").lower()
        if re.fullmatch(r"(toc|contents) \d", style_name):
            return
        if not style_name.startswith("heading"):
            self.prose.marker = self.prose.marker or self.marker(paragraph)
        self.read(paragraph)
        self.field_codes.clear()
        paths = (path.replace("{W}", self.namespace) for path in RUNS_ON)
        if self.boxes or all(paragraph.find(path) is None for path in paths):
            self.prose.end_paragraph()
            self.prose.marker = ""
        # A text box may be anchored in the middle of a sentence, so it follows the paragraph.
        boxes, self.boxes = self.boxes, []
        for box in boxes:
            self.read(box)

    def marker(self, paragraph: Any) -> str:
        name = self.setting(paragraph, "pPr/numPr/numId") or "0"
        level = self.setting(paragraph, "pPr/numPr/ilvl") or "0"
        form = self.formats.get((self.lists.get(name), level), "bullet")
        if name == "0" or form == "none":
            return ""
        self.counts[name, level] += 1
        return "- " if form == "bullet" else f"{self.counts[name, level]}. "
