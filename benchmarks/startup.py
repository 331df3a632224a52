"""What the package costs before it has done anything."""

from tempfile import TemporaryDirectory

from .common import in_fresh_process

# Every other plugin is loaded first, so that what remains is all that ours adds.
BLANK = """
import time, spacy
from importlib.metadata import entry_points
for point in entry_points(group="spacy_factories"):
    if not point.module.startswith("spacy_csd"):
        point.load()
start = time.perf_counter()
import spacy_csd.factories
print(time.perf_counter() - start)
"""
KERNELS = """
import time, numpy as np
from spacy_csd.significance.curves import compute_curves
from spacy_csd.significance.settings import CurveSettings
start = time.perf_counter()
compute_curves([(np.eye(20), np.ones(20))], CurveSettings())
print(time.perf_counter() - start)
"""


def startup():
    added = sorted(in_fresh_process(BLANK)[0] for _ in range(5))[2]
    yield "what being installed adds to `spacy.blank`", f"{added * 1e3:.0f} ms"
    with TemporaryDirectory() as cache:
        cold, cached = (in_fresh_process(KERNELS, NUMBA_CACHE_DIR=cache)[0] for _ in range(2))
    yield (
        "the first curves of a process",
        f"{cached:.1f} s with cached kernels, {cold:.1f} s without",
    )
