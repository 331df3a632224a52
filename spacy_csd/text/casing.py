"""Texts whose letter case says nothing: all in capitals, in lower case, or in Title Case."""

import re

SAMPLE = 3000
FEWEST_WORDS = 12
# A placeholder such as @PERSON1 or STUDENT_NAME is in capitals whatever the text is.
LONGER_WORD = re.compile(r"(?<![\w@])[^\W\d_]{4,}+(?!\w)")
PLACEHOLDER = re.compile(r"(?<!\w)(?:@\w+|[^\W_]++_\w+)")
PRONOUN = re.compile(r"i(?<!\wi)\b(?!\.e)")
LOWER_WORD = re.compile(r" [a-z]{4}")
LETTER = re.compile(r"[^\W_]")


def is_caseless(text: str) -> bool:
    sample = text[:SAMPLE]
    if not text.islower() and len(LOWER_WORD.findall(sample)) > len(sample) / 40:
        return False
    words = LONGER_WORD.findall(sample)
    if len(words) < FEWEST_WORDS:
        return sample.isupper() and len(words) > 1
    return text.islower() or sum(word[0].isupper() for word in words) >= 0.9 * len(words)


def is_title_case(line: str) -> bool:
    longer = LONGER_WORD.findall(line)
    return not any(word[0].islower() for word in [line, *(longer or line.split())] if word)


def in_sentence_case(sentence: str, lang: str) -> str:
    text = sentence.lower()
    if "@" in text or "_" in text:
        text = PLACEHOLDER.sub(lambda word: word[0].upper(), text)
    if lang == "en":
        text = PRONOUN.sub("I", text)
    return LETTER.sub(lambda letter: letter[0].upper(), text, count=1)
