"""Write one self-contained page that shows how each document is organized."""

import os
from itertools import islice
from pathlib import Path
from typing import Annotated

from ..util import progress
from . import options
from .options import open_inputs, option
from .terminal import fail_if_any, tell

MAX_DOCUMENTS = 1000


def run(
    output: Annotated[Path, option("FILE", "The page, such as page.html.")],
    inputs: options.Paths = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    overwrite: options.Overwrite = False,
    model: options.Model = None,
    lang: options.Lang = None,
    sisters: options.Sisters = None,
    summary_sentences: options.SummarySentences = None,
    topic: options.Topic = None,
    topic_model: options.TopicModel = None,
    quiet: options.Quiet = False,
) -> None:
    from ..corpus.writing import replacing
    from ..report.page import render_page
    from ..report.view import View, view_of
    from .outputs import prepare_output
    from .pipeline import PipelineChoice, analyse_entries, batches, load_pipeline

    sources = open_inputs(inputs, text_column, id_column)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"Cannot write {output}. End it in .html; a browser can print it to PDF.")
    prepare_output(output, sources, overwrite)
    entries = list(islice(sources, MAX_DOCUMENTS + 1))
    if not 0 < len(entries) <= MAX_DOCUMENTS:
        raise ValueError(
            f"A page shows 1 to {MAX_DOCUMENTS:,} documents. For more, use `spacy-csd analyze`."
        )
    asked = (tuple(sisters or ()), summary_sentences, topic, topic_model)
    nlp = load_pipeline(PipelineChoice(model, lang, *asked).resolved())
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
        for title, (doc, error) in zip(progress(titles, "Analysing", "doc"), analysed)
    ]
    with replacing(output) as scratch:
        scratch.write_text(render_page(views), encoding="utf-8")
    tell(f"Wrote {output}.")
    fail_if_any(sum(view.error is not None for view in views), len(views))
