"""HTML as prose: whole pages, and what a learning platform leaves in a cell or a text file."""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

from .prose import Prose

BLOCKS = (
    "address|article|aside|blockquote|body|caption|center|dd|div|dl|dt|figcaption|figure|h1|h2|h3"
    "|h4|h5|h6|header|hr|html|li|main|ol|p|pre|section|table|tbody|td|th|tr|ul"
)
INLINE = "a|b|br|em|font|i|img|link|meta|o:p|span|strong|style|sub|sup|u"
BLOCK_TAGS = frozenset(BLOCKS.split("|"))
UNSHOWN_TAGS = {
    *("annotation", "button", "comment", "del", "footer", "nav", "noscript", "rt", "script"),
    *("select", "style", "svg", "template", "title", "xml"),
}
# Hidden things, and the notes and page margins as word processors export them.
UNSHOWN_ATTRIBUTES = {
    "hidden": re.compile(""),
    "style": re.compile(
        r"display:\s*none|visibility:\s*hidden"
        r"|mso-element:\s*(footnote|endnote|comment|header|footer)"
    ),
    "id": re.compile(r"^sd(foot|end)note\d+$"),
    "class": re.compile(r"(^|\s)(footnotes|msocomanchor|msocommentreference)(\s|$)"),
    "role": re.compile(r"^(doc-(endnote|footnote)s?|navigation)$"),
    "title": re.compile(r"^(header|footer)$"),
    "href": re.compile(r"^#cmnt\d"),
}
NOTE_BACKLINK = re.compile(r"#(ftnt|cmnt)_ref")  # It opens a note in a page from Google Docs.
RAISED_STYLE = re.compile(r"vertical-align:\s*super")

TAG = rf"</?(?:{BLOCKS}|{INLINE})(?:\s[^<>]*+)?/?>"
FIRST_TAG = re.compile(rf"\s*+(?:{TAG}|<!doctype html|<\?xml|<!--)", re.I)
LAST_TAG = re.compile(rf"{TAG}|<!--[^<>]*+>", re.I)
# A tag that is only mentioned stands between spaces, like a word.
TAG_IN_USE = re.compile(
    rf"(?<=[\w.!?>;”])(?:</(?:{BLOCKS})>|<(?:p|div|br ?/?)>)|<br ?/?>(?=[\w<\r\n])"
    rf"|(?<=[.!?] )<br ?/?>|<(?:p|div|span|font|a) \w++=[^<>]*+>(?=[\w<])",
    re.I,
)
INLINE_PAIR = re.compile(rf"<({INLINE})>[^<>]++</\1>", re.I)
ENTITY = re.compile(r"&(?:#\d{2,6}|#x[\da-fA-F]{2,5}|[a-zA-Z]{2,8});")
ENTITY_IN_USE = re.compile(rf"(?<=[\w.,!?;]){ENTITY.pattern}|{ENTITY.pattern}\w")
ABOUT_MARKUP = re.compile(
    r"\b(?:html|markup|(?<!price )tags?|entity|entities)\b(?![^<>]{0,200}>)", re.I
)
TYPED_BREAK = re.compile(r"\n[ \t\r]*+\n")
WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
UP_TO_A_TAG = re.compile(r".{1,4000}[^<]*", re.S)
MAX_DEPTH = 500


def without_markup(text: str) -> str:
    """Text that is not HTML comes back unchanged, even if it mentions a tag."""
    if "<" not in text and "&" not in text:
        return text
    if text.startswith("&lt;") and _is_wrapped(unescaped := html.unescape(text)):
        text = unescaped
    wrapped = _is_wrapped(text)
    if not wrapped and ABOUT_MARKUP.search(text):
        return text
    if wrapped or TAG_IN_USE.search(text) or len(INLINE_PAIR.findall(text)) > 1:
        if re.search(r"<(?:p|div|br)\b", text, re.I):
            return html_text(text if wrapped else TYPED_BREAK.sub("<p>", text))
        return html_text(f"<pre>{text}")
    if ENTITY_IN_USE.search(text):
        return ENTITY.sub(lambda found: html.unescape(found[0]).replace("\u00a0", " "), text)
    return text


def _is_wrapped(text: str) -> bool:
    end = text[text.rfind("<") :].rstrip()
    return bool(FIRST_TAG.match(text) and LAST_TAG.fullmatch(end))


def html_text(source: str) -> str:
    from lxml import etree

    # Events, not a tree: tags that are never closed would nest deeper than a tree may.
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    for piece in UP_TO_A_TAG.finditer(source):
        if len(page.scopes) > MAX_DEPTH:  # Each stray end tag costs a search of the open ones.
            parser.close()
        parser.feed(piece[0].encode(errors="replace"))
    parser.feed(b" ")
    parser.close()
    return page.prose.text()


class _Scope(NamedTuple):
    hidden: bool = False
    raised: bool = False
    preformatted: bool = False


class _Page:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.scopes = [_Scope()]
        self.next_numbers: list[int | None] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if NOTE_BACKLINK.match(attributes.get("href", "")):
            self.scopes[-2:] = [_Scope(hidden=True)] * len(self.scopes[-2:])
        outer = self.scopes[-1]
        unshown = tag in UNSHOWN_TAGS or any(
            name in UNSHOWN_ATTRIBUTES and UNSHOWN_ATTRIBUTES[name].search(value.lower())
            for name, value in attributes.items()
        )
        is_raised = tag == "sup" or bool(RAISED_STYLE.search(attributes.get("style", "")))
        scope = _Scope(
            outer.hidden or unshown, outer.raised or is_raised, outer.preformatted or tag == "pre"
        )
        self.scopes.append(scope)
        if tag in ("ol", "ul"):
            first = attributes.get("start", "")[:9]
            self.next_numbers.append(
                None if tag == "ul" else int(first) if first.isdecimal() else 1
            )
        if scope.hidden:
            return
        if tag in BLOCK_TAGS:
            self.prose.end_paragraph()
        if tag == "br":
            self.prose.add("\n")
        elif tag == "li":
            number = self.next_numbers[-1] if self.next_numbers else None
            self.prose.marker = "- " if number is None else f"{number}. "
            if number is not None:
                self.next_numbers[-1] = number + 1

    def end(self, tag: str) -> None:
        if not self.scopes.pop().hidden and tag in BLOCK_TAGS:
            self.prose.end_paragraph()
        if tag == "li":
            self.prose.marker = ""
        elif tag in ("ol", "ul"):
            self.next_numbers.pop()

    def data(self, text: str) -> None:
        scope = self.scopes[-1]
        if not scope.hidden:
            self.prose.add(text if scope.preformatted else WHITE_SPACE.sub(" ", text), scope.raised)

    def close(self) -> None:
        del self.scopes[1:]
