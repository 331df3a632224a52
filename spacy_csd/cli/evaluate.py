"""Compare a trained pipeline's scores with the scores in a table."""

import argparse
from pathlib import Path

from .running import add_graded_table

MAX_CONFUSION_LEVELS = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="DIR", help="a pipeline's folder or package name")
    add_graded_table(parser)


def run(pipeline: str, data: Path, text_column: str | None, score_column: str) -> None:
    import numpy as np
    import spacy

    from ..components.pipelines import predict
    from ..corpus.inputs import read_graded
    from ..evaluation.metrics import correlation
    from ..evaluation.predictions import Predictions, summarize
    from ..evaluation.tables import confusion_table, summary_tables

    texts, labels = read_graded(data, text_column, score_column)
    predictions, n_words, model = predict(spacy.load(pipeline), texts, "Scoring")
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
