"""How many threads a component uses, and keeping a forked child from hanging on its parent's."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch

LONGEST_WAIT = 2.0

_importing_process = os.getpid()
_has_left_main_thread = False


@contextmanager
def limit_threads(n_threads: int | None) -> Iterator[None]:
    """The encoder and the solver both follow torch's setting."""
    global _has_left_main_thread
    _has_left_main_thread |= threading.current_thread() is not threading.main_thread()
    before = torch.get_num_threads()
    if n_threads is None or n_threads == before or os.getpid() != _importing_process:
        yield
        return
    torch.set_num_threads(n_threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _let_threads_end() -> None:
    """After `join` returns, a thread still frees MKL's buffers, under a lock that a fork copies."""
    deadline = time.monotonic() + LONGEST_WAIT
    while _has_left_main_thread and _is_another_thread_busy() and time.monotonic() < deadline:
        time.sleep(0.001)


def _is_another_thread_busy() -> bool:
    with suppress(OSError):  # Only Linux has this folder, and only there does torch fork with MKL.
        for task in Path("/proc/self/task").iterdir():
            with suppress(OSError):
                state = (task / "stat").read_bytes().rpartition(b") ")[2][:1]
                if state in (b"R", b"D") and int(task.name) != threading.get_native_id():
                    return True
    return False


# OpenMP's threads do not survive a fork, and a child that waits for them hangs. The hook also
# covers a transformer that runs before our components.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_let_threads_end, after_in_child=lambda: torch.set_num_threads(1))
