"""What the commands share."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path


def run_command(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> int:
    """Call the parsed `run` with the other options. Bad input ends in a message, not a trace."""
    options = vars(parser.parse_args(arguments))
    try:
        options.pop("run")(**options)
    except (ValueError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    return 0


def add_graded_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a CSV, TSV or Excel file")
    for name, holds in (("text", "essays"), ("score", "scores")):
        parser.add_argument(
            f"--{name}-column",
            default=name,
            metavar="C",
            help=f"the column with the {holds} (default: {name})",
        )
