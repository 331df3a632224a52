"""Which blocks of a text are not its body. Where there is doubt, a block stays."""

import re
from collections.abc import Sequence
from string import ascii_letters

from .casing import LETTER, is_title_case
from .conventions import BYLINE_OR_ADDRESS, CLAUSE_WORD, GREETING, SIGN_OFF, TRANSITION, UNFINISHED
from .lines import Block, has_stop
from .references import MONTH, find_references

MOST_HEADER_LINES = 14
LONGEST_LABEL = 160
# In words, for a line in sentence case and in Title Case.
LONGEST_TITLE, LONGEST_HEADING = (14, 24), (8, 14)
PROSE_LENGTH = 100

FIELD = re.compile(
    r"(?:(?:student|candidate|teacher|course|due|full|last|first)(?:['’]s)? )?"
    r"(?:name|student|author|id|number|date|class|course|period|block|section|grade|teacher|tutor"
    r"|instructor|professor|school|subject|assignment|module|e-?mail|running head|by|title"
    r"|submitted(?: to| by)?|to|from|re|topic|(?P<prompt>prompt)) ?[:#]",
    re.IGNORECASE,
)
DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
DATE = re.compile(
    rf"(?:date |due:? )?(?:\w+day,? )?(?:{DAY} (?:of )?{MONTH},? \d{{2,4}}"
    rf"|{MONTH} ?{DAY}(?:,? ?\d{{4}})?|\d{{1,4}}([-/.]) ?\w{{1,3}}\1 ?\d{{1,4}})\.?",
    re.IGNORECASE,
)
TEACHER_OR_CLASS = re.compile(
    r"(?:mrs?|ms|mx|miss|dr|prof|professor|by)\.? \S+(?: \S+){0,2}$|\S+@\S+$"
    r"|(?:\S+ ){0,5}(?:period|block|grade|year|class|section) \d+\w?\b.{0,30}$"
    r"|department of |(?:\S+ ){1,3}(?:university|college|academy|(?:high|middle) school)$"
    r"|(?:\S+ ){0,2}[a-z]+[ -]?\d{2,4}\w?(?:[:,].{0,60})?$",
    re.IGNORECASE,
)
NAME_WITH_INITIAL = re.compile(r"[A-Z][a-z]+ [A-HJ-Z]\.")
COUNT = r"\d[\d,.]{0,6}"
WORD_COUNT = re.compile(
    rf"[(\[]?(?:(?:total |final )?(?:word ?count(?: (?:ex|in)cl[a-z. ]{{1,40}})?|words|wc)"
    rf"(?: \([^)]{{1,30}}\))?\s?[:=–-]?\s?"
    rf"(?:approx\. |about |~)?{COUNT}(?: words)?(?: \([^)]{{1,30}}\))?"
    rf"|(?:total:? |approx\. |about |~)?{COUNT} words)[)\]]?\.?",
    re.IGNORECASE,
)
WORD_COUNT_AT_END = re.compile(
    rf"(?<=[.!?\"”] )(?:[(\[]{COUNT} words[)\]]|[(\[]?word count:? ?{COUNT}(?: words)?[)\]]?)\s*\Z",
    re.IGNORECASE,
)
USUAL_HEADING = re.compile(
    r"(?:abstract|introduction|intro|background|body(?: paragraph)?|paragraph|methods?|results"
    r"|discussion|conclusions?|summary|counter-?(?:argument|claim)|rebuttal)(?: \d)?[:.]?",
    re.IGNORECASE,
)
QUESTION_WORD = re.compile(r"(?:why|how|what|when|where|who)\b", re.IGNORECASE)
# As in "The day I learned to wait".
OCCASION = re.compile(r"(?:the|an?|my) (?:\w+ )?(?:day|time|night|summer|year|moment) ", re.I)
PERSON = re.compile(r"\b(?:i|we|you|your|my|me|he|she|they|it)\b", re.IGNORECASE)
YES_OR_NO_QUESTION = re.compile(r"(?:should|does|do|is|are|can|will)\b.*\?", re.IGNORECASE)
ANSWER = re.compile(r"\W*(?:yes|no|well|maybe|of course|that|this|it|they|i)\b", re.IGNORECASE)
INNER_STOP = re.compile(r"\w{4}[.!?]\W* \w|[。！？]")
IDEOGRAPHS = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}")
LEADS_ON = (",", ";", "-", "–", "—", "，", "、", "…", "...")
QUOTES = "\"'“”‘’«»„"


def label_blocks(blocks: Sequence[Block], is_caseless: bool, has_notes: bool) -> dict[int, str]:
    """The labels of the blocks that are not the body, by index."""
    labels = dict.fromkeys(find_references(blocks, has_notes), "references")
    for index, block in enumerate(blocks):
        if len(block.text) < LONGEST_LABEL and WORD_COUNT.fullmatch(block.text):
            labels[index] = "other"
    left = [i for i, block in enumerate(blocks) if i not in labels and LETTER.search(block.text)]
    rest = [blocks[index] for index in left]
    found = _top(rest, is_caseless)
    found |= dict.fromkeys(_headings(rest, len(found), is_caseless), "heading")
    return labels | {left[index]: label for index, label in found.items()} if rest else {}


