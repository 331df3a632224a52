"""Topic models against gensim's, and the commands that fit and use them."""

import io
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import srsly

from spacy_csd import CSDVectorizer
from spacy_csd.cli import main
from spacy_csd.components.pipelines import blank_pipeline
from spacy_csd.components.topics import topic_fitter
from spacy_csd.topics.fitting import FITTERS
from spacy_csd.topics.model import top_terms
from spacy_csd.topics.settings import TopicSettings

from .common import essays, genre, seconds


def topics():
    """The same counts go to each, and our NPMI on the corpus itself judges all."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel, LdaMulticore

    for name, texts in (("news", genre("news", 200)), ("papers", genre("scholarly", 200))):
        nlp = blank_pipeline("en")
        fitter = topic_fitter(nlp, nlp.pipe(texts), "segments")
        matrix = fitter.counts.matrix
        bags = list(Sparse2Corpus(matrix, documents_columns=False))

        def ours(seed, matrix=matrix, **settings):
            chosen = TopicSettings(seed=seed, **settings)
            return FITTERS[chosen.method](matrix, chosen)[0]

        def peer(seed, kind=LdaModel, bags=bags, **settings):
            return kind(bags, num_topics=20, random_state=seed, **settings).get_topics().T

        fits = {
            "gensim, 10 passes": partial(peer, passes=10),
            "its multicore": partial(peer, kind=LdaMulticore, passes=10, workers=2),
            "gensim, 1 pass": peer,
            "`lda`": ours,
            "`lda`, 20 iterations": partial(ours, iterations=20),
            "`online`": partial(ours, method="online"),
            "`artm`": partial(ours, method="artm"),
        }
        ours(0, method="artm", iterations=1)
        results = {label: _fit(fit, fitter) for label, fit in fits.items()}
        unit = results["gensim, 10 passes"][0]
        cells = (
            f"{label} {time / unit:.2f}× ({npmi:.3f})" for label, (time, npmi) in results.items()
        )
        size = f"{matrix.sum():,.0f} content words"
        yield (
            f"20 topics in 200 {name} ({size}): time (NPMI)",
            "; ".join(cells) + f". 1× is {unit:.1f} s",
        )


def _fit(fit, fitter):
    """Means over three seeds."""
    fitted = []
    times = [seconds(lambda s=seed: fitted.append(fit(s)), rounds=1) for seed in range(3)]
    tops = [top for phi in fitted for top in top_terms(phi, fitter.counts.terms)]
    return np.mean(times), np.mean([fitter.reference.npmi(top) for top in tops])


def commands():
    texts = essays(200)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        srsly.write_jsonl(corpus := folder / "essays.jsonl", ({"text": text} for text in texts))

        def run(*arguments):
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                assert main(list(map(str, arguments))) == 0

        run("topics", corpus, "--output", folder / "warm", "--iterations", 1)
        [fitting] = seconds(lambda: run("topics", corpus, "--output", folder / "model"), rounds=1)
        analyze = partial(run, "analyze", corpus, "--output", folder / "rows.csv", "--overwrite")
        sisters = ("--with", "segments,summary,claims", "--topic-model", folder / "model")
        vectorizer = CSDVectorizer(features=["topics"], topic_model=folder / "model")
        plain, with_all, features = seconds(
            analyze, partial(analyze, *sisters), partial(vectorizer.transform, texts)
        )
    yield (
        "200 essays, against plain `analyze`",
        f"with four sisters {with_all / plain:.2f}×, `spacy-csd topics` {fitting / plain:.2f}×, "
        f"`CSDVectorizer` for topics alone {features / plain:.2f}×",
    )
