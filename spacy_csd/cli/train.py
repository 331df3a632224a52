"""Train a scorer on your own graded essays, and save it as a spaCy pipeline."""

from typing import Annotated, Literal

import typer

from . import options
from .options import option
from .terminal import inform, tell

# So that each cross-validation fold has enough essays left to train on.
MIN_ESSAYS = 40


def run(
    data: options.GradedTable,
    output: options.NewFolder,
    text_column: options.TextColumn = None,
    score_column: options.ScoreColumn = "score",
    recipe: Annotated[Literal["full", "paper"], typer.Option(help="The kind of model.")] = "full",
    any_prompt: Annotated[
        bool,
        typer.Option(
            "--any-prompt",
            help="Ignore what the essays are about, for a model that will score other prompts.",
        ),
    ] = False,
    lang: options.Lang = None,
    encoder: Annotated[
        str | None, option("NAME", "A sentence-transformers model's name or folder.")
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    from ..components.base import find_stage
    from ..components.organization import Organization
    from ..components.pipelines import blank_pipeline, new_pipeline, tokenized
    from ..corpus.inputs import read_graded
    from ..evaluation.tables import summary_tables
    from ..evaluation.validation import N_FOLDS, compare_on_folds, stratified_folds
    from ..organization.training import check_labels
    from .outputs import new_folder

    with new_folder(output) as scratch:
        texts, labels = read_graded(data, text_column, score_column, inform)
        check_labels(labels[[bool(text) for text in texts]], recipe, MIN_ESSAYS)
        nlp = new_pipeline(lang or "en", encoder=encoder)
        # Tokenized apart, or the saved vocabulary would list every name in the essays.
        reader = blank_pipeline(lang or "en")
        docs = [tokenized(reader, text) for text in texts]
        trainer, essays = find_stage(nlp, Organization).fit(
            nlp, docs, labels, recipe, not any_prompt
        )
        summaries, _ = compare_on_folds(trainer, essays, labels, stratified_folds(labels, texts))
        print(f"{len(essays)} essays, {N_FOLDS}-fold cross-validation\n")
        print(summary_tables(summaries), end="\n\n")
        nlp.meta["performance"] = {
            f"organization_{name}": summaries[recipe][name] for name in ("qwk", "exact")
        }
        nlp.to_disk(scratch)
    tell(f"Saved the {recipe} recipe, trained on all essays: spacy.load({str(output.resolve())!r})")
