"""Score documents and extract their features, one row for each."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .additions import Additions, add_additions
from .running import add_inputs, fail_if_any, open_inputs, prepare_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_additions(parser)
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help=".csv, .tsv, .jsonl, .parquet or .spacy (default: print a table)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(
    inputs: list[Path],
    text_column: str | None,
    id_column: str | None,
    model: str | None,
    overwrite: bool,
    output: Path | None,
    scheduler: str | None,
    **additions: Any,
) -> None:
    from tqdm import tqdm

    from .analysing import analyse_batch, analyse_on_cluster, batches
    from .loading import PipelineChoice
    from .outputs import open_output

    entries = open_inputs(inputs, text_column, id_column)
    if output is not None:
        prepare_output(output, entries, overwrite)
    choice = PipelineChoice.of(model, Additions(**additions))
    with open_output(output, choice.identity) as sink:
        work = batches(sink.remaining(entries))
        arguments = (choice, sink.keeps_docs)
        analysed: Iterator[list]
        if scheduler is None:
            analysed = (analyse_batch(batch, *arguments) for batch in work)
        else:
            analysed = analyse_on_cluster(work, scheduler, *arguments)
        counts = {"total": entries.count, "initial": sink.n_resumed}
        with tqdm(desc="Analysing", unit="doc", leave=output is not None, **counts) as bar:
            for results in analysed:
                sink.append(results)
                bar.update(len(results))
        n_failed, n_documents = sink.finish()
    fail_if_any(n_failed, n_documents)
