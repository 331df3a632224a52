"""A scikit-learn transformer from texts to CSD features."""

import json
import os
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..components.embeddings import script_notes
from ..components.pipelines import blank_pipeline, new_pipeline, tokenized
from ..components.topics import Topics, topic_fitter
from ..corpus.documents.markup import without_markup
from ..organization.model import FIRST_MODEL
from ..significance.curves import feature_names
from ..significance.settings import DEFAULT_SIZES, CurveSettings
from ..topics.settings import TopicSettings
from ..util import LOADING
from .cache import analyse_with_cache
from .rows import CSD2_NAMES, to_dict, topic_names

DOCS_PER_BATCH = 128
FIXED_GROUPS = {
    "csd2": CSD2_NAMES,
    "length": ["n_sentences", "n_words"],
    "organization": ["organization_estimate"],
}
GROUPS = ["csd1", *FIXED_GROUPS, "topics"]
PIPELINE_SETTINGS = ("idf", "encoder", "precision", "body_only", "device", "n_threads")


class CSDVectorizer(TransformerMixin, BaseEstimator):
    """One row of features for each text or Doc.

    `features` names groups: "csd1", "csd2", "length", "organization" and "topics". Only the last
    needs `fit`, which learns `n_topics` topics, and not even that if `topic_model` names a folder.
    A value that a text does not have, such as any curve of an empty one, is `empty_value`. With
    `cache_dir`, each text is embedded once across fits and processes. The other settings are those
    of the `csd` component.
    """

    # A vectorizer that was pickled by 0.1.0 has none of these.
    body_only: bool = True
    topic_model: str | Path | None = None
    n_topics: int = 20

    def __init__(
        self,
        *,
        features: Sequence[str] = ("csd1",),
        sizes: Sequence[float] = DEFAULT_SIZES,
        n_blocks: int | str | None = "auto",
        sampler: str = "uniform",
        measure: str = "sentence",
        seed: int = 0,
        idf: str | Path | None = None,
        lang: str = "en",
        encoder: str | Path | None = None,
        precision: str = "float32",
        device: str | None = None,
        n_threads: int | None = None,
        empty_value: float = np.nan,
        cache_dir: str | Path | None = None,
        topic_model: str | Path | None = None,
        n_topics: int = 20,
        body_only: bool = True,
    ) -> None:
        self.features = features
        self.sizes = sizes
        self.n_blocks = n_blocks
        self.sampler = sampler
        self.measure = measure
        self.seed = seed
        self.idf = idf
        self.lang = lang
        self.encoder = encoder
        self.precision = precision
        self.device = device
        self.n_threads = n_threads
        self.empty_value = empty_value
        self.cache_dir = cache_dir
        self.topic_model = topic_model
        self.n_topics = n_topics
        self.body_only = body_only

    def fit(self, X: Any, y: Any = None) -> Self:
        if self._learns_topics:
            settings = TopicSettings(_plain(self.n_topics), seed=_plain(self.seed))
            nlp = blank_pipeline(self.lang)
            docs = _as_docs(X, nlp)
            fitter = topic_fitter(
                nlp, docs, settings.units, None, _plain(self.encoder), bool(self.body_only)
            )
            self.topic_model_ = fitter.fit(settings)
        self.get_feature_names_out()
        return self

    def fit_transform(self, X: Any, y: Any = None, **params: Any) -> np.ndarray:
        texts = list(X) if isinstance(X, Iterator) else X  # Fitting would use them up.
        return self.fit(texts, y).transform(texts)

    def transform(self, X: Any) -> np.ndarray:
        needs_curves = self._groups != ["topics"]
        nlp = self._pipeline() if needs_curves else blank_pipeline(self.lang)
        topics = self._topics(nlp) if "topics" in self._groups else None
        names = self._names(topics)
        rows = [np.empty((0, len(names)))]
        for batch in minibatch(_as_docs(X, nlp), DOCS_PER_BATCH):
            if self.cache_dir is None or not needs_curves:
                docs = list(nlp.pipe(batch))
            else:
                docs = analyse_with_cache(nlp, batch, Path(self.cache_dir).expanduser())
            for note in chain.from_iterable(map(script_notes, docs)):
                warnings.warn(f"Some texts get no features. {note['message']}", stacklevel=1)
            if topics is not None:
                topics.annotate(docs)
            rows.append(np.array([[row[n] for n in names] for row in map(to_dict, docs)], float))
        return np.nan_to_num(np.vstack(rows), nan=self.empty_value)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        topics = self._topics(blank_pipeline(self.lang)) if "topics" in self._groups else None
        return np.array(self._names(topics), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self._learns_topics
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    @property
    def _groups(self) -> list[str]:
        chosen = [self.features] if isinstance(self.features, str) else list(self.features)
        if not chosen or not set(chosen) <= set(GROUPS):
            raise ValueError(f"features={self.features!r} is not valid. Use some of {GROUPS}.")
        if self.topic_model is not None and "topics" not in chosen:
            raise ValueError('topic_model serves the "topics" features. Add them to features.')
        return list(dict.fromkeys(chosen))

    @property
    def _learns_topics(self) -> bool:
        return "topics" in self.features and self.topic_model is None

    def _topics(self, nlp: Language) -> Topics:
        folder = _plain(self.topic_model)
        component = Topics(nlp.vocab, "csd_topics", folder, bool(self.body_only))
        if folder is None:
            check_is_fitted(self, "topic_model_", msg="The topics need `fit`, or a topic_model.")
            component.fitted.set(self.topic_model_)
        return component

    def _names(self, topics: Topics | None) -> list[str]:
        sizes = self._curve_settings().sizes
        groups = {"csd1": [name for size in sizes for name in feature_names(size)], **FIXED_GROUPS}
        if topics is not None:
            groups["topics"] = topic_names(len(topics.topic_model.prior))
        return [name for group in self._groups for name in groups[group]]

    def _curve_settings(self) -> CurveSettings:
        values = (self.sizes, self.n_blocks, self.sampler, self.measure, self.seed)
        return CurveSettings(*map(_plain, values))

    def _pipeline(self) -> Language:
        settings = {name: _plain(getattr(self, name)) for name in PIPELINE_SETTINGS}
        # A classifier pickled with an older vectorizer has learned the older estimates.
        scorer = "default" if "body_only" in vars(self) else str(FIRST_MODEL)
        settings["organization_model"] = scorer if "organization" in self.features else None
        settings = vars(self._curve_settings()) | settings
        with LOADING:
            return _shared_pipeline(str(self.lang), json.dumps(settings))


def _plain(value: Any) -> Any:
    """A parameter grid often holds paths, and NumPy's numbers and arrays. spaCy takes none."""
    return os.fspath(value) if isinstance(value, os.PathLike) else np.asarray(value).tolist()


@lru_cache(maxsize=2)
def _shared_pipeline(lang: str, settings: str) -> Language:
    """Clones share a pipeline. It is loaded here, so that one that fails is not kept."""
    nlp = new_pipeline(lang, **json.loads(settings))
    nlp("")
    return nlp


def _as_docs(texts: Any, nlp: Language) -> Iterator[Doc]:
    if isinstance(texts, str | Doc):
        raise ValueError("Pass a list of texts or Docs, not a single one.")
    if getattr(texts, "ndim", 1) == 2:
        if texts.shape[1] != 1:
            raise ValueError(f"Pass one column of texts, not {texts.shape[1]}.")
        texts = np.asarray(texts, dtype=object)[:, 0]
    for index, text in enumerate(texts):
        if isinstance(text, Doc):
            yield text.copy()
        elif isinstance(text, str):
            yield tokenized(nlp, without_markup(str(text)))
        elif text is None or str(text) in ("nan", "<NA>"):  # An empty cell of a data frame.
            yield nlp.make_doc("")
        else:
            raise ValueError(f"Row {index} is of type {type(text).__name__}, not a text or a Doc.")
