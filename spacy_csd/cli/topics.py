"""Fit a topic model on a corpus, and save it as a spaCy pipeline."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..topics.settings import METHODS, REGULARIZERS, UNITS, candidate_settings
from ..util import progress
from . import options
from .options import open_inputs, option
from .terminal import printable, tell

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..corpus.inputs import Inputs

TERMS_PRINTED, TEXTS_PRINTED = 10, 3
SWEEP_COLUMNS = {
    "kept": ("topics kept", "d"),
    "npmi": ("NPMI", ".3f"),
    "coherence": ("embedding distance", ".3f"),
}
USUAL_PASSES = ", ".join(f"{name} {count}" for name, count in METHODS.items())


def _regularizer(name: str) -> Any:
    return option("X", f"For artm, 0 to 1.  [default: {REGULARIZERS[name]}]")


def run(
    output: options.NewFolder,
    inputs: options.Paths = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    n_topics: Annotated[
        str, option("N", "A number, or several to keep the best by NPMI: 10,20,40 or 5:50:5.")
    ] = "20",
    method: Annotated[str, option("M", "lda, online or artm, or several with commas.")] = "lda",
    units: Annotated[
        str, option("U", f"What the model takes as a document: {', '.join(UNITS)}.")
    ] = "segments",
    reference: Annotated[Path | None, option("INPUT", "A corpus for frequencies and NPMI.")] = None,
    reference_column: options.TextColumn = None,
    iterations: Annotated[int | None, option("N", f"[default: {USUAL_PASSES}]")] = None,
    sparsing: Annotated[float | None, _regularizer("sparsing")] = None,
    decorrelation: Annotated[float | None, _regularizer("decorrelation")] = None,
    selection: Annotated[float | None, _regularizer("selection")] = None,
    seed: Annotated[int, option("N", "Of the random start.")] = 0,
    encoder: Annotated[
        str | None, option("NAME", "The sentence-transformers model that embeds the top words.")
    ] = None,
    table: Annotated[
        Path | None, option("FILE", "Each topic's words, quality and top texts.")
    ] = None,
    plot: Annotated[Path | None, option("FILE", "Quality against the number of topics.")] = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    import pandas

    from ..components.base import find_stage
    from ..components.pipelines import blank_pipeline
    from ..components.topics import Topics, topic_fitter
    from ..corpus.writing import WRITERS, replacing
    from ..report.plots import plot_sweep
    from ..topics.fitting import LISTING_COLUMNS, list_topics
    from .outputs import new_folder, prepare_table_and_plot, save_plot

    settings = {"units": units, "iterations": iterations, "seed": seed}
    strengths = {"sparsing": sparsing, "decorrelation": decorrelation, "selection": selection}
    methods = method.lower().split(",")
    candidates = candidate_settings(methods, _counts(n_topics), **settings, **strengths)
    sources = open_inputs(inputs, text_column, id_column, texts_only=True)
    others = (
        None
        if reference is None
        else open_inputs([reference], reference_column, None, texts_only=True)
    )
    prepare_table_and_plot(table, plot, list(filter(None, (sources, others))), overwrite)
    reader = blank_pipeline(lang or "en")
    with new_folder(output) as scratch:
        ids: list[str] = []
        docs = _read(reader, sources, ids)
        other_docs = None if others is None else _read(reader, others, [])
        fitter = topic_fitter(reader, docs, units, other_docs, encoder)
        model, sweep = fitter.sweep(candidates)
        # Not `reader`, whose vocabulary now has every name in the corpus.
        nlp = blank_pipeline(lang or "en")
        nlp.add_pipe("csd_topics")
        find_stage(nlp, Topics).fitted.set(model)
        nlp.to_disk(scratch)
    listing = list_topics(model, fitter.counts, ids)
    if table is not None:
        with replacing(table) as file:
            WRITERS[table.suffix.lower()](file, LISTING_COLUMNS, listing)
    if plot is not None:
        save_plot(plot_sweep(pandas.DataFrame(sweep)), plot)
    _print(listing, sweep)
    chosen = f"{model.settings.method} with {len(listing)} topics"
    tell(f"Saved {chosen}: spacy.load({str(output.resolve())!r})")


def _print(listing: list[dict[str, Any]], sweep: list[dict[str, Any]]) -> None:
    from ..evaluation.tables import figures_table

    for row in listing:
        words, texts = " ".join(row["words"].split()[:TERMS_PRINTED]), row["texts"][:TEXTS_PRINTED]
        print(printable(f"{row['topic']:>3}  {row['share']:>4.0%}  {words}"))
        print(printable(" " * 11 + ", ".join(f"{t['id']} ({t['share']:.0%})" for t in texts)))
    by_name = {f"{row['method']}, {row['n_topics']} topics": row for row in sweep}
    print(f"\n{figures_table(by_name, SWEEP_COLUMNS)}\n")


def _read(nlp: "Language", sources: "Inputs", ids: list[str]) -> Iterator["Doc"]:
    """A model of part of a corpus would pass for one of the whole, so any failure is an error."""
    from ..components.pipelines import tokenized

    for entry in progress(sources, "Reading", "doc", total=sources.count):
        if entry.error or len(entry.text) > nlp.max_length:
            reason = entry.error or f"It has over {nlp.max_length:,} characters; split it."
            raise ValueError(f"Cannot use {entry.id}: {reason}")
        ids.append(entry.id)
        yield tokenized(nlp, entry.text)


def _counts(text: str) -> list[int]:
    try:
        if ":" not in text:
            return sorted({int(part) for part in text.split(",")})
        first, last, *step = map(int, text.split(":"))
        if 0 < len(counts := range(first, last + 1, *step)) <= 1000:
            return list(counts)
    except (ValueError, TypeError):
        pass
    raise typer.BadParameter(f"--n-topics {text!r} is not like 20, 10,20,40 or FIRST:LAST:STEP")
