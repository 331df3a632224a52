"""What an encoder's vocabulary knows: its words, and its scripts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from .windows import tokenize

WORD_START_MARKS = ("▁", "Ġ")
LETTER = re.compile(r"[^\W\d_]")
OTHER_THAN_LATIN = re.compile(r"[^\W\d_A-Za-z\u00aa-\u024f\u1e00-\u1eff]")
# An English vocabulary has a few dozen pieces of other alphabets, and a few hundred ideographs. It
# spells such text letter by letter at best, and unrelated sentences get cosines of 0.5 to 1.
PIECES_TO_KNOW, IDEOGRAPHS_TO_KNOW = 100, 1000


class Vocabulary:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def whole_words(self) -> list[str]:
        """The lower-case words that are a single piece. Tokenizers list the commonest first."""
        ranks = self.tokenizer.get_vocab()
        pieces = sorted(ranks, key=ranks.get)
        marked = [piece[1:] for piece in pieces if piece.startswith(WORD_START_MARKS)]
        words = marked if len(marked) > len(pieces) / 10 else pieces
        return [w for w in words if w.isalpha() and w.islower() and (len(w) > 1 or w.isascii())]

    def can_read(self, sentences: Sequence[str]) -> bool:
        """False if most of the sentences, or of the letters, are in scripts that it lacks."""
        unknown = [self._unknown_letters(sentence) for sentence in sentences]
        if not any(unknown):
            return True
        letters = [len(LETTER.findall(sentence)) for sentence in sentences]
        n_unread = sum(2 * count > total for count, total in zip(unknown, letters))
        return 2 * n_unread <= len(sentences) and 2 * sum(unknown) <= sum(letters)

    def _unknown_letters(self, sentence: str) -> int:
        if sentence.isascii() or not OTHER_THAN_LATIN.search(sentence):
            return 0
        # Some tokenizers read full-width and other styled letters as plain ones.
        if (normalizer := self.tokenizer.backend_tokenizer.normalizer) is not None:
            sentence = unicodedata.normalize("NFC", normalizer.normalize_str(sentence))
        scripts = map(_script, OTHER_THAN_LATIN.findall(sentence))
        return sum(script not in self._scripts for script in scripts)

    @cached_property
    def _scripts(self) -> set[str]:
        ids = [[index] for index in range(len(self.tokenizer))]
        decoded = tokenize(self.tokenizer.backend_tokenizer.decode_batch, ids)
        pieces = {piece.strip("# ") for piece in decoded}
        counts = Counter(_script(piece[-1]) for piece in pieces if piece)
        needed = {"CJK": IDEOGRAPHS_TO_KNOW}
        return {name for name, count in counts.items() if count >= needed.get(name, PIECES_TO_KNOW)}


@cache
def _script(character: str) -> str:
    """A letter's Unicode name starts with its script, as in CYRILLIC SMALL LETTER A."""
    return re.split("[ -]", unicodedata.name(character, ""))[0]
