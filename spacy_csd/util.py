"""Helpers that every layer uses. Importing them costs nothing."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from threading import RLock
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")

QUIET = ContextVar("quiet", default=False)


class SetupError(OSError, ValueError):
    """The fault is the pipeline's or the installation's, so another document would fail too."""


class ForkSafeLock:
    """A lock that a forked child finds open, whichever thread held it in the parent."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self._lock = RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *error: object) -> None:
        self._lock.release()


# One for all data: transformers changes global state while it loads a model.
LOADING = ForkSafeLock()


class Lazy(Generic[T]):
    """Data that is loaded on first use. That is tried once, however many threads and texts ask."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._loaded: list[T] = []
        self._failure: str | None = None

    def get(self) -> T:
        if not self._loaded:
            with LOADING:
                if self._failure is not None:
                    raise SetupError(self._failure)
                try:
                    self._loaded = self._loaded or [self._load()]
                except (OSError, ValueError) as error:
                    self._failure = str(error)
                    raise SetupError(self._failure) from error
        return self._loaded[0]

    def set(self, value: T) -> None:
        self._loaded = [value]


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


def together_or_alone(
    work: Callable[[list[T]], Iterable[Result]], batch: list[T]
) -> Iterator[Result | Exception]:
    """Each item's result. If the batch fails, each is tried alone and may get its error."""
    try:
        results: list[Result | Exception] = list(work(batch))
    except SetupError:
        raise
    except Exception as error:
        results = [error] if len(batch) == 1 else []
    yield from results or (result for item in batch for result in together_or_alone(work, [item]))


def progress(items: Iterable[T] | None, title: str, unit: str, **options: Any) -> Any:
    """A tqdm bar, which shows only on a terminal."""
    from tqdm import tqdm

    return tqdm(items, desc=title, unit=unit, disable=QUIET.get() or None, **options)


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise SetupError(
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


def check_format(found: Any, newest: int, what: str) -> None:
    if found not in range(1, newest + 1):
        raise ValueError(
            f"{what} is stored in format {found!r}, and this release of spacy-csd reads up to "
            f"format {newest}. Upgrade spacy-csd to the release that wrote it, or a later one."
        )


def is_whole(value: Any, lowest: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= lowest


def checked_count(setting: str, count: Any, if_none: str) -> int | None:
    if count is not None and not is_whole(count, 1):
        raise ValueError(
            f"{setting}={count!r} is not a number of {setting.removeprefix('n_')}. "
            f"Use a positive whole number, or None for {if_none}."
        )
    return count


def checked_share(setting: str, share: Any) -> float | None:
    is_number = isinstance(share, int | float) and not isinstance(share, bool)
    if share is not None and not (is_number and 0 <= share <= 1):
        raise ValueError(f"{setting}={share!r} is not valid. Use a number from 0 to 1.")
    return share


def check_seed(seed: Any) -> None:
    if not is_whole(seed, 0) or seed >= 2**32:
        raise ValueError(f"seed={seed!r} is not valid. Use a whole number, 0 to 2**32 - 1.")
