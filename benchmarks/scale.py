"""Long texts."""

from unittest.mock import patch

import numpy as np

from spacy_csd.significance import estimate
from spacy_csd.significance.curves import compute_curves
from spacy_csd.significance.settings import CurveSettings

from .common import book, in_fresh_process, peer_encoder, pipeline, seconds, sentences

ONE_BOOK = """
from benchmarks.common import *
nlp, text = pipeline(), book({})
print(*seconds(lambda: nlp(text), rounds=1), peak_gigabytes())
"""


def long_text():
    text, nlp, peer = book(2000), pipeline(), peer_encoder()
    every, docs = sentences(text), []
    encode, ours = seconds(lambda: peer.encode(every), lambda: docs.append(nlp(text)))
    results = docs[0]._
    with patch.object(estimate, "MAX_EXACT_EDGES", np.inf):
        [exact] = compute_curves(
            [(results.csd_embeddings, results.csd_sent_words)], CurveSettings()
        )
    errors = [
        np.abs(results.csd1[c] - curve).mean() / np.ptp(curve) for c, curve in exact.csd1.items()
    ]
    _, peak = in_fresh_process(ONE_BOOK.format(2000))
    yield (
        f"one text of {len(every):,} sentences",
        f"{ours / encode:.1f}× the time of `encode` ({ours:.0f} s), {peak:.1f} GB, curve error "
        f"{np.mean(errors):.2%} of the range (worst size {max(errors):.2%})",
    )


def limit():
    every, peer = sentences(book(9_990)), peer_encoder()
    [encode] = seconds(lambda: peer.encode(every), rounds=1)
    ours, peak = in_fresh_process(ONE_BOOK.format(9_990))
    yield (
        f"one text of {len(every):,} sentences",
        f"{ours / encode:.1f}× the time of `encode` ({ours:.0f} s), {peak:.1f} GB",
    )
