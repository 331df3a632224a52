"""The whole analysis, against `SentenceTransformer.encode` alone and against a plain script."""

import math
from functools import partial
from itertools import combinations

import numpy as np
import ot
import spacy

from scripts.files import read_records
from spacy_csd.components.base import find_stage
from spacy_csd.components.organization import Organization
from spacy_csd.components.pipelines import tokenized
from spacy_csd.components.sentences import ensure_sentences

from .common import data_path, essays, genre, peer_encoder, pipeline, seconds, sentences

HOSTILE = (
    "!",
    "_",
    "! ",
    "a.",
    "a\n",
    "a-\n",
    "a[1]",
    "\u200b",
    '"a." ',
    "1. ",
    "References\n",
    "Li 2\n",
)


def share_of_encode(ours, encode, count):
    return f"{ours / encode:.2f}× the time of `encode` ({ours / count * 1e3:,.0f} ms each)"


def stream():
    texts = essays(200)
    every = [sentence for text in texts for sentence in sentences(text)]
    peer, pipelines = peer_encoder(), {p: pipeline(precision=p) for p in ("float32", "fast")}
    docs = {}

    def run(precision):
        docs[precision] = list(pipelines[precision].pipe(texts))

    encode, default, fast = seconds(
        lambda: peer.encode(every), lambda: run("float32"), lambda: run("fast")
    )
    yield "200 Set 8 essays, score included", share_of_encode(default, encode, len(texts))
    same = np.mean(
        [a._.organization_score == b._.organization_score for a, b in zip(*docs.values())]
    )
    yield (
        'the same with `precision="fast"`',
        f"{encode / fast:.1f}× as fast as `encode`, {same:.1%} of scores unchanged",
    )
    scorer = find_stage(pipelines["float32"], Organization)
    [scoring] = seconds(lambda: list(scorer.pipe(docs["float32"])))
    yield "what scoring adds to embeddings and curves", f"{scoring / (default - scoring):.1%}"


def reading():
    """Finding the body, paragraphs and sentences, and putting them on the Doc."""

    def find(texts):
        rounds = [[tokenized(nlp, text) for text in texts] for _ in range(3)]
        return min(seconds(partial(find_in, docs), rounds=1)[0] for docs in rounds)

    def find_in(docs):
        for doc in docs:
            ensure_sentences(doc)

    nlp = pipeline()
    persuade = read_records(data_path("essays/persuade.jsonl.gz"), "text")
    for name, texts in {
        "100 PERSUADE essays": [record["text"] for record in persuade[-100:]],
        "100 Set 8 essays": essays(100),
        "5 chapters of novels": genre("narrative", 5),
    }.items():
        [whole] = seconds(lambda texts=texts: list(nlp.pipe(texts)), rounds=2)
        yield f"reading {name}", f"{find(texts) / whole:.1%} of the pipeline's time"
    growth = {
        unit: np.divide(*(find([unit * (size // len(unit))]) for size in (200_000, 20_000)))
        for unit in HOSTILE
    }
    worst = max(growth, key=growth.get)
    yield "reading ten times as much hostile text", f"at most {growth[worst]:.0f}× ({worst!r})"


def single():
    texts, nlp, peer = essays(40), pipeline(), peer_encoder()
    split = [sentences(text) for text in texts]
    encode, ours = seconds(lambda: list(map(peer.encode, split)), lambda: list(map(nlp, texts)))
    yield "one `nlp(essay)` call", share_of_encode(ours, encode, len(texts))


def papers():
    texts, nlp, peer = genre("scholarly", 20), pipeline(), peer_encoder()
    every = [sentence for text in texts for sentence in sentences(text)]
    encode, ours = seconds(lambda: peer.encode(every), lambda: list(nlp.pipe(texts)))
    yield "20 scholarly papers", share_of_encode(ours, encode, len(texts))


def plain_curves(text, splitter, encoder):
    """CSD-1 and the sentences' significance, as one would first write them."""
    spans = [(s.text, sum(not (t.is_space or t.is_punct) for t in s)) for s in splitter(text).sents]
    vectors = encoder.encode([span for span, words in spans if words]).astype(float)
    mass = np.array([words for _, words in spans if words], float)
    costs, n, rng = ot.dist(vectors, metric="euclidean"), len(mass), np.random.default_rng(0)

    def score(block):
        return 1 / (1 + ot.emd2(mass[block] / mass[block].sum(), mass / mass.sum(), costs[block]))

    curves = [[score([index]) for index in range(n)]]
    for size in (max(1, tenths * n // 10) for tenths in range(1, 10)):
        if math.comb(n, size) <= 1000:
            blocks = map(list, combinations(range(n), size))
        else:
            blocks = (rng.choice(n, size, replace=False) for _ in range(1000))
        curves.append(sorted(map(score, blocks), reverse=True))
    return curves


def script():
    texts, nlp, peer = essays(30), pipeline(), peer_encoder()
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    plain, ours = seconds(
        lambda: [plain_curves(text, splitter, peer) for text in texts],
        lambda: list(nlp.pipe(texts)),
    )
    yield "30 Set 8 essays", f"{plain / ours:.0f}× as fast as a sentence-transformers + POT script"
