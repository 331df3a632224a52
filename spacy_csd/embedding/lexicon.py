"""An encoder's vocabulary as a word list."""

from typing import Any

WORD_START_MARKS = ("▁", "Ġ")


def whole_words(tokenizer: Any) -> list[str]:
    """The lower-case words that are a single piece. Tokenizers list the commonest first."""
    vocabulary = tokenizer.get_vocab()
    pieces = sorted(vocabulary, key=vocabulary.get)
    marked = [piece[1:] for piece in pieces if piece.startswith(WORD_START_MARKS)]
    words = marked if len(marked) > len(pieces) / 10 else pieces
    return [w for w in words if w.isalpha() and w.islower() and (len(w) > 1 or w.isascii())]
