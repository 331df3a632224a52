"""The body of an OpenDocument text as it reads with tracked changes accepted."""

import zipfile
from pathlib import Path
from typing import Any

from .archives import read_xml_part
from .prose import Prose
from .refusals import LOCKED, Unreadable, advice_for

UNREAD = {
    *("text:note", "text:tracked-changes", "text:table-of-content", "text:hidden-text"),
    *("text:placeholder", "text:number", "text:ruby-text", "text:script", "office:annotation"),
    *("office:binary-data", "office:forms", "svg:title", "svg:desc"),
}
CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
OTHER_KINDS = {"presentation": ".odp", "spreadsheet": ".ods"}
MAX_STYLE_DEPTH = 20


def read_odt(path: Path) -> str:
    from odfdo import Document

    with zipfile.ZipFile(path) as archive:
        if b"encryption-data" in read_xml_part(archive, "META-INF/manifest.xml"):
            raise Unreadable(LOCKED)
        for name in {"content.xml", "styles.xml"} & set(archive.namelist()):
            read_xml_part(archive, name)
    document = Document(path)
    if document.get_type() in OTHER_KINDS:
        raise Unreadable(advice_for(OTHER_KINDS[document.get_type()]))
    reader = _Reader(document)
    reader.read(document.body)
    return reader.prose.text()


class _Reader:
    def __init__(self, document: Any) -> None:
        self.prose = Prose()
        self.frames: list[Any] | None = None
        self.parents, self.properties, self.numbered = {}, {}, set()
        for part in (document.styles, document.content):
            for style in part.get_elements("//style:style"):
                self.parents[style.name] = style.parent_style
                self.properties[style.name] = style.get_properties("text") or {}
            numbered = "//text:list-style[text:list-level-style-number[@text:level=1]]"
            self.numbered |= {s.get_attribute("style:name") for s in part.get_elements(numbered)}

    def setting(self, element: Any, name: str) -> str:
        style = element.get_attribute("text:style-name")
        for _ in range(MAX_STYLE_DEPTH):
            if style not in self.parents or name in self.properties[style]:
                break
            style = self.parents[style]
        return self.properties.get(style, {}).get(name, "")

    def read(self, element: Any, raised: bool = False) -> None:
        tag = element.tag
        display = self.setting(element, "text:display") or element.get_attribute("text:display")
        if tag in UNREAD or display == "none":
            return
        if position := self.setting(element, "style:text-position"):
            raised = not position.startswith(("sub", "-", "0"))
        if tag in CHARACTERS:
            self.prose.add(CHARACTERS[tag])
        elif tag.startswith("draw:") and self.frames is not None:
            self.frames.append(element)
        elif tag in ("text:p", "text:h"):
            self.read_paragraph(element, raised)
        elif tag == "text:list":
            self.read_list(element)
        else:
            self.read_inside(element, raised)

    def read_inside(self, element: Any, raised: bool = False) -> None:
        self.prose.add((element.text or "").replace("\n", " "), raised)
        for child in element.children:
            self.read(child, raised)
            self.prose.add((child.tail or "").replace("\n", " "), raised)

    def read_paragraph(self, paragraph: Any, raised: bool) -> None:
        if paragraph.tag == "text:h":
            self.prose.marker = ""
        # A text box may be anchored in the middle of a sentence, so it follows the paragraph.
        frames = self.frames = []
        self.read_inside(paragraph, raised)
        self.prose.end_paragraph()
        self.frames = None
        for frame in frames:
            self.read(frame)

    def read_list(self, element: Any) -> None:
        numbered = element.get_attribute("text:style-name") in self.numbered
        for number, item in enumerate(element.children, start=1):
            if item.tag == "text:list-item":
                self.prose.marker = f"{number}. " if numbered else "- "
            self.read_inside(item)
            self.prose.marker = ""