def _top(blocks: Sequence[Block], is_caseless: bool) -> dict[int, str]:
    """The lines above the first prose: a header, and a title."""
    kinds: list[str] = []
    for index, block in enumerate(blocks[:-1][: MOST_HEADER_LINES + 1]):
        text, following = block.text, blocks[index + 1]
        if len(text) > LONGEST_LABEL or GREETING.match(text) or _opens_list(block, following):
            break
        if (field := FIELD.match(text)) and (field["prompt"] or _n_words(text) <= LONGEST_TITLE[0]):
            kinds.append("title" if text[:5].lower() == "title" else "header")
        elif DATE.fullmatch(text) or NAME_WITH_INITIAL.fullmatch(text):
            kinds.append("header")
        elif USUAL_HEADING.fullmatch(text):
            kinds.append("heading")
        elif _is_label(text, following.text, LONGEST_TITLE, is_caseless, is_title=True):
            kinds.append("header" if TEACHER_OR_CLASS.match(text) else "label")
        elif _is_title_question(text, following.text, kinds):
            kinds.append("label")
        else:
            break
    if not kinds or len(kinds) > MOST_HEADER_LINES or not any(map(_is_prose, blocks[len(kinds) :])):
        return {}
    unnamed = [index for index, kind in enumerate(kinds) if kind == "label"]
    # Three plain lines without stops may be a poem or a list.
    if "header" not in kinds and sum(not is_title_case(blocks[i].text) for i in unnamed) > 2:
        return {}
    if unnamed and "title" not in kinds:
        last = unnamed[-1]
        if "header" not in kinds[last:]:
            title = last
        else:  # As on a title page, where the title is above the name.
            title = unnamed[0] if _n_words(blocks[unnamed[0]].text) > 3 else -1
        for index in unnamed:
            if title >= 0 and blocks[index].text == blocks[title].text:
                kinds[index] = "title"
    return {index: "header" if kind == "label" else kind for index, kind in enumerate(kinds)}


def _headings(blocks: Sequence[Block], first: int, is_caseless: bool) -> list[int]:
    """One or two labels in a row, after a finished sentence and before prose."""
    found: list[int] = []
    run: list[int] = []
    for index in range(first + 1, len(blocks)):
        block, following = blocks[index], blocks[min(index + 1, len(blocks) - 1)]
        if index + 1 < len(blocks) and (
            USUAL_HEADING.fullmatch(block.text)
            or _is_label(block.text, following.text, LONGEST_HEADING, is_caseless, is_title=False)
        ):
            run.append(index)
            continue
        if 0 < len(run) <= 2 and _is_prose(block):
            before, heading = blocks[run[0] - 1], blocks[run[0]]
            is_item = _opens_list(before, heading) or _opens_list(heading, blocks[run[0] + 1])
            if has_stop(before.text) and not (is_item or before.text.endswith((":", *LEADS_ON))):
                found += run
        run = []
    return found


def _is_label(
    text: str, following: str, longest: tuple[int, int], is_caseless: bool, is_title: bool
) -> bool:
    """A name for something, as opposed to a sentence or a part of one."""
    if len(text) > LONGEST_LABEL or (len(text) == 1 and text in ascii_letters):
        return False
    n_words, bare = _n_words(text), text.strip(QUOTES + "# ")
    is_styled = is_title_case(text) and not is_caseless
    if n_words > longest[is_styled] or bare.endswith(LEADS_ON) or following[:1] in ",.;":
        return False
    if any(pattern.search(text) for pattern in (GREETING, SIGN_OFF, UNFINISHED, TRANSITION)):
        return False
    runs_on = following[:1].islower() and not (is_caseless or BYLINE_OR_ADDRESS.match(following))
    if runs_on and not (is_title and is_styled):
        return False
    if following[:1] in QUOTES + "—–" and (text[-1] == ":" or not (is_title or is_styled)):
        return False
    if has_stop(text):
        # A shout or a line of dialogue has capitals too.
        n_capitals = sum(word[0].isupper() for word in bare.split()[1:] if len(word) > 2)
        is_said = text.isupper() or text[0] in QUOTES or "," in text or INNER_STOP.search(text)
        may_end_so = is_title or text[-1] in "?:"
        return (
            is_styled and may_end_so and n_capitals > 1 - text.endswith((":", "?")) and not is_said
        )
    if is_styled:
        return True
    if INNER_STOP.search(text) or text[-1] in QUOTES:
        return False
    if is_title:
        is_brief = n_words <= 6 and not PERSON.search(text)
        is_subject = QUESTION_WORD.match(text) or (n_words <= 9 and OCCASION.match(text))
        return is_brief or bool(is_subject) or not CLAUSE_WORD.search(text)
    is_topic = QUESTION_WORD.match(text) and not PERSON.search(text)
    return (is_caseless or not text[0].islower()) and bool(is_topic or not CLAUSE_WORD.search(text))


def _is_title_question(text: str, following: str, above: list[str]) -> bool:
    """One that sets the subject. One that is put to the reader, or answered, opens the text."""
    is_asked = YES_OR_NO_QUESTION.fullmatch(text) or (above and QUESTION_WORD.match(text))
    if not (is_asked and text.endswith("?")) or above[-1:] == ["label"] or "title" in above:
        return False
    is_personal = PERSON.search(text) or INNER_STOP.search(text)
    is_opening = len(following) < PROSE_LENGTH or ANSWER.match(following)
    return _n_words(text) <= LONGEST_TITLE[0] and not (is_personal or is_opening)


def _opens_list(block: Block, following: Block) -> bool:
    """Numbered headings have prose between them, and the items of a list do not."""
    is_bullet = block.marker and not any(map(str.isalnum, block.marker))
    return bool(is_bullet or (block.marker and following.marker and not _is_prose(block)))


def _is_prose(block: Block) -> bool:
    return has_stop(block.text) or len(block.text) > PROSE_LENGTH


def _n_words(text: str) -> int:
    return len(IDEOGRAPHS.sub(" x ", text).split())
