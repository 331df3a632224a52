import json
import random

import numpy as np
import pytest
import spacy
from helpers import pipeline_of
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.training import Example
from texts import theme_lemmas, themed_corpus, themed_text

from spacy_csd import CSDVectorizer, extract_df, plot_topics, to_dict


@pytest.fixture(scope="module")
def loaded(topic_model):
    return spacy.load(topic_model)


def about(*themes, lang="en"):
    return themed_text(themes, random.Random(9), lang)


def test_more_themes_are_more_complex(loaded):
    one, two, three = (loaded(about(*range(count)))._.csd_topics for count in (1, 2, 3))
    assert (one["n_topics"], two["n_topics"]) == (1, 2)
    entropies = [measures["entropy"] for measures in (one, two, three)]
    assert entropies == pytest.approx(np.log([1, 2, 3]), abs=0.1)
    assert one["npmi_threshold"] > 0 and 0 < one["coherence_threshold"] < 1
    assert json.loads(json.dumps(two)) == two


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_initialize_fits_on_lemmas_without_stop_words(lang):
    nlp = pipeline_of("csd_topics", lang=lang)
    nlp.config["initialize"]["components"]["csd_topics"] = {"n_topics": 3, "units": "paragraphs"}
    examples = [Example.from_dict(nlp.make_doc(text), {}) for text in themed_corpus(30, lang)]
    nlp.initialize(lambda: examples)
    model = nlp.get_pipe("csd_topics").topic_model
    themes = theme_lemmas(lang)
    assert set(model.terms) == set().union(*themes)
    found = [set(top[: len(themes[0])]) for top in model.top_terms]
    assert all(theme in found for theme in themes)
    assert nlp(about(0, 2, lang=lang))._.csd_topics["n_topics"] == 2
    nlp.initialize()
    assert nlp.get_pipe("csd_topics").topic_model is model


def test_an_unfitted_component_says_how_to_fit_it():
    nlp = pipeline_of("csd_topics")
    nlp.initialize()
    with pytest.raises(ValueError, match="spacy-csd topics CORPUS --output DIR"):
        nlp("Bees fly.")


def test_a_model_of_another_language_is_refused(topic_model):
    with pytest.raises(ValueError, match="language 'en'"):
        pipeline_of(("csd_topics", {"topic_model": topic_model}), lang="ru")("Пчела.")


def test_the_data_frame(loaded, sisters):
    texts = [about(0, 1), "", "Nothing familiar."]
    frame = extract_df(loaded.pipe(texts))
    assert frame["topics_n_topics"].tolist() == [2, 0, 0]
    assert frame["topics_entropy"].isna().tolist() == [False, True, True]
    shares = frame.filter(like="topics_share_").iloc[0].tolist()
    assert shares == loaded(texts[0])._.csd_topics["distribution"]
    assert extract_df(sisters.pipe(texts))[frame.columns].equals(frame)


def test_the_vectorizer_with_a_fitted_model(topic_model, sisters, tmp_path):
    texts, features = [about(0), about(1, 2), ""], ["topics", "length"]
    vectorizer = CSDVectorizer(features=features, topic_model=topic_model, cache_dir=tmp_path)
    expected = extract_df(sisters.pipe(texts))[vectorizer.get_feature_names_out()]
    for given in (list(sisters.pipe(texts)), texts):
        np.testing.assert_array_equal(vectorizer.transform(given), expected)
    assert not any(b"hive" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_vectorizer_learns_topics_from_the_training_texts_alone():
    vectorizer = CSDVectorizer(features=["topics"], n_topics=np.int64(3), empty_value=0)
    with pytest.raises(NotFittedError, match="topic_model"):
        clone(vectorizer).transform(["Bees."])
    assert vectorizer.fit_transform(iter(themed_corpus(30))).shape == (30, 11)
    shares = clone(vectorizer).set_output(transform="pandas").fit(themed_corpus(30))
    model = make_pipeline(LogisticRegression()).fit(
        shares.transform(themed_corpus(30)).filter(like="share"), np.arange(30) % 3
    )
    held_out = shares.transform(themed_corpus(6, seed=1)).filter(like="share")
    assert model.predict(held_out).tolist() == [0, 1, 2] * 2


def test_the_plot(loaded):
    doc = loaded(about(0, 0, 1))
    widths = [bar.get_width() for bar in plot_topics(doc).axes[0].patches]
    assert widths == sorted(doc._.csd_topics["distribution"])
    assert not plot_topics(loaded("")).axes[0].patches
    assert to_dict(loaded(""))["topics_share_3"] is None
