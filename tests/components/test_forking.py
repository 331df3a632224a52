import sys

import pytest
from helpers import run_python

FORK_AS_THREADS_END = """
import os, signal, threading, spacy, torch

nlp = spacy.blank("en")
nlp.add_pipe("csd_summary", config={"method": "overlap"})
square = torch.ones(300, 300)
for _ in range(150):
    together = threading.Barrier(24)
    work = lambda: (nlp(""), square @ square, together.wait())
    threads = [threading.Thread(target=work) for _ in range(together.parties)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    if not (child := os.fork()):
        signal.alarm(20)
        square @ square
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0, "A child hung."
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems start processes afresh")
def test_a_child_that_is_forked_as_threads_end_can_compute():
    run_python("-c", FORK_AS_THREADS_END, OMP_NUM_THREADS="1")
