"""The paper's transformed beta curve (section 5), fitted to a CSD-1 curve.

LC(x) = a * (1 - I_x(alpha, beta)) + b,    a, b >= 0,  a + b <= 1,  0 < alpha, beta < 1
"""

from functools import lru_cache

import numpy as np
from scipy.optimize import least_squares
from scipy.special import betainc, betaln

MAX_POINTS = 200
EDGE = 1e-3  # Keeps alpha and beta strictly inside their range.


def beta_curve(x: np.ndarray, a: float, b: float, alpha: float, beta: float) -> np.ndarray:
    return a * (1 - betainc(alpha, beta, x)) + b


def fit_curve(curve: np.ndarray) -> dict[str, float] | None:
    """The least-squares fit to a descending curve of N scores at x = j / N; None if it is empty.

    `left` and `right` are where the L, M and R segments meet: outside them the fitted curve falls
    faster than it does on average.
    """
    if not len(curve):
        return None
    ranks = np.unique(np.linspace(0, len(curve) - 1, MAX_POINTS).round().astype(int))
    return dict(_fit(tuple((ranks + 1) / len(curve)), tuple(curve[ranks])))


def r_squared(values: np.ndarray, fitted: np.ndarray) -> float:
    return float(1 - ((values - fitted) ** 2).mean() / values.var())


# `doc._.csd1_fit[c]` asks for every size each time that it is read.
@lru_cache(maxsize=64)
def _fit(positions: tuple[float, ...], scores: tuple[float, ...]) -> dict[str, float]:
    x, y = np.array(positions), np.array(scores)
    spread = float(np.ptp(y))
    if spread < 1e-9:
        level = float(np.clip(y[0], 0, 1))
        flat = {"a": 0.0, "b": level, "alpha": 0.5, "beta": 0.5}
        return {**flat, "r2": float(abs(level - y[0]) < 1e-9), "left": 0.0, "right": 1.0}

    # With a as a share of 1 - b, every constraint is a bound.
    def parameters(free: np.ndarray) -> dict[str, float]:
        share, b, alpha, beta = free.tolist()
        return {"a": share * (1 - b), "b": b, "alpha": alpha, "beta": beta}

    bottom = float(np.clip(y[-1], 0, 1 - 1e-9))
    best = least_squares(
        lambda free: (beta_curve(x, **parameters(free)) - y) / spread,
        [min(1.0, spread / (1 - bottom)), bottom, 0.4, 0.4],
        bounds=([0, 0, EDGE, EDGE], [1, 1, 1 - EDGE, 1 - EDGE]),
        x_scale="jac",
    )
    fit = parameters(best.x)
    left, right = _segment_ends(fit["alpha"], fit["beta"])
    return {**fit, "r2": r_squared(y, beta_curve(x, **fit)), "left": left, "right": right}


def _segment_ends(alpha: float, beta: float) -> tuple[float, float]:
    """Where the beta density, which is U-shaped, crosses 1."""
    x = np.linspace(0, 1, 2001)[1:-1]
    log_density = (alpha - 1) * np.log(x) + (beta - 1) * np.log1p(-x) - betaln(alpha, beta)
    middle = x[log_density <= max(0, log_density.min())]
    return float(middle[0]), float(middle[-1])
