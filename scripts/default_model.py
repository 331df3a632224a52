"""The model that ships in the package."""

from pathlib import Path

from spacy_csd.components.organization import as_essay, trainer_for
from spacy_csd.components.pipelines import analyse
from spacy_csd.organization.model import STORE
from spacy_csd.organization.training import Trainer

from .files import read_records, read_set
from .prepare import configured_pipeline

ESSAY_SET = 8
WORD_RANGE = (50, 2000)


def default_trainer(letters: Path) -> Trainer:
    """Set 8 is all narrative, so unscored persuasive letters teach it the order of an argument."""
    texts = [record["text"] for record in read_records(letters, "text")]
    nlp = configured_pipeline()
    unscored = [as_essay(doc) for doc in analyse(nlp, texts, "Letters")]
    return trainer_for(nlp, prompt_specific=False, word_range=WORD_RANGE, unscored=unscored)


def build_default(letters: Path, output: Path) -> None:
    trainer, data = default_trainer(letters), read_set(ESSAY_SET)
    STORE.save(trainer.fit(data.essays, data.labels), output)
    print(f"Saved the model to {output}.")
