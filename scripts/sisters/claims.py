"""Inducing the shipped lexicon, training the default ranker, and comparing the methods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, precision_recall_curve
from spacy.language import Language
from spacy.tokens import Doc

from spacy_csd.claims.concept import WORD
from spacy_csd.claims.english import CUES
from spacy_csd.claims.features import Embed, Tones, Topic, beyond_topic, describe, embed_typical
from spacy_csd.claims.model import STORE, ClaimModel
from spacy_csd.components.base import find_stage
from spacy_csd.components.claims import Claims, induce_lexicon, sentence_words
from spacy_csd.components.encoders import pipeline_encoder
from spacy_csd.components.sentences import as_prose, ensure_sentences
from spacy_csd.evaluation.tables import figures_table
from spacy_csd.text.prose import Prose
from spacy_csd.util import progress

from ..files import data_sets, publish, read_records
from .data import REPORTING, TRAINING, doc_of, mean_interval, pipeline_with

CUTOFFS = (5, 10, 20, 50)
RANDOM_DRAWS = 50
# The baseline's cue words are those of reporting, taking sides, possibility and obligation.
BASELINE_CUES, CUE_BONUS = frozenset().union(*CUES[:4]), 0.1
COLUMNS = {
    "map": ("MAP", ".3f"),
    "map_interval": ("95% interval", ".2f"),
    **{f"p{k}": (f"P@{k}", ".2f") for k in CUTOFFS},
    "pooled_map": ("pooled MAP", ".3f"),
    "precision": ("precision", ".2f"),
    "recall": ("recall", ".2f"),
}

Rows = list[dict[str, Any]]


# The spread that each kind of input is given, which sets how far its weights may grow.
FEATURE_SCALE, VECTOR_SCALE, SHORTLIST_SCALE = 0.12, 0.6, 3.0


# Harm and benefit come first.
TONE_SEEDS = (
    "harmful dangerous damage cruel unfair threat problem bad wrong suffering",
    "beneficial helpful improve advantage good effective valuable useful essential benefit",
    "causes leads reduces increases promotes prevents encourages creates enables undermines",
    "announced founded published introduced established launched reported held signed passed",
    "argue claim believe contend suggest assert",
)


def fit_tones(words: Iterable[str], embed: Embed) -> Tones:
    known = sorted(word for word in words if word.isascii())
    vectors = embed(known)
    mean = vectors.mean(axis=0)
    seeds = np.array([embed(tone.split()).mean(axis=0) - mean for tone in TONE_SEEDS])
    return Tones(" ".join(known), ((vectors - mean) @ seeds.T).astype(np.float16))


class Labelled(NamedTuple):
    text: Prose
    topic: Topic
    labels: np.ndarray
    # Sentences that a ranker has picked have more claims than articles, so their own intercept.
    is_shortlist: bool


def fit_claims(
    examples: Sequence[Labelled], typical: np.ndarray, tones: Tones, fingerprint: str
) -> ClaimModel:
    features = np.vstack(
        [describe(example.text, example.topic, typical, tones) for example in examples]
    )
    vectors = np.vstack([beyond_topic(example.text, example.topic) for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    shortlisted = np.concatenate(
        [np.full(len(example.labels), example.is_shortlist) for example in examples]
    )

    def fit(inputs: np.ndarray) -> np.ndarray:
        scale = np.full(inputs.shape[1], VECTOR_SCALE)
        scale[: features.shape[1]] = FEATURE_SCALE / (features.std(axis=0) + 1e-6)
        mean = inputs.mean(axis=0)
        design = np.column_stack([(inputs - mean) * scale, SHORTLIST_SCALE * shortlisted])
        regression = LogisticRegression(max_iter=1000, tol=1e-6).fit(design, labels)
        weights = regression.coef_[0, :-1] * scale
        return np.append(weights, regression.intercept_[0] - mean @ weights)

    both = np.hstack([features, vectors])
    tuned = fit(both)
    scores = expit(both @ tuned[:-1] + tuned[-1])
    precision, recall, cuts = precision_recall_curve(labels[~shortlisted], scores[~shortlisted])
    best = (precision * recall / (precision + recall + 1e-12))[:-1].argmax()
    return ClaimModel(fingerprint, tuned, fit(features), tones, round(float(cuts[best]), 2))


def claim_lexicon(articles: Path, parser: str, output: Path) -> None:
    """Each article's first sentence is its title, which names its concept."""
    tagger = spacy.load(parser, exclude=["parser", "ner", "lemmatizer"])
    docs, concepts = [], []
    for record in progress(read_records(articles, "sentences"), articles.name, "article"):
        title, *body = record["sentences"]
        words = WORD.findall(title.partition("(")[0])
        # The last word is what a person, and much else, is mostly called by.
        names = [" ".join(words), *words[-1:]]
        ensure_sentences(whole := doc_of(tagger, body)[0])
        found = zip(whole._.csd_sents, sentence_words(whole, names))
        docs.append(doc_of(tagger, [span.text for span, seen in found if seen.mentions])[0])
        concepts.append(names)
    lexicon = induce_lexicon(tagger.pipe(docs, batch_size=16), concepts)
    if not lexicon:
        raise ValueError(f"No word in {articles} is typical of what follows 'that' and a title.")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(lexicon) + "\n", encoding="utf-8")
    print(f"Saved {len(lexicon)} words to {output}.")


