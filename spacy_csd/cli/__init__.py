"""The `spacy-csd` command. Each subcommand imports its work only when it runs."""

from collections.abc import Sequence
from typing import Annotated

import typer

from .. import __version__
from . import analyze, evaluate, profile, report, topics, train
from .options import Quiet
from .terminal import new_app, run_app

app = new_app()
for module in (analyze, report, profile, train, evaluate, topics):
    name = module.__name__.rpartition(".")[2]
    app.command(name, help=module.__doc__, short_help=module.__doc__)(module.run)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"spacy-csd {__version__}")
        raise typer.Exit


@app.callback(help="Measure how a text is organized.")
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Both options act through their callbacks."""


def main(arguments: Sequence[str] | None = None) -> int:
    return run_app(app, "spacy-csd", arguments)
