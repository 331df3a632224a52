import numpy as np
import pytest
from helpers import pot_distance, run_python, unit_vectors
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_csd.components.threads import limit_threads
from spacy_csd.significance.blocks import choose_blocks
from spacy_csd.significance.transport import Cloud, Problem, solve_on_cpu

POINTS = {
    "random": unit_vectors,
    "tied": lambda rng, n: np.eye(n),
    "lattice": lambda rng, n: rng.integers(3, size=(n, 2)).astype(float),
    "line": lambda rng, n: rng.random((n, 1)),
    "duplicated": lambda rng, n: unit_vectors(rng, 4)[rng.integers(4, size=n)],
    "nearly duplicated": lambda rng, n: (
        unit_vectors(rng, 3)[rng.integers(3, size=n)] + 1e-8 * unit_vectors(rng, n)
    ),
}
MASSES = {
    "words": lambda rng, n: rng.integers(1, 40, n),
    "equal": lambda rng, n: np.ones(n),
    "very unequal": lambda rng, n: 10 ** rng.uniform(-6, 6, n),
}


def check_against_pot(points, masses, n, size, seed):
    rng = np.random.default_rng(seed)
    vectors, mass = POINTS[points](rng, n), MASSES[masses](rng, n)
    blocks = choose_blocks(n, size, 4, seed)
    [ours] = solve_on_cpu([Problem(Cloud(vectors, mass), blocks)])
    expected = [pot_distance(vectors, mass, block) for block in blocks]
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("points", POINTS)
@pytest.mark.parametrize("masses", MASSES)
@settings(max_examples=40)
@given(n=st.integers(1, 45), share=st.floats(0, 1), seed=st.integers(0, 10**6))
def test_matches_pot(points, masses, n, share, seed):
    check_against_pot(points, masses, n, max(1, round(share * n)), seed)


@pytest.mark.parametrize("points", POINTS)
@pytest.mark.parametrize("n", [63, 64, 65, 128, 129, 210])
def test_matches_pot_where_the_bit_sets_span_several_words(points, n):
    for masses, size in zip(MASSES, (n // 10, n // 2, n - n // 3)):
        check_against_pot(points, masses, n, size, seed=n)


def test_thread_count_changes_nothing():
    rng = np.random.default_rng(0)
    cloud = Cloud(unit_vectors(rng, 50), rng.integers(1, 30, 50))
    problems = [Problem(cloud, choose_blocks(50, size, 700, 0)) for size in (1, 5, 25)]
    results = []
    for n_threads in (1, 3):
        with limit_threads(n_threads):
            results.append(np.concatenate(solve_on_cpu(problems)))
    np.testing.assert_array_equal(*results)


def test_duplicates_are_exactly_zero_apart():
    vectors = unit_vectors(np.random.default_rng(0), 2, 384).astype(np.float32)[[0, 1, 0]]
    assert Cloud(vectors, np.ones(3)).distances[0, 2] == 0


@pytest.mark.parametrize(
    ("vectors", "mass", "cause"),
    [
        ([[0.0], [np.nan]], [1, 1], "finite"),
        ([[0.0], [1.0]], [1, 0], "positive"),
        ([[0.0], [1.0]], [1], "n masses"),
    ],
)
def test_bad_clouds_are_refused(vectors, mass, cause):
    with pytest.raises(ValueError, match=cause):
        Cloud(np.array(vectors), np.array(mass))


KERNEL_SCRIPT = """
import numpy as np
from spacy_csd.significance.simplex import solve_blocks
distance = solve_blocks(1 - np.eye(2), 1.0, np.ones(2), np.array([[True, False]]))[0]
print(round(distance, 9), sum(solve_blocks.stats.cache_hits.values()))
"""


def test_kernels_are_cached_when_the_install_cannot_be_written(tmp_path):
    import shutil

    import spacy_csd

    copy = shutil.copytree(
        spacy_csd.__path__[0], tmp_path / "spacy_csd", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in the folder's place stops root too.
    (copy / "significance/__pycache__").touch()
    (tmp_path / "blocked").touch()

    def run(cache):
        home = str(tmp_path / cache)
        return run_python("-c", KERNEL_SCRIPT, cwd=tmp_path, XDG_CACHE_HOME=home, HOME=home).stdout

    assert [run("home"), run("home"), run("blocked")] == ["0.5 0\n", "0.5 1\n", "0.5 0\n"]