def train_claims(folder: Path, output: Path) -> None:
    nlp, examples = pipeline_with("csd_embeddings"), []
    encoder = pipeline_encoder(nlp).backend
    for file in data_sets(folder).values():
        for topic, rows in progress(_by_topic(file)[TRAINING], file.name, "topic"):
            doc, kept = _analysed(nlp, rows)
            labels = np.array([row["label"] for row in kept])
            [embedded] = Topic.embed_all([topic], encoder.embed)
            examples.append(Labelled(as_prose(doc), embedded, labels, "doc_id" not in rows[0]))
    tones = fit_tones(encoder.vocabulary.whole_words(), encoder.embed)
    typical = embed_typical(encoder.embed)
    STORE.save(fit_claims(examples, typical, tones, encoder.fingerprint), output)
    print(f"Saved the model to {output}.")


def evaluate_claims(folder: Path) -> None:
    """Each topic's own sentences are ranked, and then those of all topics together."""
    nlp, query = pipeline_with("csd_claims"), pipeline_with("csd_claims", method="query")
    figures, tables = {}, {}
    for name, file in data_sets(folder).items():
        topics = _by_topic(file)[REPORTING]
        doc, rows = _analysed(nlp, [row for _, of_topic in topics for row in of_topic])
        labels = np.array([row["label"] for row in rows])
        rankings, marks = defaultdict(list), defaultdict(list)
        for topic, _ in progress(topics, name, "topic"):
            doc._.csd_claim_topic, on_topic = (
                topic,
                np.array([row["topic"] == topic for row in rows]),
            )
            claims = labels * on_topic
            for method, scores, threshold in _scores(nlp, query, doc):
                if claims.any():  # Average precision is undefined without a claim.
                    pooled = ranking_figures(claims, scores)[0]
                    rankings[method].append(
                        [*ranking_figures(labels[on_topic], scores[on_topic]), pooled]
                    )
                if threshold is not None:
                    marked = on_topic & (scores > threshold)
                    marks[method].append([claims[marked].sum(), marked.sum(), claims.sum()])
        figures[name] = {m: _figures(np.array(ranks), marks[m]) for m, ranks in rankings.items()}
        heading = f"{name}: the {len(rankings['default'])} of {len(topics)} topics with a claim"
        tables[heading] = figures_table(figures[name], COLUMNS)
    publish("claims", figures, tables)


def ranking_figures(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Average precision, and precision at each cutoff or at the end. Ties fall at random."""
    rng, draws = np.random.default_rng(0), []
    for _ in range(1 if len(set(scores)) == len(scores) else RANDOM_DRAWS):
        ranked = labels[np.lexsort((rng.random(len(scores)), -scores))]
        average = average_precision_score(ranked, -np.arange(len(ranked)))
        draws.append([average, *(ranked[:cutoff].mean() for cutoff in CUTOFFS)])
    return np.mean(draws, axis=0)


def _by_topic(file: Path) -> list[tuple[str, Rows]]:
    rows = sorted(read_records(file, "topic", "sentence", "label"), key=lambda row: row["topic"])
    return [(topic, list(of_topic)) for topic, of_topic in groupby(rows, lambda row: row["topic"])]


def _analysed(nlp: Language, rows: Rows) -> tuple[Doc, Rows]:
    """The sentences as one Doc, and the rows of those that have a word."""
    doc, starts = doc_of(nlp, [row["sentence"] for row in rows])
    places = np.searchsorted(starts, [span.start for span in nlp(doc)._.csd_sents])
    return doc, [rows[place] for place in places]


def _scores(
    nlp: Language, query: Language, doc: Doc
) -> Iterator[tuple[str, np.ndarray, float | None]]:
    """Each method's scores, and its threshold if it marks claims."""

    def scored_by(pipeline: Language) -> np.ndarray:
        return np.array([span._.csd_claim_score for span in pipeline(doc)._.csd_sents])

    model, embed = find_stage(nlp, Claims).ranker.require(), pipeline_encoder(nlp).backend.embed
    text, [topic] = as_prose(doc), Topic.embed_all([doc._.csd_claim_topic], embed)
    yield "default", scored_by(nlp), model.threshold
    general = model.probabilities(text, topic, embed_typical(embed), "")
    yield "default, as for other encoders", general, model.threshold
    yield "query", scored_by(query), 0
    similarity = text.vectors @ topic.whole
    cued = np.array([not BASELINE_CUES.isdisjoint(words) for words in text.tokens])
    yield "similarity and cue words", similarity + CUE_BONUS * cued, None
    yield "similarity to the topic", similarity, None
    yield "random", np.zeros(len(text)), None


def _figures(rankings: np.ndarray, marks: list) -> dict[str, Any]:
    names = ["map", *(f"p{k}" for k in CUTOFFS), "pooled_map"]
    figures = dict(zip(names, rankings.mean(axis=0).tolist()))
    figures["map_interval"] = mean_interval(rankings[:, 0])
    if marks:
        right, marked, claims = np.sum(marks, axis=0)
        figures.update(precision=right / max(1, marked), recall=right / claims)
    return figures
