"""Train a scorer on your own graded essays, and save it as a spaCy pipeline."""

import argparse
from pathlib import Path

from .running import add_graded_table, new_folder

# So that each cross-validation fold has enough essays left to train on.
MIN_ESSAYS = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_graded_table(parser)
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder"
    )
    parser.add_argument(
        "--recipe", choices=("full", "paper"), default="full", help="(default: full)"
    )
    parser.add_argument(
        "--any-prompt",
        action="store_true",
        help="ignore what the essays are about, for a model that will score other prompts",
    )
    parser.add_argument("--lang", default="en", help="spaCy's language code (default: en)")
    parser.add_argument("--encoder", help="a sentence-transformers model's name or folder")


def run(
    data: Path,
    text_column: str | None,
    score_column: str,
    output: Path,
    recipe: str,
    any_prompt: bool,
    lang: str,
    encoder: str | None,
) -> None:
    from ..components.essays import as_essay, trainer_for
    from ..components.organization import OrganizationComponent
    from ..components.pipelines import analyse, blank_pipeline, new_pipeline
    from ..components.stages import find_stage
    from ..corpus.inputs import read_graded
    from ..evaluation.tables import summary_tables
    from ..evaluation.validation import N_FOLDS, compare_on_folds, stratified_folds
    from ..organization.training import check_labels

    with new_folder(output) as scratch:
        texts, labels = read_graded(data, text_column, score_column)
        check_labels(labels[[bool(text) for text in texts]], recipe, MIN_ESSAYS)
        folds = stratified_folds(labels, texts)
        nlp = new_pipeline(lang, encoder=encoder)
        # Tokenized apart, or the saved vocabulary would list every name in the essays.
        docs = list(blank_pipeline(lang).pipe(texts))
        essays = [as_essay(doc) for doc in analyse(nlp, docs, "Analysing")]
        trainer = trainer_for(nlp, recipe=recipe, prompt_specific=not any_prompt)
        summaries, _ = compare_on_folds(trainer, essays, labels, folds)
        print(f"{len(essays)} essays, {N_FOLDS}-fold cross-validation\n")
        print(summary_tables(summaries), end="\n\n")

        find_stage(nlp, OrganizationComponent).organization_model = trainer.fit(essays, labels)
        nlp.meta["performance"] = {
            f"organization_{name}": summaries[recipe][name] for name in ("qwk", "exact")
        }
        nlp.to_disk(scratch)
    print(
        f"Saved the {recipe} recipe, trained on all essays: spacy.load({str(output.resolve())!r})"
    )
