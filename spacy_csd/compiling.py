"""How this package's kernels are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first call, without the GIL, and cache beside the source or for the user."""
    try:
        return njit(function, nogil=True, cache=True, error_model="numpy", **options)
    except RuntimeError:  # Numba found no writable folder at all.
        return njit(function, nogil=True, error_model="numpy", **options)


# Sums may be reordered, which lets them use SIMD and moves only their last digits.
vectorized_kernel = partial(kernel, fastmath={"reassoc", "contract"})
