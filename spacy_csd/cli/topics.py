"""Fit a topic model on a corpus, and save it as a spaCy pipeline."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..topics.settings import METHODS, REGULARIZERS, UNITS, candidate_settings
from .running import add_sources, new_folder, open_inputs, prepare_table_and_plot, printable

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sources(parser, with_ids=True)
    add = parser.add_argument
    add("--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--lang", default="en", help="spaCy's language code (default: en)")
    add(
        "--n-topics",
        type=_counts,
        default=[20],
        metavar="N",
        help="a number (default: 20), or several to keep the best by NPMI: 10,20,40 or 5:50:5",
    )
    add(
        "--method",
        type=lambda text: text.lower().split(","),
        default=["lda"],
        metavar="M",
        help="lda (default), online or artm, or several with commas",
    )
    add(
        "--units",
        choices=UNITS,
        default="segments",
        help="what the model takes as a document (default: segments of up to 1,000 words)",
    )
    add("--reference", type=Path, metavar="INPUT", help="a corpus for frequencies and NPMI")
    add("--reference-column", metavar="C", help="its column of texts (default: the obvious one)")
    passes = ", ".join(f"{name} {count}" for name, count in METHODS.items())
    add("--iterations", type=int, metavar="N", help=f"(default: {passes})")
    for name, usual in REGULARIZERS.items():
        add(f"--{name}", type=float, metavar="X", help=f"for artm, 0 to 1 (default: {usual})")
    add("--seed", type=int, default=0, help="(default: 0)")
    add("--encoder", help="the sentence-transformers model that embeds the top words")
    add("--table", type=Path, metavar="FILE", help="each topic's words, quality and top texts")
    add("--plot", type=Path, metavar="FILE", help="quality against the number of topics")
    add("--overwrite", action="store_true", help="replace an existing table or plot")


def run(
    inputs: list[Path],
    text_column: str | None,
    id_column: str | None,
    output: Path,
    lang: str,
    n_topics: list[int],
    method: list[str],
    reference: Path | None,
    reference_column: str | None,
    encoder: str | None,
    table: Path | None,
    plot: Path | None,
    overwrite: bool,
    **settings: Any,
) -> None:
    import pandas

    from ..components.pipelines import blank_pipeline
    from ..components.sisters.topics import TopicsComponent, topic_fitter
    from ..components.stages import find_stage
    from ..corpus.writing import WRITERS, replacing
    from ..report.plots import plot_sweep
    from ..topics.fitting import LISTING_COLUMNS, list_topics

    candidates = candidate_settings(method, n_topics, **settings)
    sources = open_inputs(inputs, text_column, id_column)
    others = None if reference is None else open_inputs([reference], reference_column, None)
    prepare_table_and_plot(table, plot, list(filter(None, (sources, others))), overwrite)
    reader = blank_pipeline(lang)
    with new_folder(output) as scratch:
        ids: list[str] = []
        docs = _read(reader, sources, ids)
        other_docs = None if others is None else _read(reader, others, [])
        fitter = topic_fitter(reader, docs, settings["units"], other_docs, encoder)
        model, sweep = fitter.sweep(candidates)
        # Not `reader`, whose vocabulary now has every name in the corpus.
        nlp = blank_pipeline(lang)
        nlp.add_pipe("csd_topics")
        find_stage(nlp, TopicsComponent).slot.set(model)
        nlp.to_disk(scratch)
    listing = list_topics(model, fitter.counts, ids)
    if table is not None:
        with replacing(table) as file:
            WRITERS[table.suffix.lower()](file, LISTING_COLUMNS, listing)
    if plot is not None:
        with replacing(plot) as file:
            plot_sweep(pandas.DataFrame(sweep)).savefig(file, format=plot.suffix[1:].lower())
    _print(listing, sweep)
    chosen = f"{model.settings.method} with {len(listing)} topics"
    print(f"Saved {chosen}: spacy.load({str(output.resolve())!r})")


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
    from tqdm import tqdm

    for entry in tqdm(sources, desc="Reading", total=sources.count, unit="doc"):
        if entry.error or len(entry.text) > nlp.max_length:
            reason = entry.error or f"It has over {nlp.max_length:,} characters; split it."
            raise ValueError(f"Cannot use {entry.id}: {reason}")
        ids.append(entry.id)
        yield nlp.make_doc(entry.text)


def _counts(text: str) -> list[int]:
    try:
        if ":" not in text:
            return sorted({int(part) for part in text.split(",")})
        first, last, *step = map(int, text.split(":"))
        if 0 < len(counts := range(first, last + 1, *step)) <= 1000:
            return list(counts)
    except (ValueError, TypeError):
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not like 20, 10,20,40 or FIRST:LAST:STEP")
