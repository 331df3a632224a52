"""Compare a trained pipeline's scores with the scores in a table."""

from typing import Annotated

import typer

from . import options
from .terminal import inform

MAX_CONFUSION_LEVELS = 15


def run(
    pipeline: Annotated[
        str, typer.Argument(metavar="DIR", help="A pipeline's folder or package name.")
    ],
    data: options.GradedTable,
    text_column: options.TextColumn = None,
    score_column: options.ScoreColumn = "score",
    lang: options.Lang = None,
    quiet: options.Quiet = False,
) -> None:
    import numpy as np

    from ..components.pipelines import predict
    from ..corpus.inputs import read_graded
    from ..evaluation.metrics import correlation
    from ..evaluation.predictions import Predictions, summarize
    from ..evaluation.tables import confusion_table, summary_tables
    from .pipeline import load_saved

    texts, labels = read_graded(data, text_column, score_column, inform)
    predictions, n_words, model = predict(load_saved(pipeline, lang), texts, "Scoring")
    commonest = np.full(len(labels), model.scale.commonest)
    systems = {"pipeline": predictions, "commonest label": Predictions.plain(commonest, commonest)}
    summaries = {name: summarize(each, labels, n_words) for name, each in systems.items()}
    summaries["word count"] = {"pearson": correlation(labels, np.log1p(n_words))}
    print(f"{len(labels)} essays\n\n{summary_tables(summaries)}")
    if len(summaries["pipeline"]["confusion"]["levels"]) <= MAX_CONFUSION_LEVELS:
        print(f"\n{confusion_table(summaries['pipeline'])}")
    low, high = model.scale.levels[[0, -1]]
    if outside := int(((labels < low) | (labels > high)).sum()):
        print(
            f"\n{outside} of the table's scores are outside the model's scale, {low:g} to {high:g}."
        )
