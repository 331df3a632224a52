import numpy as np
import pandas as pd
import pytest
from helpers import SHORT, graded_stories, pipeline, write_table
from scipy import stats

from spacy_csd import extract_df, plot_profile, profile
from spacy_csd.cli import main

STORIES = [(text, "long" if score > 2 else "$hort $tory") for text, score in graded_stories(40)]


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(text for text, _ in STORIES))


def test_statistics_match_scipy(nlp, docs):
    groups = [group for _, group in STORIES]
    table = profile(iter([*docs, nlp("")]), [*groups, "long"]).query("group == 'long'")
    features = extract_df(docs)[np.array(groups) == "long"]
    for name, query in (("csd1_0.3_at_0.25", "size == 0.3"), ("csd2_at_0.25", "curve == 'csd2'")):
        [row] = table.query(f"{query} and x == 0.25").to_dict("records")
        values = features[name]
        assert (row["n"], row["mean"], row["median"]) == pytest.approx(
            (20, values.mean(), values.median())
        )
        mean_band = stats.ttest_1samp(values, 0).confidence_interval()
        assert (row["mean_low"], row["mean_high"]) == pytest.approx(tuple(mean_band))
        median_band = stats.quantile_test(values).confidence_interval()
        assert (row["median_low"], row["median_high"]) == pytest.approx(tuple(median_band))


def test_one_text_has_no_bands(docs):
    table = profile(docs[:1])
    assert table["mean"].notna().all() and table[["mean_low", "median_low"]].isna().all(axis=None)
    assert len(plot_profile(table).axes[1].lines) == 2


def test_mistakes(nlp, docs):
    for arguments, cause in (
        ((docs, ["a"]), "fewer groups"),
        ((docs[:1], ["a", "b"]), "more groups"),
        (([nlp("")],), "no text with words"),
        (
            ([docs[0], pipeline(measure="text", sizes=[1])(SHORT)],),
            "different encoders or measures",
        ),
    ):
        with pytest.raises(ValueError, match=cause):
            profile(*arguments)


def test_the_command(docs, tmp_path, capsys):
    data = str(write_table(tmp_path / "a.csv", [["text", "Kind"], *STORIES]))
    output, plot = tmp_path / "profile.csv", tmp_path / "profile.png"
    options = ["--group-column", "kind", "--output", str(output), "--plot", str(plot)]
    assert main(["profile", data, *options]) == 0
    expected = profile(docs, [group for _, group in STORIES])
    pd.testing.assert_frame_equal(pd.read_csv(output), expected, atol=1e-5)
    assert plot.read_bytes().startswith(b"\x89PNG")

    (tmp_path / "b.txt").write_text(SHORT)
    assert main(["profile", data, str(tmp_path / "b.txt"), "--by-input"]) == 0
    rows = [line.split("|")[1:4] for line in capsys.readouterr().out.splitlines()[2:]]
    assert [int(count) for _, count, _ in rows] == [40] * 4 + [1] * 4
