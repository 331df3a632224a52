"""The `spacy-csd` command. Each subcommand imports its work only when it runs."""

import argparse
from collections.abc import Sequence

from . import analyze, evaluate, profile, report, topics, train
from .running import run_command


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="spacy-csd", description="Measure how a text is organized."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (analyze, report, profile, train, evaluate, topics):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return run_command(parser, arguments)
