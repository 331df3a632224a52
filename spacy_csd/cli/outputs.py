"""Where results go: the terminal, or files and folders, which are never replaced unasked."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from heapq import nlargest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from ..corpus.folders import PLOT_CREATOR
from ..corpus.inputs import Entry, Inputs
from ..corpus.journal import Journal, Result
from ..corpus.writing import WRITERS, replacing
from ..features.rows import SUMMARY_TYPES, column_type
from ..util import import_extra
from .terminal import inform, printable, warn

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
ID_WIDTHS = (8, 48)
MAX_ERRORS_SHOWN = 10
CLAIMS_OF_TEXT, CLAIMS_OF_CORPUS = 3, 20
ROUNDED_BY_EXCEL = re.compile(r"0\d+|\d{16,}")


def prepare_output(output: Path, inputs: Inputs, overwrite: bool) -> None:
    inputs.refuse_as_output(output)
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file.")
    if output.exists() and not overwrite:
        raise ValueError(f"{output} already exists. Choose another name, or pass --overwrite.")
    output.parent.mkdir(parents=True, exist_ok=True)


def prepare_table_and_plot(
    table: Path | None, plot: Path | None, sources: Collection[Inputs], overwrite: bool
) -> None:
    for path, suffixes in ((table, tuple(WRITERS)), (plot, PLOT_SUFFIXES)):
        if path is not None:
            if path.suffix.lower() not in suffixes:
                raise ValueError(f"Cannot write {path}. End it in {' or '.join(suffixes)}.")
            for source in sources:
                prepare_output(path, source, overwrite)
    if plot is not None:
        import_extra("matplotlib", "plots").use("agg")


def save_plot(figure: Any, path: Path, **options: Any) -> None:
    """Marked as ours, so that a later run over its folder does not take it for a student's."""
    with replacing(path) as scratch:
        kind = path.suffix[1:].lower()
        figure.savefig(scratch, format=kind, metadata={"Creator": PLOT_CREATOR}, **options)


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


class Terminal:
    """Prints the rows of `analyze`."""

    keeps_docs = False
    n_resumed = 0

    def __init__(self) -> None:
        self.n_failed = self.n_documents = self.id_width = 0
        self.best_claims: list[tuple[float, str, str]] = []

    def remaining(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        return iter(entries)

    def append(self, results: list[Result]) -> None:
        rows = [result.row for result in results]
        if not self.n_documents:
            longest = max(len(row["id"]) for row in rows)
            self.id_width = min(max(longest, ID_WIDTHS[0]), ID_WIDTHS[1])
            self._print("id", "score", "80% interval", "words", "notes")
        for row in rows:
            self._print(row["id"], *_cells(row))
            for line in _details(row):
                tqdm.write(printable(f"    {line}"))
            found = ((c["score"], row["id"], c["text"]) for c in row.get("claims") or ())
            self.best_claims = nlargest(CLAIMS_OF_CORPUS, [*self.best_claims, *found])
        self.n_documents += len(rows)
        self.n_failed += sum(row["error"] is not None for row in rows)

    def finish(self) -> tuple[int, int]:
        if self.best_claims and self.n_documents > 1:
            tqdm.write("\nThe best claims of all")
            for score, name, text in self.best_claims:
                tqdm.write(printable(f"{score:.2f}  {name}: {text}"))
        return self.n_failed, self.n_documents

    def close(self) -> None:
        sys.stdout.flush()

    def _print(self, name: str, score: str, interval: str, words: str, notes: str) -> None:
        line = f"{name:<{self.id_width}}  {score:>5}  {interval:<12}  {words:>6}  {notes}"
        tqdm.write(printable(line))


def _cells(row: dict[str, Any]) -> tuple[str, str, str, str]:
    if row["error"] is not None:
        return "-", "", "", f"Error: {row['error']}"
    words, notes = str(row["n_words"]), row["organization_notes"]
    if row["organization_score"] is None:
        return "-", "", words, notes
    interval = f"{row['organization_low']:.1f} to {row['organization_high']:.1f}"
    return f"{row['organization_score']:g}", interval, words, notes


def _details(row: dict[str, Any]) -> Iterator[str]:
    """What the sister components found."""
    if row.get("n_segments") is not None:
        starts = ", ".join(str(segment["start"]) for segment in row["segments"][1:])
        yield f"segments: {row['n_segments']}" + (starts and f", cut at characters {starts}")
    if row.get("summary"):
        yield f"summary: {row['summary']}"
    if row.get("claims") is not None:
        yield f"claims: {row['n_claims']}"
        yield from (f"  {c['score']:.2f}  {c['text']}" for c in row["claims"][:CLAIMS_OF_TEXT])
    if row.get("topics_entropy") is not None:
        yield f"topics: {row['topics_n_topics']}, entropy {row['topics_entropy']:.2f}"


class OutputFile(Journal):
    """The output appears whole when the run ends. Until then its rows are in FILE.partial."""

    def __init__(self, output: Path, identity: str) -> None:
        self.output, self.suffix = output, output.suffix.lower()
        self.keeps_docs = self.suffix == ".spacy"
        if self.suffix not in WRITERS and not self.keeps_docs:
            raise ValueError(f"Cannot write {output}. End it in {', '.join(WRITERS)} or .spacy.")
        if self.suffix == ".parquet":
            import_extra("pyarrow", "parquet")
        super().__init__(output.with_name(f"{output.name}.partial"), identity)

    def finish(self) -> tuple[int, int]:
        n_failed = n_documents = 0
        fragile_id = ""
        columns = {"id": str, **SUMMARY_TYPES, "error": str}
        for _, row, _ in self:
            if not n_documents:
                columns.update({name: column_type(name) for name in row if name not in columns})
            n_documents += 1
            if ROUNDED_BY_EXCEL.fullmatch(row["id"]):
                fragile_id = row["id"]
            n_failed += row["error"] is not None
            if row["error"] is not None and n_failed <= MAX_ERRORS_SHOWN:
                warn(f"{row['id']}: {row['error']}")
        with replacing(self.output) as scratch:
            if self.keeps_docs:
                docs = (Doc(Vocab()).from_bytes(doc) for _, _, doc in self if doc)
                DocBin(docs=docs, store_user_data=True).to_disk(scratch)
            else:
                WRITERS[self.suffix](scratch, columns, (row for _, row, _ in self))
        self.clear()
        if fragile_id and self.suffix in (".csv", ".tsv"):
            inform(f"Excel would change an id like {fragile_id} in this file. An .xlsx keeps it.")
        return n_failed, n_documents


def open_output(output: Path | None, identity: str) -> closing[Terminal | OutputFile]:
    return closing(Terminal() if output is None else OutputFile(output, identity))
