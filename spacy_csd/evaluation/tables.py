"""Figures as Markdown tables that also line up in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

Columns = Mapping[str, tuple[str, str]]  # Key of a summary -> heading and format.

AGREEMENT: Columns = {
    "qwk": ("QWK", ".3f"),
    "qwk_interval": ("95% interval", ".2f"),
    "exact": ("exact", ".1%"),
    "within_half": ("±0.5", ".1%"),
    "within_one": ("±1", ".1%"),
    "f1_macro": ("macro F1", ".2f"),
    "f1_weighted": ("weighted F1", ".2f"),
    "refused": ("unscored", "d"),
}
ASSESSMENT: Columns = {
    "pearson": ("r", ".2f"),
    "pearson_beyond_length": ("r beyond length", ".2f"),
    "smd": ("SMD", "+z.2f"),
    "prmse": ("PRMSE", "z.2f"),
    "one_rater_qwk": ("QWK, one rater", "z.2f"),
    "one_rater_exact": ("exact, one rater", ".1%"),
    "coverage": ("in 80% interval", ".1%"),
}


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def figures_table(summaries: Mapping[str, Mapping[str, Any]], columns: Columns) -> str:
    """A row for each summary, and a column for each figure that one of them has."""
    keys = [key for key in columns if any(s.get(key) is not None for s in summaries.values())]
    rows = [
        [name, *(_cell(summary.get(key), columns[key][1]) for key in keys)]
        for name, summary in summaries.items()
    ]
    rows = [row for row in rows if any(row[1:])]
    return markdown_table(["", *(columns[key][0] for key in keys)], rows)


def summary_tables(summaries: Mapping[str, Mapping[str, Any]]) -> str:
    return "\n\n".join(figures_table(summaries, columns) for columns in (AGREEMENT, ASSESSMENT))


def confusion_table(summary: Mapping[str, Any]) -> str:
    levels = [f"{level:g}" for level in summary["confusion"]["levels"]]
    rows = [[level, *map(str, row)] for level, row in zip(levels, summary["confusion"]["counts"])]
    return markdown_table(["label \\ score", *levels], rows)


def _cell(value: Any, spec: str) -> str:
    if isinstance(value, list):
        return " to ".join(format(end, f"z{spec}") for end in value)
    return "" if value is None else format(value, spec)
