import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
from helpers import ESSAY, SHORT, graded_stories
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from spacy_csd import CSDVectorizer, extract_df, to_dict
from spacy_csd.embedding.encoder import SentenceEncoder

TEXTS = [ESSAY, "", SHORT, "One."]
EVERYTHING = ("csd1", "csd2", "length", "organization")


@pytest.fixture
def embedded(monkeypatch):
    seen, embed = [], SentenceEncoder.embed
    monkeypatch.setattr(SentenceEncoder, "embed", lambda *a: seen.extend(a[1]) or embed(*a))
    return seen


def test_all_three_ways_give_the_same_values(nlp):
    docs = list(nlp.pipe(TEXTS))
    frame = CSDVectorizer(features=EVERYTHING).set_output(transform="pandas").fit_transform(TEXTS)
    assert frame.shape == (4, 103)
    assert frame.iloc[0, :90].to_dict() == pytest.approx(docs[0]._.csd_features, abs=1e-5)
    assert frame.iloc[1, :100].isna().all()
    rows = json.loads(json.dumps([to_dict(doc) for doc in docs], allow_nan=False))
    for other in (extract_df(docs), pd.DataFrame(rows)):
        np.testing.assert_allclose(other[frame.columns].astype(float), frame, atol=1e-5)


def test_csd2_is_averaged_over_tenths_of_the_text(nlp):
    doc = nlp(SHORT)
    expected = np.repeat(doc._.csd2, 10).reshape(10, 7).mean(axis=1)
    np.testing.assert_allclose(
        CSDVectorizer(features="csd2").transform([doc])[0], expected, atol=1e-9
    )


def test_rows_line_up_with_a_frames_index_and_gaps():
    texts = pd.Series([SHORT, None, "One."], index=[7, 3, 5], dtype="string")
    vectorizer = CSDVectorizer(sizes=[0.5], empty_value=0).set_output(transform="pandas")
    frame = vectorizer.fit_transform(texts)
    assert frame.index.tolist() == [7, 3, 5]
    assert frame["csd1_0.5_at_0.55"].tolist()[1:] == [0, 1]
    assert CSDVectorizer().transform([]).shape == (0, 90)
    assert extract_df([]).empty


def test_docs_are_neither_embedded_again_nor_changed(essay, embedded):
    assert CSDVectorizer(sizes=np.array([0.25])).transform([essay]).shape == (1, 10)
    assert (embedded, len(essay._.csd1)) == ([], 9)
    bare = spacy.blank("en")(SHORT)
    np.testing.assert_allclose(*CSDVectorizer().transform([bare, SHORT]))
    assert bare._.csd1 is None


def test_cloning_and_pickling():
    vectorizer = CSDVectorizer(sizes=[0.3], n_blocks=5).fit(TEXTS)
    expected = vectorizer.transform(TEXTS)
    assert len(pickle.dumps(vectorizer)) < 2000
    for copy in (clone(vectorizer), pickle.loads(pickle.dumps(vectorizer))):
        np.testing.assert_allclose(copy.transform(TEXTS), expected, atol=1e-5)


def test_the_cache_embeds_once_and_survives_damage(tmp_path, embedded):
    expected = CSDVectorizer(features=EVERYTHING, sizes=[0.4]).transform(TEXTS)
    CSDVectorizer(cache_dir=tmp_path).transform(TEXTS)
    embedded.clear()
    cached = CSDVectorizer(features=EVERYTHING, sizes=[0.4], cache_dir=tmp_path)
    np.testing.assert_allclose(cached.transform(TEXTS), expected, atol=1e-5)
    assert embedded == []
    for file in tmp_path.glob("*.msgpack"):
        assert b"grandfather" not in file.read_bytes()
        file.write_bytes(file.read_bytes()[:50])
    np.testing.assert_allclose(cached.transform(TEXTS), expected, atol=1e-5)


def test_in_a_parallel_grid_search_over_a_column_transformer(tmp_path):
    frame = pd.DataFrame(graded_stories(48), columns=["essay", "mark"]).assign(year=8)
    columns = ColumnTransformer(
        [("csd", CSDVectorizer(cache_dir=tmp_path), ["essay"]), ("rest", "passthrough", ["year"])]
    )
    grid = {"columntransformer__csd__sizes": [[0.3], [0.3, 0.7]]}
    model = make_pipeline(columns, StandardScaler(), SVC())
    search = GridSearchCV(model, grid, cv=2, n_jobs=2, error_score="raise")
    search.fit(frame[["essay", "year"]], frame["mark"] > 2)
    assert search.best_score_ > 0.75
    assert search.best_estimator_[0].get_feature_names_out()[0] == "csd__csd1_0.3_at_0.05"
    assert len(list(tmp_path.glob("*.msgpack"))) == frame["essay"].nunique()


@pytest.mark.parametrize(
    ("settings", "texts", "cause"),
    [
        ({}, SHORT, "not a single one"),
        ({}, [SHORT, 3], "Row 1 is of type int"),
        ({}, pd.DataFrame({"a": ["x"], "b": ["y"]}), "one column"),
        ({"features": ["csd3"]}, TEXTS, "Use some of"),
        ({"sizes": [30]}, TEXTS, "up to 1"),
    ],
)
def test_bad_input(settings, texts, cause):
    with pytest.raises(ValueError, match=cause):
        CSDVectorizer(**settings).fit_transform(texts)


def test_a_doc_without_curves_says_how_to_get_them():
    with pytest.raises(ValueError, match="add_pipe"):
        to_dict(spacy.blank("en")(SHORT))


def test_a_vectorizer_pickled_before_there_were_topics():
    old = CSDVectorizer(features=["length"])
    del old.topic_model, old.n_topics
    assert clone(old).transform(["Bees fly. They hum."]).tolist() == [[2, 4]]


def test_paths_and_numpy_numbers(other_encoder, tmp_path):
    (tmp_path / "idf.json").write_text(json.dumps({"the": 0.1, "bees": 2}))
    given = {"encoder": Path(other_encoder), "idf": tmp_path / "idf.json", "n_threads": np.int64(1)}
    plain = {"encoder": other_encoder, "idf": str(tmp_path / "idf.json"), "n_threads": 1}
    rows = [
        CSDVectorizer(measure="word", sizes=[0.5], n_blocks=np.int32(3), **settings).transform(
            [SHORT]
        )
        for settings in (given, plain)
    ]
    np.testing.assert_array_equal(*rows)
