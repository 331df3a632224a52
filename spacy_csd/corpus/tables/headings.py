"""What a heading says about its column, and whether a cell is prose."""

import re
from functools import lru_cache

PROSE_WORDS = 12
LONGEST_LABEL = 120
# Chinese, Japanese and Thai have about two characters to a word.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2}")

KEYS = ("id", "essay id", "text id", "doc id", "student id", "student", "name", "filename")
ROLES = {
    "key": "|".join(KEYS),
    "text": r"body|content|(full|online) text"
    r"|((student'?s?|your) )?(text|essay|response|answer)( text| ?\d+)?",
    "aside": r"(\S+ ){0,2}(comments?|feedback|notes)"
    r"|(do you have )?any (\w+ )?(comments|questions)\b.*"
    r"|((essay|writing|reading) )?(note|prompt|instructions?|rubric|source|passage)( text| ?\d+)?",
    "time": r"timestamp|(start|end|recorded) ?date|(start|completion) time|submitted",
    "serial": r"response ?id",
}
# A heading asks for one of these if it has no other words but fillers.
PERSONAL = {
    "name": (
        *("name", "first last name", "name surname", "nom", "nom prénom", "nombre"),
        *("nombre apellido", "nombre apellidos", "nome", "фио", "имя фамилия", "姓名"),
    ),
    "first": ("first name", "given name", "forename", "prénom", "vorname", "имя"),
    "last": (
        *("last name", "family name", "surname", "apellido", "apellidos", "nachname"),
        *("sobrenome", "фамилия"),
    ),
    "address": ("email", "e mail", "username", "user name", "correo", "correo electrónico"),
    "number": ("id", "id number", "student number", "sis id", "user id", "candidate number"),
}
FILLERS = {
    *("what", "is", "s", "your", "please", "enter", "type", "write", "here", "full", "and"),
    *(
        "student",
        "students",
        "pupil",
        "recipient",
        "address",
        "school",
        "y",
        "et",
        "tu",
        "completo",
    ),
    *("dirección", "de", "adresse", "complet"),
}
PERSONAL_ROLES = {
    frozenset(words.split()): role for role, ways in PERSONAL.items() for words in ways
}
ASKS_NAME = re.compile(
    r"^(what('s| is) |please \w+ )?(your |student )?(full )?name ?(, |&|/|and )|^who are you$"
)
# The fields of one question in Qualtrics: "About you - First name".
FIELD_OF_QUESTION = re.compile(r"^(?!points|feedback).* - ", re.I)
SPACING = re.compile(r"[\s_-]+")


def plain_name(heading: str) -> str:
    """As it is compared: a form's closing colon or asterisk is no part of a name."""
    return SPACING.sub(" ", heading.casefold().replace("’", "'")).strip(" :?*.…") or heading


def role_of(heading: str) -> str:
    """A key of ROLES or PERSONAL, or nothing."""
    return _role_of(heading) if len(heading) <= LONGEST_LABEL else ""


@lru_cache(maxsize=4096)
def _role_of(heading: str) -> str:
    name = plain_name(heading)
    for role, pattern in ROLES.items():
        if re.fullmatch(pattern, name):
            return role
    field = plain_name(FIELD_OF_QUESTION.sub("", heading))
    field = re.sub(r"\(.*\)|(?<=name)[?.] .*", "", field)  # Without advice on how to answer.
    words = frozenset(re.findall(r"[^\W\d]+", field))
    if words == {"school", "name"}:
        return ""
    personal = PERSONAL_ROLES.get(words) or PERSONAL_ROLES.get(words - FILLERS)
    return personal or ("name" if ASKS_NAME.search(name) else "")


def n_words(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(UNSPACED.findall(text)))


def is_prose(cell: str) -> bool:
    return n_words(cell[:1000]) >= PROSE_WORDS


def quoted(heading: str, length: int = 50) -> str:
    """For a message. A user can pass it back as it is shown."""
    line = " ".join(heading.split())
    return repr(line if len(line) <= length else line[:length].rstrip() + "…")
