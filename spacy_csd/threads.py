"""How many threads the encoder and the solver use: both follow torch's setting."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def limit_threads(n_threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    if n_threads is None or n_threads == before or os.getpid() != _importing_process:
        yield
        return
    torch.set_num_threads(n_threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


# OpenMP's threads do not survive a fork, and a child that waits for them hangs. The hook also
# covers a transformer that runs before our components.
_importing_process = os.getpid()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
