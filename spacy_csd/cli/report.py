"""Write one self-contained page that shows how each document is organized."""

import argparse
import os
from itertools import islice
from pathlib import Path
from typing import Any

from .additions import Additions, add_additions
from .running import add_inputs, fail_if_any, open_inputs, prepare_output

MAX_DOCUMENTS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_additions(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="page.html")


def run(
    inputs: list[Path],
    text_column: str | None,
    id_column: str | None,
    model: str | None,
    overwrite: bool,
    output: Path,
    **additions: Any,
) -> None:
    from tqdm import tqdm

    from ..corpus.writing import replacing
    from ..report.page import render_page
    from ..report.view import View, view_of
    from .analysing import analyse_entries, batches
    from .loading import PipelineChoice, load_pipeline

    sources = open_inputs(inputs, text_column, id_column)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"Cannot write {output}. End it in .html; a browser can print it to PDF.")
    prepare_output(output, sources, overwrite)
    entries = list(islice(sources, MAX_DOCUMENTS + 1))
    if not 0 < len(entries) <= MAX_DOCUMENTS:
        raise ValueError(
            f"A page shows 1 to {MAX_DOCUMENTS:,} documents. For more, use `spacy-csd analyze`."
        )
    nlp = load_pipeline(PipelineChoice.of(model, Additions(**additions)))
    # A page that is handed on should not show where the files were kept.
    shared = (
        folder
        for folder in sources.files[0].parents
        if all(file.is_relative_to(folder) for file in sources.files)
    )
    prefix = f"{next(shared, '.')}{os.sep}"
    titles = [entry.id.removeprefix(prefix) for entry in entries]
    analysed = (result for batch in batches(entries) for result in analyse_entries(nlp, batch))
    views = [
        View(title, error) if error else view_of(doc, title)
        for title, (doc, error) in zip(tqdm(titles, desc="Analysing", unit="doc"), analysed)
    ]
    with replacing(output) as scratch:
        scratch.write_text(render_page(views), encoding="utf-8")
    print(f"Wrote {output}.")
    fail_if_any(sum(view.error is not None for view in views), len(views))
