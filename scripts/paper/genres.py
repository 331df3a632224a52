"""CSD-2 by genre (Figure 7), and telling a text's genre from it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from spacy.tokens import Doc

from spacy_csd.significance.curves import binned, compute_curves
from spacy_csd.significance.settings import CurveSettings

from .corpus import Result, cloud_of

N_BINS = 10
N_FOLDS = 5
MATCHED_SENTENCES = 15


def csd2_table(table: Any) -> Result:
    """From the table of `profile`."""
    csd2 = table[table["curve"] == "csd2"]
    rows = {
        f"{genre}, {statistic}": dict(zip(map(str, part["x"]), part[statistic]))
        for genre, part in csd2.groupby("group", sort=False)
        for statistic in ("mean", "median")
    }
    return Result(rows, {str(x): (str(x), ".2f") for x in csd2["x"].unique()})


def tell_genres(genres: Mapping[str, Sequence[Doc]]) -> Result:
    """Five-fold accuracy of an SVC with default settings."""
    whole = {g: [(d._.csd2, d._.csd_sent_words) for d in docs] for g, docs in genres.items()}
    matched = {
        genre: [_thinned(doc) for doc in docs if len(doc._.csd2) >= MATCHED_SENTENCES]
        for genre, docs in genres.items()
    }
    rows = {
        "whole texts": _accuracies(whole),
        f"{MATCHED_SENTENCES} evenly spaced sentences of each": _accuracies(matched),
    }
    columns = {
        "texts": ("texts", "d"),
        "profile": ("CSD-2", ".1%"),
        "positions": ("key positions alone", ".1%"),
        "length": ("length alone", ".1%"),
        "both": ("CSD-2 and length", ".1%"),
        "commonest": ("commonest genre", ".1%"),
    }
    return Result(rows, columns)


def _thinned(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Thinning keeps the opening and the closing, which cutting would not."""
    rows = np.linspace(0, len(doc._.csd2) - 1, MATCHED_SENTENCES).round().astype(int)
    text = cloud_of(doc, rows)
    return compute_curves([text], CurveSettings(sizes=(1.0,)))[0].csd2, text[1]


def _accuracies(genres: Mapping[str, list[tuple[np.ndarray, np.ndarray]]]) -> dict[str, float]:
    usable = {genre: texts for genre, texts in genres.items() if len(texts) >= N_FOLDS}
    if len(usable) < 2:
        return {}
    labels = [genre for genre, texts in usable.items() for _ in texts]
    texts = [text for of_genre in usable.values() for text in of_genre]
    profiles = np.array([binned(csd2, N_BINS) for csd2, _ in texts])
    lengths = np.log([(len(words), words.sum()) for _, words in texts])
    features = {
        "profile": profiles,
        "positions": np.array([binned(1.0 * (csd2 != 0), N_BINS) for csd2, _ in texts]),
        "length": lengths,
        "both": np.hstack([profiles, lengths]),
    }
    folds = StratifiedKFold(N_FOLDS, shuffle=True, random_state=0)
    model = make_pipeline(StandardScaler(), SVC())
    return {
        "texts": len(texts),
        **{
            name: cross_val_score(model, x, labels, cv=folds).mean() for name, x in features.items()
        },
        "commonest": max(map(len, usable.values())) / len(texts),
    }
