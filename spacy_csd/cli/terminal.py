"""Running a command, and what it says on the terminal."""

import io
import sys
from collections.abc import Sequence
from contextvars import copy_context

import typer

from ..util import QUIET


def new_app() -> typer.Typer:
    # Rich would slow the help down, and read users' text as markup.
    return typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def run_app(app: typer.Typer, name: str, arguments: Sequence[str] | None) -> int:
    """The exit status. Bad input ends in a message, not a trace."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a character.
    command = typer.main.get_command(app)
    try:
        # A context of its own, so that --quiet ends with the command.
        copy_context().run(command.main, arguments, name, windows_expand_args=False)
    except SystemExit as end:
        return int(end.code or 0)
    except (ValueError, OSError) as error:
        warn(f"Error: {error}")
        return 1
    return 0


def tell(message: str) -> None:
    """What was done, unless the user asked for quiet."""
    if not QUIET.get():
        print(printable(message))


def inform(message: str) -> None:
    """As `tell`, but apart from the results."""
    if not QUIET.get():
        warn(message)


def warn(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """Users' text must not move the cursor or set a terminal's title."""
    return "".join(character if character.isprintable() else " " for character in text)


def fail_if_any(n_failed: int, n_documents: int) -> None:
    if n_failed:
        raise ValueError(f"{n_failed} of {n_documents} documents could not be analysed.")
