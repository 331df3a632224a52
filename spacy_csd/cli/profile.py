"""Show the mean and median curves of a corpus, or of each group in it."""

import argparse
import sys
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Any

from .running import add_inputs, fail_if_any, open_inputs, prepare_table_and_plot, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser, with_ids=False)
    grouping = parser.add_mutually_exclusive_group()
    grouping.add_argument("--group-column", metavar="C", help="a table's column of groups")
    grouping.add_argument("--by-input", action="store_true", help="each INPUT is a group")
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help=".png, .svg or .pdf")


def run(
    inputs: list[Path],
    text_column: str | None,
    model: str | None,
    overwrite: bool,
    group_column: str | None,
    by_input: bool,
    output: Path | None,
    plot: Path | None,
) -> None:
    from tqdm import tqdm

    from ..corpus.writing import WRITERS, replacing
    from ..features.profiles import profile
    from ..report.plots import plot_profile
    from .analysing import analyse_entries, batches
    from .loading import PipelineChoice, load_pipeline

    parts = {str(path): [path] for path in inputs} if by_input and inputs else {"all": inputs}
    sources = {
        name: open_inputs(own, text_column, None, group_column) for name, own in parts.items()
    }
    prepare_table_and_plot(output, plot, sources.values(), overwrite)
    nlp = load_pipeline(PipelineChoice.of(model))
    failed: list[bool] = []

    def analysed() -> Iterator[tuple[Any, str]]:
        for name, source in sources.items():
            for batch in batches(
                tqdm(source, desc=printable(name), total=source.count, unit="doc")
            ):
                for entry, (doc, error) in zip(batch, analyse_entries(nlp, batch)):
                    failed.append(error is not None)
                    if error is not None:
                        tqdm.write(printable(f"{entry.id}: {error}"), file=sys.stderr)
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
        with replacing(plot) as scratch:
            plot_profile(table).savefig(scratch, format=plot.suffix[1:].lower(), dpi=150)
    fail_if_any(sum(failed), len(failed))


def _summary(table: Any) -> str:
    """The means and medians, at the positions that both curves have."""
    from ..evaluation.tables import markdown_table
    from ..report.plots import shown_size

    positions = table.loc[table["curve"] == "csd2", "x"].unique()
    size = shown_size(table)
    shown = table[table["x"].isin(positions) & (table["size"].fillna(size) == size)]
    rows = [
        [printable(group), str(own["n"].iloc[0]), f"{statistic} {curve}"]
        + [f"{value:.3f}" for value in own[statistic]]
        for (group, curve), own in shown.groupby(["group", "curve"], sort=False)
        for statistic in ("mean", "median")
    ]
    header = ["group", "texts", f"size {size}; x =", *map(str, positions)]
    return markdown_table(header, rows)
