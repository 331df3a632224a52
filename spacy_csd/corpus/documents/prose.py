"""What every reader makes: paragraphs parted by blank lines, and lists with an item on a line."""

import re

DIGITS, RAISED_DIGITS = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE, LOWER = str.maketrans(DIGITS, RAISED_DIGITS), str.maketrans(RAISED_DIGITS, DIGITS)
NOTE_NUMBERS = re.compile(r"[\d\s,–-]+")
# After a number or a short symbol, as in 10³ and km², it is a power.
NOTE_MARK = re.compile(
    rf"(?:(?<=[^\W\d_{RAISED_DIGITS}]{{3}})|(?<=[.,;:!?\"'”’»。]))[{RAISED_DIGITS}]++"
    rf"(?:[,–-] ?[{RAISED_DIGITS}]++)*+"
)
SPACES = re.compile(r"[ \t\r\f\v\u00a0]+")
BLANK_LINES = re.compile(r"\n{2,}")


def raised(text: str) -> str:
    """Superscript text, whose numbers must not pass for part of the word before them."""
    return text.translate(RAISE) if NOTE_NUMBERS.fullmatch(text) else text


def tidy(text: str) -> str:
    lines = (line.strip() for line in SPACES.sub(" ", text).split("\n"))
    text = BLANK_LINES.sub("\n\n", "\n".join(lines).strip())
    return NOTE_MARK.sub(lambda mark: f"[{mark[0].translate(LOWER)}]", text)


class Prose:
    """Collects a document's text, piece by piece."""

    def __init__(self) -> None:
        self.marker = ""  # Set by a list item, for the next paragraph that has any text.
        self._pieces: list[str] = []
        self._finished: list[str] = []
        self._in_list = False

    def add(self, text: str | None, superscript: bool = False) -> None:
        if text:
            self._pieces.append(raised(text) if superscript else text)

    def end_paragraph(self) -> None:
        text = "".join(self._pieces).strip()
        self._pieces.clear()
        if text:
            self._finished += ["\n" if self.marker and self._in_list else "\n\n", self.marker, text]
            self._in_list, self.marker = bool(self.marker), ""

    def text(self) -> str:
        self.end_paragraph()
        return tidy("".join(self._finished))
