"""The options that several commands take, and opening the inputs that they name."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..util import QUIET
from .terminal import inform, warn

if TYPE_CHECKING:
    from ..corpus.inputs import Inputs

SISTERS = ("segments", "summary", "claims", "topics")


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


def _be_quiet(is_asked: bool) -> None:
    QUIET.set(QUIET.get() or is_asked)


def _sisters(given: list[str] | None) -> list[str]:
    names = ",".join(given or ()).lower().replace(",", " ").split()
    if given and not (names and set(names) <= set(SISTERS)):
        raise typer.BadParameter(f"{','.join(given)!r} is not some of {','.join(SISTERS)}")
    return names


Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="INPUT",
        readable=False,  # One that is not gets a row with its error.
        help="Documents (.txt .md .docx .odt .rtf .html .pdf), tables (.csv .tsv .xlsx .jsonl "
        ".parquet), folders of them, or - for one text on standard input.",
    ),
]
GradedTable = Annotated[
    Path, typer.Argument(metavar="DATA", help="A CSV, TSV, Excel, JSON Lines or Parquet file.")
]
TextColumn = Annotated[
    str | None,
    option("C", "A table's column of texts, if it is not obvious. Part of a long heading will do."),
]
IdColumn = Annotated[str | None, option("C", "A table's column of ids, if it is not obvious.")]
ScoreColumn = Annotated[str, option("C", "The table's column of scores.")]
Model = Annotated[str | None, option("DIR", "A trained pipeline, in place of the shipped one.")]
Lang = Annotated[
    str | None,
    option("CODE", "spaCy's code for the texts' language.  [default: en, or the model's]"),
]
NewFolder = Annotated[Path, option("DIR", "A new or empty folder.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing output file.")]
Quiet = Annotated[
    bool,
    typer.Option(
        "--quiet", "-q", callback=_be_quiet, help="Show only results, warnings and errors."
    ),
]

Sisters = Annotated[
    list[str] | None,
    option("NAMES", f"Also find any of {','.join(SISTERS)}.", "--with", callback=_sisters),
]
SummarySentences = Annotated[int | None, option("N", "The summary's length.  [default: 3]")]
Topic = Annotated[str | None, option("TEXT", "What claims are about, if not each text's subject.")]
TopicModel = Annotated[str | None, option("DIR", "What `spacy-csd topics` wrote.")]


def open_inputs(
    paths: list[Path] | None,
    text_column: str | None,
    id_column: str | None,
    group_column: str | None = None,
    texts_only: bool = False,
) -> "Inputs":
    from ..corpus.inputs import STANDARD_INPUT, gather

    if not paths and sys.stdin.isatty():
        raise ValueError("Name a file or folder, or pipe in a text.")
    columns = text_column, id_column, group_column
    inputs = gather(paths or [STANDARD_INPUT], *columns, texts_only=texts_only, tell=inform)
    if skipped := inputs.passed_over:
        warn(f"Passing over {len(skipped)} files of other kinds, such as {skipped[0]}.")
    return inputs
