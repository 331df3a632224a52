"""From the ASAP file to analysed Docs."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_csd.components.organization import LABEL
from spacy_csd.components.pipelines import analyse
from spacy_csd.evaluation.validation import stratified_folds

from .asap import SETS, read_asap, read_folds
from .files import ESSAYS, FOLDS, PARTS, corpus_path

CONFIG = Path("configs/full.cfg")
SPLIT_SEED = 1


def read(asap: Path, folds: str) -> None:
    """Write the essays with their side of the 80/20 split, and apart from them their folds."""
    records = {}
    fold_of: dict[str, int] = {}
    for essay_set, essays in read_asap(asap).items():
        ids, texts = [essay.essay_id for essay in essays], [essay.text for essay in essays]
        labels = np.array([essay.label for essay in essays])
        in_test = stratified_folds(labels, texts, SPLIT_SEED) == 0
        records[str(essay_set)] = [
            {"id": e.essay_id, "text": e.text, "ratings": e.ratings, "label": e.label, "part": part}
            for e, part in zip(essays, np.where(in_test, "test", "train").tolist())
        ]
        if folds == "random":
            fold_of.update(zip(map(str, ids), stratified_folds(labels, texts).tolist()))
        else:
            fold_of.update(zip(map(str, ids), read_folds(Path(folds), ids)))
        print(f"Set {essay_set}: {len(essays)} essays")
    ESSAYS.parent.mkdir(exist_ok=True)
    srsly.write_json(ESSAYS, records)
    srsly.write_json(FOLDS, fold_of)


def configured_pipeline() -> spacy.Language:
    """The untrained pipeline of the config, so that its settings hold for every step."""
    return spacy.util.load_model_from_config(spacy.util.load_config(CONFIG), auto_fill=True)


def embed() -> None:
    nlp = configured_pipeline()
    records: Any = srsly.read_json(ESSAYS)
    for essay_set in SETS:
        essays = records[str(essay_set)]
        bins = {part: DocBin(store_user_data=True) for part in PARTS}
        for doc, record in zip(
            analyse(nlp, [r["text"] for r in essays], f"Set {essay_set}"), essays
        ):
            doc.cats[LABEL] = record["label"]
            doc.user_data["asap"] = {"id": record["id"], "ratings": record["ratings"]}
            bins[record["part"]].add(doc)
        for part, docs in bins.items():
            docs.to_disk(corpus_path(essay_set, part))
