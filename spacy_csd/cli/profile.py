"""Show the mean and median curves of a corpus, or of each group in it."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

import typer

from ..util import progress
from . import options
from .options import open_inputs, option
from .terminal import fail_if_any, printable, warn


def run(
    inputs: options.Paths = None,
    text_column: options.TextColumn = None,
    group_column: Annotated[str | None, option("C", "A table's column of groups.")] = None,
    by_input: Annotated[bool, typer.Option("--by-input", help="Each INPUT is a group.")] = False,
    output: Annotated[Path | None, option("FILE", ".csv, .tsv, .xlsx, .jsonl or .parquet.")] = None,
    plot: Annotated[Path | None, option("FILE", ".png, .svg or .pdf.")] = None,
    overwrite: options.Overwrite = False,
    model: options.Model = None,
    lang: options.Lang = None,
    quiet: options.Quiet = False,
) -> None:
    if by_input and group_column is not None:
        raise typer.BadParameter("Use --by-input or --group-column, not both.")

    from ..components.embeddings import script_notes
    from ..corpus.writing import WRITERS, replacing
    from ..features.profiles import profile
    from ..report.plots import plot_profile
    from .outputs import prepare_table_and_plot, save_plot
    from .pipeline import PipelineChoice, analyse_entries, batches, load_pipeline

    parts = {str(path): [path] for path in inputs} if by_input and inputs else {"all": inputs}
    sources = {
        name: open_inputs(paths, text_column, None, group_column, texts_only=True)
        for name, paths in parts.items()
    }
    prepare_table_and_plot(output, plot, sources.values(), overwrite)
    nlp = load_pipeline(PipelineChoice(model, lang).resolved())
    failed: list[bool] = []

    def analysed() -> Iterator[tuple[Any, str]]:
        for name, source in sources.items():
            for batch in batches(progress(source, printable(name), "doc", total=source.count)):
                for entry, (doc, error) in zip(batch, analyse_entries(nlp, batch)):
                    failed.append(error is not None)
                    if error is not None:
                        warn(f"{entry.id}: {error}")
                    for note in script_notes(doc):
                        warn(f"{entry.id} is left out. {note['message']}")
                    yield doc, (entry.group or "(none)") if group_column else name

    docs, groups = tee(analysed())
    table = profile((doc for doc, _ in docs), (group for _, group in groups))
    if output is None:
        print(_summary(table))
    else:
        columns = dict.fromkeys(table.columns, float) | {"group": str, "curve": str, "n": int}
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        with replacing(output) as scratch:
            WRITERS[output.suffix.lower()](scratch, columns, rows)
    if plot is not None:
        save_plot(plot_profile(table), plot, dpi=150)
    fail_if_any(sum(failed), len(failed))


def _summary(table: Any) -> str:
    """The means and medians, at the positions that both curves have."""
    from ..evaluation.tables import markdown_table
    from ..report.plots import shown_size

    positions = table.loc[table["curve"] == "csd2", "x"].unique()
    size = shown_size(table)
    shown = table[table["x"].isin(positions) & (table["size"].fillna(size) == size)]
    rows = [
        [printable(group), str(points["n"].iloc[0]), f"{statistic} {curve}"]
        + [f"{value:.3f}" for value in points[statistic]]
        for (group, curve), points in shown.groupby(["group", "curve"], sort=False)
        for statistic in ("mean", "median")
    ]
    header = ["group", "texts", f"size {size}; x =", *map(str, positions)]
    return markdown_table(header, rows)
