"""Grouping a stream so that memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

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
