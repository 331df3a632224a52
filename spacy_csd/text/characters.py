"""Characters as the methods should see them. A Doc's own text is never changed."""

import unicodedata

import regex

# Joiners are left between letters, because Persian and the Indic scripts spell with them.
INVISIBLE = regex.compile(r"[\p{Cf}--\u200c\u200d]|(?<![\p{L}\p{M}])[\u200c\u200d]", regex.V1)
# Ligatures, and full-width and mathematical letters.
STYLED = regex.compile(r"[\ufb00-\ufdef\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]+")


def plain_characters(text: str) -> str:
    """Without ligatures, styled letters, separate accents and invisible characters."""
    if text.isascii():
        return text
    visible = INVISIBLE.sub("", text).replace("\u2010", "-").replace("\u2011", "-")
    plain = STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), visible)
    return unicodedata.normalize("NFC", plain)
