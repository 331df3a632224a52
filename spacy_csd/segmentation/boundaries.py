"""From each gap's probability of being a boundary to the boundaries themselves."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from ..util import kernel

# A window of half a segment's length should be cut if it holds a boundary with this probability.
CUT_ABOVE = 0.44
EXACTNESS = 0.1


def choose_boundaries(probabilities: np.ndarray, n_segments: int | None = None) -> list[int]:
    """The sentences that start a segment, without the first.

    A topic often shifts over several gaps, none of them likely by itself. So the choice cuts the
    windows that probably hold a boundary, spares the others, and only then prefers likely gaps.
    """
    n = len(probabilities) + 1
    count = None if n_segments is None else min(n_segments, n)
    if n == 1 or count == 1:
        return []
    if count == n:
        return list(range(1, n))
    if count is not None:
        probabilities = with_sum(probabilities, count - 1)
    width = min(n - 1, max(1, round(n / (count or probabilities.sum() + 1) / 2)))
    uncut = np.concatenate([[0], np.log1p(-0.999 * probabilities).cumsum()])
    gains = np.concatenate([[0], (1 - np.exp(uncut[width:] - uncut[:-width]) - CUT_ABOVE).cumsum()])
    bonus = EXACTNESS * width * (probabilities - 0.5)
    best = np.full(n, -np.inf)
    best[0] = 0
    if count is None:
        steps = [_extend(best, best, gains, bonus, width)] * n
    else:
        steps = []
        for _ in range(count - 1):
            fewer, best = best, np.full(n, -np.inf)
            steps.append(_extend(fewer, best, gains, bonus, width))
    boundaries = [int(best.argmax())]
    while boundaries[-1]:
        boundaries.append(int(steps.pop()[boundaries[-1]]))
    return boundaries[-2::-1]


def with_sum(probabilities: np.ndarray, total: int) -> np.ndarray:
    """All odds times one factor. Unlikely boundaries that must be would else flee to the ends."""
    log_odds = logit(probabilities.clip(1e-12, 1 - 1e-12))
    return expit(log_odds + brentq(lambda shift: expit(log_odds + shift).sum() - total, -50, 50))


@kernel
def _extend(
    fewer: np.ndarray, best: np.ndarray, gains: np.ndarray, bonus: np.ndarray, width: int
) -> np.ndarray:
    """Set the best total with a last boundary at each sentence, and return the boundary before.

    `fewer` has the totals with one boundary less, or is `best` itself if any number will do.
    """
    n_windows = len(gains) - 1
    previous = np.zeros(len(best), dtype=np.int32)
    distant = 0  # The best of the boundaries that share no window with this one.
    for last in range(1, len(best)):
        near = max(last - width, 0)
        distant = near if fewer[near] > fewer[distant] else distant
        gain = gains[min(last, n_windows)] + bonus[last - 1]
        best[last], previous[last] = fewer[distant] + gain - gains[near], distant
        for earlier in range(near + 1, last):
            total = fewer[earlier] + gain - gains[min(earlier, n_windows)]
            if total > best[last]:
                best[last], previous[last] = total, earlier
    return previous
