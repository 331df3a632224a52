"""What the commands share."""

import argparse
import io
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..corpus.inputs import Inputs

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def run_command(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> int:
    """Call the parsed `run` with the other options. Bad input ends in a message, not a trace."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a character.
    options = vars(parser.parse_args(arguments))
    try:
        options.pop("run")(**options)
    except BrokenPipeError:  # As in `| head`.
        return 1
    except KeyboardInterrupt:
        return 130
    except (ValueError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        return 1
    return 0


def add_text_column(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--text-column", metavar="C", help="a table's column of texts (default: the obvious one)"
    )


def add_graded_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="a CSV, TSV, Excel, JSON Lines or Parquet file"
    )
    add_text_column(parser)
    parser.add_argument(
        "--score-column", default="score", metavar="C", help="its column of scores (default: score)"
    )


def add_sources(parser: argparse.ArgumentParser, with_ids: bool) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        type=Path,
        metavar="INPUT",
        help="documents (.txt .md .docx .pdf), tables (.csv .tsv .xlsx .jsonl .parquet), folders "
        "of them, or - for one text on standard input",
    )
    add_text_column(parser)
    if with_ids:
        parser.add_argument(
            "--id-column", metavar="C", help="a table's column of ids (default: the obvious one)"
        )


def add_inputs(parser: argparse.ArgumentParser, with_ids: bool = True) -> None:
    add_sources(parser, with_ids)
    parser.add_argument("--model", metavar="DIR", help="a trained pipeline (default: the shipped)")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")


def open_inputs(
    paths: list[Path],
    text_column: str | None,
    id_column: str | None,
    group_column: str | None = None,
) -> "Inputs":
    from ..corpus.inputs import STANDARD_INPUT, gather

    if not paths and sys.stdin.isatty():
        raise ValueError("Name a file or folder, or pipe in a text.")
    inputs = gather(paths or [STANDARD_INPUT], text_column, id_column, group_column)
    if skipped := inputs.passed_over:
        message = f"Passing over {len(skipped)} files of other kinds, such as {skipped[0]}."
        print(printable(message), file=sys.stderr)
    return inputs


def prepare_output(output: Path, inputs: "Inputs", overwrite: bool) -> None:
    inputs.refuse_as_output(output)
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file.")
    if output.exists() and not overwrite:
        raise ValueError(f"{output} already exists. Choose another name, or pass --overwrite.")
    output.parent.mkdir(parents=True, exist_ok=True)


def prepare_table_and_plot(
    table: Path | None, plot: Path | None, sources: "Collection[Inputs]", overwrite: bool
) -> None:
    from ..corpus.writing import WRITERS
    from ..util import import_extra

    for path, suffixes in ((table, tuple(WRITERS)), (plot, PLOT_SUFFIXES)):
        if path is not None:
            if path.suffix.lower() not in suffixes:
                raise ValueError(f"Cannot write {path}. End it in {' or '.join(suffixes)}.")
            for source in sources:
                prepare_output(path, source, overwrite)
    if plot is not None:
        import_extra("matplotlib", "plots").use("agg")


@contextmanager
def new_folder(output: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `output` only once it is complete."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"{output} already exists. Choose a new folder, or remove that one.")
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        yield (filled := Path(scratch) / "new")
        if output.exists():
            for entry in filled.iterdir():
                entry.rename(output / entry.name)
        else:
            filled.rename(output)


def fail_if_any(n_failed: int, n_documents: int) -> None:
    if n_failed:
        raise ValueError(f"{n_failed} of {n_documents} documents could not be analysed.")


def printable(text: str) -> str:
    """Users' text must not move the cursor or set a terminal's title."""
    return "".join(character if character.isprintable() else " " for character in text)
