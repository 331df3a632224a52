"""Whether an essay's dress moves its score, and how much of untouched essays is skipped."""

import random
import re
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_csd.components.pipelines import analyse, new_pipeline
from spacy_csd.corpus.documents import read_document
from spacy_csd.evaluation.tables import figures_table, markdown_table
from spacy_csd.text.layout import find_layout

from .files import publish, read_records
from .word_processor import INDENTED, SPACED, convert_to_pdf, save_as_word

TOLERANCE = 0.1
COLUMNS = {
    "within": (f"moves by under {TOLERANCE}", ".1%"),
    "mean": ("mean move", ".3f"),
    "largest": ("largest", ".2f"),
    "paragraphs": ("as many paragraphs", ".1%"),
}
MLA_HEADER = "A. Student\nMs. Teacher\nEnglish 10, Period 3\n14 October 2026\n\n{title}\n\n"
APA_HEADER = (
    "1\n\n{title}\n\nA. Student\nDepartment of English, State University\n"
    "ENG 101: College Writing\nDr. Teacher\nOctober 14, 2026\n\n2\n\n{title}\n\n"
)
REFERENCES = (
    '\n\nWorks Cited\n\nAuthor, First. "Rules That Work." Journal of Schools, vol. 4, no. 2, 2019, '
    "pp. 11-30.\n\nWriter, Second. How We Decide Things. Example Press, 2015.",
    "\n\nReferences\nAuthor, F., & Writer, S. (2019). Why rules are kept. Journal of Schools, "
    "4(2), 11-30.\nOffice of Figures. (n.d.). Yearly report. https://example.org/report",
    '\n\n[1] F. Author and S. Writer, "Rules that work," J. Schools, vol. 4, pp. 11-30, 2019.\n'
    "[2] S. Writer, How We Decide Things. London: Example Press, 2015.",
)


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n\n") if part.strip()]


def wrapped(text: str, rng: random.Random) -> str:
    width, indent = rng.randrange(60, 100), rng.choice(["\t", "    "])
    return "\n".join(textwrap.fill(part, width, initial_indent=indent) for part in paragraphs(text))


def numbered(text: str, rng: random.Random) -> str:
    form = rng.choice(["{}. ", "{}) ", "({}) ", "[{}] "])
    return "\n\n".join(form.format(n) + part for n, part in enumerate(paragraphs(text), start=1))


def with_footnotes(text: str, rng: random.Random) -> str:
    raised, numbers = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), count(1)
    form, table = rng.choice([("[{}]", {}), (" [{}]", {}), ("{}", raised)])

    def mark(stop: re.Match) -> str:
        return stop[0] + form.format(next(numbers)).translate(table) * (rng.random() < 0.3)

    return re.sub(r"[a-z]{3}[.!?]\"?(?=\s|$)", mark, text)


def typeset(text: str, rng: random.Random) -> str:
    text = re.sub(r"\b([a-z]{4})([a-z]{4})", "\\1\u00ad\\2", text)
    return text.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("ff", "ﬀ")


DRESSES: dict[str, Callable[[str, str, random.Random], str]] = {
    "an MLA header": lambda text, title, _: MLA_HEADER.format(title=title) + text,
    "an APA title page": lambda text, title, _: APA_HEADER.format(title=title.title()) + text,
    "the prompt's name as a title": lambda text, title, _: f"{title}\n\n{text}",
    "a list of references": lambda text, _, rng: text + rng.choice(REFERENCES),
    "single line breaks": lambda text, *_: "\n".join(paragraphs(text)),
    "indented and wrapped lines": lambda text, _, rng: wrapped(text, rng),
    "numbered paragraphs": lambda text, _, rng: numbered(text, rng),
    "footnote marks": lambda text, _, rng: with_footnotes(text, rng),
    "ligatures and soft hyphens": lambda text, _, rng: typeset(text, rng),
    "all capitals": lambda text, *_: text.upper(),
    "Title Case": lambda text, *_: text.title(),
    "lower case": lambda text, *_: text.lower(),
}


def dress(
    persuade: Path, ellipse: Path, split: str = "report", essays: int = 200, files: bool = True
) -> None:
    rng = random.Random(0)
    records = [r for r in read_records(persuade, "text", "split") if r["split"] == split]
    well_formed = list(filter(is_well_formed, records))
    chosen = rng.sample(well_formed, min(essays, len(well_formed)))
    texts = [record["text"] for record in chosen]
    versions = {
        name: [change(record["text"], record["prompt"], rng) for record in chosen]
        for name, change in DRESSES.items()
    }
    versions.update(through_files(texts) if files else {})
    nlp = new_pipeline(organization_model="default")
    plain = measured(nlp, texts, "Plain")
    figures = {name: moves(plain, measured(nlp, each, name)) for name, each in versions.items()}

    others = read_records(ellipse, "text")[split == "report" :: 2]
    untouched = [r["text"] for rs in (records, others) for r in rng.sample(rs, min(500, len(rs)))]
    n_words, skipped = sum(len(text.split()) for text in untouched), list(skips(untouched))
    share = sum(len(text.split()) for _, text in skipped) / n_words
    sections = {
        f"{len(texts)} well-formed essays in another dress": figures_table(figures, COLUMNS),
        f"Of {len(untouched):,} untouched essays, {share:.2%} of the words are skipped": (
            markdown_table(["label", "text"], [[label, text[:80]] for label, text in skipped])
        ),
    }
    publish("dress", {**figures, "skipped": share}, sections)


def is_well_formed(record: dict[str, Any]) -> bool:
    lengths = [len(part.split()) for part in paragraphs(record["text"])]
    concludes = [element["type"] for element in record["elements"][-1:]] == ["Concluding Statement"]
    return (
        concludes
        and (record["holistic"] or 0) >= 4
        and 4 <= len(lengths) <= 6
        and min(lengths) >= 30
    )


def through_files(texts: list[str]) -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.docx") for number in range(len(texts))]
        for number, (text, path) in enumerate(zip(texts, paths)):
            save_as_word(text, path, (SPACED, INDENTED)[number % 2])
        pdfs = convert_to_pdf(paths, Path(folder))
        return {"Word": list(map(read_document, paths)), "PDF": list(map(read_document, pdfs))}


def measured(nlp: Language, texts: list[str], title: str) -> np.ndarray:
    docs = analyse(nlp, texts, title)
    return np.array([(d._.organization_estimate, len(d._.csd_paragraphs)) for d in docs], float)


def moves(plain: np.ndarray, dressed: np.ndarray) -> dict[str, float]:
    """Gaining or losing a score counts as a move."""
    sizes = np.abs(dressed[:, 0] - plain[:, 0])
    is_same = (sizes < TOLERANCE) | (np.isnan(plain[:, 0]) & np.isnan(dressed[:, 0]))
    return {
        "within": float(is_same.mean()),
        "mean": float(np.nanmean(sizes)),
        "largest": float(np.nanmax(sizes)),
        "paragraphs": float((plain[:, 1] == dressed[:, 1]).mean()),
    }


def skips(texts: list[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        for start, end, label in find_layout(text, "en").skipped:
            yield label, " ".join(text[start:end].split())
