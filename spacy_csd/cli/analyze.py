"""Score documents and extract their features, one row for each."""

from functools import partial
from pathlib import Path
from typing import Annotated

from ..util import progress
from . import options
from .options import open_inputs, option
from .terminal import fail_if_any


def run(
    inputs: options.Paths = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    output: Annotated[
        Path | None,
        option("FILE", ".csv, .tsv, .xlsx, .jsonl, .parquet or .spacy, in place of a table."),
    ] = None,
    overwrite: options.Overwrite = False,
    model: options.Model = None,
    lang: options.Lang = None,
    sisters: options.Sisters = None,
    summary_sentences: options.SummarySentences = None,
    topic: options.Topic = None,
    topic_model: options.TopicModel = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")] = None,
    worker_timeout: Annotated[
        float, option("SECONDS", "How long to wait while the cluster has no workers.", min=0)
    ] = 60,
    quiet: options.Quiet = False,
) -> None:
    from .cluster import map_on_cluster
    from .outputs import open_output, prepare_output
    from .pipeline import PipelineChoice, analyse_batch, batches

    entries = open_inputs(inputs, text_column, id_column)
    if output is not None:
        prepare_output(output, entries, overwrite)
    asked = (tuple(sisters or ()), summary_sentences, topic, topic_model)
    choice = PipelineChoice(model, lang, *asked).resolved()
    with open_output(output, choice.identity) as sink:
        work = partial(analyse_batch, choice=choice, keep_docs=sink.keeps_docs)
        remaining = batches(sink.remaining(entries))
        analysed = (
            map(work, remaining)
            if scheduler is None
            else map_on_cluster(work, remaining, scheduler, worker_timeout)
        )
        counts = {"total": entries.count, "initial": sink.n_resumed}
        with progress(None, "Analysing", "doc", leave=output is not None, **counts) as bar:
            for results in analysed:
                sink.append(results)
                bar.update(len(results))
        n_failed, n_documents = sink.finish()
    fail_if_any(n_failed, n_documents)
