"""Running batches on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from ..util import Result, T, import_extra
from .terminal import warn

BATCHES_PER_WORKER = 3
SECONDS_BETWEEN_CHECKS = 2
TO_RESUME = "With --output, the same command then goes on where this one stopped."


def map_on_cluster(
    work: Callable[[T], Result], batches: Iterable[T], scheduler: str, patience: float
) -> Iterator[Result]:
    """In order, with only a few batches under way. Dask reruns those of a worker that dies."""
    distributed = import_extra("distributed", "dask")
    # The client would log a traceback when it loses the scheduler, besides raising.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with distributed.Client(scheduler, set_as_default=False) as client:
        under_way: deque = deque()
        try:
            for batch in batches:
                under_way.append(client.submit(partial(work, batch), pure=False))
                while len(under_way) > BATCHES_PER_WORKER * max(1, len(client.nthreads())):
                    yield _result(client, under_way.popleft(), patience)
            while under_way:
                yield _result(client, under_way.popleft(), patience)
        except distributed.KilledWorker as error:
            raise OSError(
                "One batch made several workers die, perhaps for lack of memory. Give them more. "
                + TO_RESUME
            ) from error
        except Exception as error:  # Its kind depends on what the client was doing just then.
            is_cut_off = isinstance(error, CancelledError | distributed.comm.CommClosedError)
            if not is_cut_off and client.status == "running":
                raise
            raise OSError(f"The connection to {scheduler} was lost. {TO_RESUME}") from error


def _result(client: Any, future: Any, patience: float) -> Any:
    """The batch is already submitted, so that a cluster that grows on demand starts a worker."""
    idle_since = None
    while True:
        with suppress(TimeoutError):
            return future.result(timeout=SECONDS_BETWEEN_CHECKS)
        if future.done():
            return future.result()
        if client.nthreads():
            idle_since = None
        elif idle_since is None:
            idle_since = monotonic()
            warn(f"The cluster has no workers. Waiting up to {patience:g} s for one.")
        elif monotonic() - idle_since >= patience:
            raise OSError(
                f"The cluster has no workers. Start some, or raise --worker-timeout. {TO_RESUME}"
            )
