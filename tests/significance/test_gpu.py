"""The CUDA path without a GPU: run in Numba's simulator, and compiled by NVIDIA's compiler."""

from importlib.util import find_spec

import numpy as np
import pytest
from helpers import run_python

from spacy_csd.significance.curves import solver_for
from spacy_csd.significance.transport import solve_on_cpu

pytestmark = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs a cuda extra")

SIMULATE = """
import numpy as np
from spacy_csd.significance import gpu
from spacy_csd.significance.curves import compute_curves
from spacy_csd.significance.settings import CurveSettings

launches = []
launch = gpu.solve_on_gpu
gpu.solve_on_gpu = lambda problems, index: launches.append(len(problems)) or launch(problems, index)
gpu.MIN_BLOCKS, gpu.MAX_SENTENCES, gpu.WORKSPACE_BYTES = 1, 70, 100_000
rng = np.random.default_rng(0)
texts = [(rng.normal(size=(n, 5)), rng.integers(1, 30, n)) for n in (7, 0, 80, 66, 1, 20)]
settings = CurveSettings(sizes=[0.1, 0.5, 0.8], n_blocks=4)
pairs = zip(compute_curves(texts, settings, "cuda"), compute_curves(texts, settings, "cpu"))
for on_gpu, on_cpu in pairs:
    for size, curve in on_cpu.csd1.items():
        np.testing.assert_allclose(on_gpu.csd1[size], curve, rtol=0, atol=1e-12)
print(launches)
"""

COMPILE = """
from types import SimpleNamespace
from numba import boolean, cuda, float64, int64, uint32
from numba.cuda import dispatcher
from spacy_csd.significance.gpu import solve_blocks_kernel

dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(8, 0))
floats, whole = float64[::1], int64[::1]
signature = (float64[:, ::1], floats, floats, whole, whole, boolean[::1], whole,
             uint32[:, ::1], int64[:, ::1], floats)
kernel = solve_blocks_kernel.py_func
print(cuda.compile_ptx(kernel, signature, cc=(8, 0), device=False, abi="numba")[0])
"""


def test_simulated_gpu_solves_several_documents_in_one_launch():
    assert run_python("-c", SIMULATE, NUMBA_ENABLE_CUDASIM="1").stdout.strip() == "[10]"


def test_the_kernel_compiles_to_ptx():
    assert ".visible .entry" in run_python("-c", COMPILE).stdout


def test_a_numpy_that_numba_cuda_cannot_use_leaves_the_blocks_to_the_cpu(monkeypatch):
    monkeypatch.delattr(np, "row_stack")
    with pytest.warns(UserWarning, match="solved on the CPU"):
        assert solver_for("cuda") is solve_on_cpu
