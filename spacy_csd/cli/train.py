"""Train a scorer on your own graded essays, and save it as a spaCy pipeline."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from .running import add_graded_table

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
    from ..components.essays import as_essay, find_stage, trainer_for
    from ..components.organization import OrganizationComponent
    from ..components.pipelines import analyse, new_pipeline
    from ..corpus.graded import read_graded
    from ..evaluation.tables import summary_tables
    from ..evaluation.validation import N_FOLDS, compare_on_folds, stratified_folds
    from ..organization.training import check_labels

    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"{output} already exists. Choose a new folder, or remove that one.")
    texts, labels = read_graded(data, text_column, score_column)
    check_labels(labels[[bool(text) for text in texts]], recipe, MIN_ESSAYS)
    folds = stratified_folds(labels, texts)
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)

    # Saved beside the output and then moved, so that no half-written pipeline is left.
    with TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        nlp = new_pipeline(lang, encoder=encoder)
        essays = [as_essay(doc) for doc in analyse(nlp, texts, "Analysing")]
        trainer = trainer_for(nlp, recipe=recipe, prompt_specific=not any_prompt)
        summaries, _ = compare_on_folds(trainer, essays, labels, folds)
        print(f"{len(essays)} essays, {N_FOLDS}-fold cross-validation\n")
        print(summary_tables(summaries), end="\n\n")

        find_stage(nlp, OrganizationComponent).organization_model = trainer.fit(essays, labels)
        nlp.meta["performance"] = {
            f"organization_{name}": summaries[recipe][name] for name in ("qwk", "exact")
        }
        nlp.to_disk(Path(scratch) / "pipeline")
        if output.exists():
            for entry in (Path(scratch) / "pipeline").iterdir():
                entry.rename(output / entry.name)
        else:
            (Path(scratch) / "pipeline").rename(output)
    print(f"Saved the {recipe} recipe, trained on all essays: spacy.load({str(output)!r})")
