"""Markdown's prose, without marks, link targets, code, notes or front matter."""

import re
from typing import Any

from .markup import html_text
from .prose import Prose

NOTE = re.compile(r"^\[\^[^\]\n]{1,50}\]:.*(?:\n\n?(?: {4}|\t).*)*", re.M)
NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,50}\]")
INDENTED_START = re.compile(r"\n\s*\n|(?<=[.!?\"”])\n(?: {4}|\t)")
CODE_SIGNS = re.compile(r"[={}<>\\|]|\w[(_]\w|\(\)|^\s*(?:#|//|\$ )", re.M)
SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)*_]*\s*$")
SHOWN = {"softbreak": "\n", "hardbreak": "\n", "image": ""}


def markdown_text(source: str) -> str:
    from markdown_it import MarkdownIt

    front_matter, found, rest = source.partition("\n---\n")
    if found and front_matter.startswith("---\n") and ":" in front_matter.split("\n")[1]:
        source = rest
    parser, prose = MarkdownIt().enable(["table", "strikethrough"]), Prose()
    for token in parser.parse(NOTE_MARK.sub("", NOTE.sub("", source))):
        if token.type == "list_item_open":
            prose.marker = f"{token.info}. " if token.info else "- "
        elif token.type == "list_item_close":
            prose.marker = ""
        elif token.type == "html_block":
            prose.add(html_text(token.content))
        elif token.type == "inline" or (token.type == "code_block" and _is_prose(token.content)):
            lines = token.content.splitlines()
            each_indented = token.type == "code_block" and all(
                map(_ends_sentence, filter(None, lines))
            )
            for paragraph in lines if each_indented else INDENTED_START.split(token.content):
                _add_inline(prose, parser.parseInline(paragraph)[0].children or [])
        prose.end_paragraph()
    return prose.text()


def _is_prose(indented: str) -> bool:
    """Markdown takes an indented paragraph for code, but writers indent their prose."""
    words, signs = len(indented.split()), len(CODE_SIGNS.findall(indented))
    reads_on = words > 5 * len(indented.strip().splitlines()) or indented.lstrip()[:1].isupper()
    return signs <= words / 15 and (reads_on or _ends_sentence(indented))


def _ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-20:]))


def _add_inline(prose: Prose, tokens: list[Any]) -> None:
    opened = ""
    for token in tokens:
        if token.type in ("html_inline", "s_open", "s_close"):
            opened = token.content.lower() or token.type
            prose.add("\n" if opened.startswith("<br") else "")
        elif opened != "s_open":
            prose.add(SHOWN.get(token.type, token.content), superscript=opened == "<sup>")
    prose.end_paragraph()
