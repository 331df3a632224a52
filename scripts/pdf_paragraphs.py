"""How well paragraphs are found in essays that LibreOffice Writer saved as PDF."""

import random
import tempfile
from itertools import accumulate
from pathlib import Path

import numpy as np

from spacy_csd.corpus.documents import read_document
from spacy_csd.evaluation.tables import figures_table
from spacy_csd.text.characters import plain_characters

from .files import publish, read_records
from .word_processor import Style, convert_to_pdf, save_as_word

FONTS = ("Liberation Serif", "Liberation Sans", "Liberation Mono", "DejaVu Serif", "DejaVu Sans")
KINDS = ("spaced", "indented", "unmarked", "two columns")
COLUMNS = {
    "breaks": ("breaks", "d"),
    "precision": ("precision", ".3f"),
    "recall": ("recall", ".3f"),
    "f1": ("F1", ".3f"),
    "baseline": ("baseline's F1", ".3f"),
    "same_words": ("same words", ".1%"),
}


def pdf_paragraphs(persuade: Path, split: str = "report", essays: int = 150) -> None:
    records = [r for r in read_records(persuade, "text", "split") if r["split"] == split]
    if len(records) < essays:
        raise ValueError(f"{persuade} has only {len(records)} essays in the split {split!r}.")
    generator, figures = random.Random(0), {}
    for kind in KINDS:
        texts = [as_typed(record["text"]) for record in generator.sample(records, essays)]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.docx") for number in range(essays)]
            for text, path in zip(texts, paths):
                save_as_word(text, path, random_style(kind, generator))
            figures[kind] = measure(texts, convert_to_pdf(paths, Path(folder)))
    heading = f"Paragraph breaks in PDFs, {essays} essays a style"
    publish("pdf_paragraphs", figures, {heading: figures_table(figures, COLUMNS)})


def as_typed(text: str) -> str:
    return "\n\n".join(" ".join(part.split()) for part in text.split("\n\n") if part.strip())


def random_style(kind: str, generator: random.Random) -> Style:
    pick = generator.choice
    spaced = kind == "spaced" or (kind == "two columns" and pick((True, False)))
    return Style(
        font=pick(FONTS),
        size=pick((10, 11, 12, 14)),
        line_spacing=pick((1, 1.15, 1.5, 2)),
        space_after=pick((6, 8, 10, 14)) if spaced else 0,
        indent=0 if spaced or kind == "unmarked" else pick((14, 18, 36)),
        justified=pick((False, False, True)),
        margin=pick((54, 72, 90)),
        running_head=pick((None, "", "Rivera")),
        columns=2 if kind == "two columns" else 1,
    )


def measure(texts: list[str], pdfs: list[Path]) -> dict[str, float]:
    read = [read_document(pdf) for pdf in pdfs]
    truth = [breaks(text) for text in texts]
    precision, recall, f1 = _agreement(truth, [breaks(text) for text in read])
    same = [a.split() == plain_characters(b).split() for a, b in zip(read, texts)]
    return {
        "breaks": sum(map(len, truth)),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "baseline": _agreement(truth, [breaks(by_short_lines(pdf)) for pdf in pdfs])[2],
        "same_words": float(np.mean(same)),
    }


def breaks(text: str) -> set[int]:
    """Each as the number of letters before it, so a stray or lost word spoils all later ones."""
    letters = (sum(map(str.isalpha, part)) for part in plain_characters(text).split("\n\n")[:-1])
    return set(accumulate(letters))


def by_short_lines(pdf: Path) -> str:
    """A paragraph ends at a stop on a line under 80% of the usual length. It is told the heads."""
    from pypdfium2 import PdfDocument

    text = "\n".join(page.get_textpage().get_text_range() for page in PdfDocument(pdf))
    lines = [line.strip() for line in text.splitlines() if not line.startswith("Rivera")]
    short = 0.8 * np.median([len(line) for line in lines])
    ends = [len(line) < short and line.endswith(tuple('.!?"”')) for line in lines]
    return "".join(line + ("\n\n" if end else " ") for line, end in zip(lines, ends)).strip()


def _agreement(truth: list[set[int]], found: list[set[int]]) -> tuple[float, float, float]:
    right = sum(len(a & b) for a, b in zip(truth, found))
    real, claimed = sum(map(len, truth)), sum(map(len, found))
    return right / max(claimed, 1), right / max(real, 1), 2 * right / max(real + claimed, 1)
