"""What the slower measures and the views of a Doc cost, against the default analysis."""

import spacy_csd

from .common import essays, pipeline, seconds


def measures():
    texts = essays(4)
    pipelines = [pipeline(measure=measure) for measure in ("sentence", "word", "text")]
    default, *others = seconds(*(lambda n=nlp: list(n.pipe(texts)) for nlp in pipelines), rounds=1)
    for measure, time in zip(("word", "text"), others):
        each = time / len(texts)
        yield (
            f'an essay with `measure="{measure}"`',
            f"{time / default:.0f}× the default ({each:.1f} s)",
        )


def views():
    texts, nlp, docs = essays(50), pipeline(), []
    works = {
        "analysis": lambda: docs.extend(nlp.pipe(texts)),
        "`csd1_fit`": lambda: [doc._.csd1_fit for doc in docs],
        "`render`": lambda: spacy_csd.render(docs),
        "`extract_df`": lambda: spacy_csd.extract_df(docs),
        "`profile`": lambda: spacy_csd.profile(docs),
    }
    analysis, *others = seconds(*works.values(), rounds=1)
    shares = (f"{name} {time / analysis:.0%}" for name, time in zip(list(works)[1:], others))
    yield "reading the results of 50 essays, as a share of their analysis", ", ".join(shares)
