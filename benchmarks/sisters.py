"""What the sister components add to embedding."""

from functools import partial
from itertools import pairwise

import numpy as np

from spacy_csd.components.pipelines import blank_pipeline

from .common import WARM_UP, book, essays, genre, seconds

TOPIC = "We should ban cars from cities"
DEFAULTS = {
    "segments": ("csd_segments", {}),
    "summary": ("csd_summary", {}),
    "claims": ("csd_claims", {"topic": TOPIC}),
    "claims without a topic": ("csd_claims", {}),
}
SOURCES = {
    "cohesion": ("csd_segments", {"method": "cohesion"}),
    "with WordNet": ("csd_segments", {"method": "cohesion", "thesaurus": "/usr/share/wordnet"}),
    "overlap": ("csd_summary", {"method": "overlap", "n_sentences": 3}),
    "block": ("csd_summary", {"method": "block"}),
    "query": ("csd_claims", {"method": "query"}),
}


def sisters():
    yield from _shares("the defaults", DEFAULTS, rounds=3)


def sources():
    yield from _shares("the sources' methods", SOURCES, rounds=1)


def _shares(title, components, rounds):
    """Each runs straight after the encoder, as in a pipeline, on texts that it has not seen."""
    pipelines = {name: _pipeline(*component) for name, component in components.items()}
    inputs = {
        "50 essays": essays(50 * rounds),
        "200 sentences": _parts(200, 4 * rounds),
        "2,000 sentences": _parts(2000, rounds),
    }
    for size, texts in inputs.items():
        shares = []
        for name, nlp in pipelines.items():
            times = [_timed(nlp, texts[turn::rounds], "essays" in size) for turn in range(rounds)]
            shares.append(
                f"{name} {np.median([sister / embedding for embedding, sister in times]):.1%}"
            )
        yield f"{title} on {size}, as a share of embedding", ", ".join(shares)


def _pipeline(factory, settings):
    nlp = blank_pipeline("en")
    nlp.add_pipe("csd_embeddings", config={"device": "cpu"})
    nlp.add_pipe(factory, config={"device": "cpu", **settings})
    nlp(WARM_UP + "Critics say that the thing could fail. " + genre("news", 1)[0])
    return nlp


def _parts(n_sentences, count):
    every = book(n_sentences * count).split("\n\n")
    return [" ".join(every[a:b]) for a, b in pairwise(range(0, len(every) + 1, n_sentences))]


def _timed(nlp, texts, together):
    docs = [nlp.make_doc(text) for text in texts]
    totals = np.zeros(2)
    for batch in [docs] if together else [[doc] for doc in docs]:
        totals += seconds(*(partial(stage.annotate, batch) for _, stage in nlp.pipeline), rounds=1)
    return totals
