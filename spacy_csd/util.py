"""Helpers that every layer uses."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")


def batch_by_weight(
    items: Iterable[T], weight: Callable[[T], float], budget: float, max_items: int | None = None
) -> Iterator[list[T]]:
    """Yield consecutive items, closing a batch as soon as its weight reaches `budget`."""
    batch: list[T] = []
    total = 0.0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= budget or len(batch) == max_items:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch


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


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first call, without the GIL, and cache beside the source or for the user."""
    from numba import njit

    try:
        return njit(function, nogil=True, cache=True, error_model="numpy", **options)
    except RuntimeError:  # Numba found no writable folder at all.
        return njit(function, nogil=True, error_model="numpy", **options)


# Sums may be reordered, which lets them use SIMD and moves only their last digits.
vectorized_kernel = partial(kernel, fastmath={"reassoc", "contract"})
