import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_csd.organization.scope import Scale


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        ([1, 2, 2.5], [1, 1.5, 2, 2.5]),
        ([0.1, 0.2, 0.4], [0.1, 0.2, 0.3, 0.4]),
        ([0, 1], [0, 1]),
        ([50, 65, 90], [50, 65, 90]),
    ],
)
def test_a_regular_scale_is_filled_in(labels, levels):
    assert Scale.of(np.array(labels, float)).levels.tolist() == levels


@given(
    st.sets(st.integers(-5, 20), min_size=2),
    st.sets(st.integers(-3000, 3000), min_size=2, max_size=20),
)
def test_containing_keeps_order_and_nearest_level(labels, hundredths):
    scale = Scale.of(np.array(list(labels), float))
    estimates = np.array(sorted(hundredths)) / 100 + 0.001
    contained = scale.contain(estimates)
    assert (np.diff(contained) > 0).all()
    assert min(labels) <= contained[0] and contained[-1] <= max(labels)
    nearest = scale.levels[np.abs(estimates[:, None] - scale.levels).argmin(axis=1)]
    np.testing.assert_array_equal(scale.nearest(contained), nearest)
