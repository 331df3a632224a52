"""Libraries that only some users need."""

from importlib import import_module
from typing import Any


class MissingExtraError(ValueError):
    """A ValueError, so that commands report it as they do bad input."""


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs {module}, which comes with spacy-csd's {extra!r} extra. In the checkout, "
            f'run: pip install ".[{extra}]"'
        ) from error
