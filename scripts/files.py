"""Where the steps keep their results, relative to the project's folder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.tokens import Doc, DocBin

from spacy_csd.components.organization import LABEL, as_essay
from spacy_csd.organization.essay import Essay

ESSAYS = Path("corpus/essays.json")
FOLDS = Path("corpus/folds.json")
PARTS = ("train", "test")


def corpus_path(essay_set: int, part: str) -> Path:
    return Path(f"corpus/set{essay_set}-{part}.spacy")


def pipeline_path(essay_set: int, recipe: str) -> Path:
    return Path(f"training/set{essay_set}-{recipe}/model-best")


def fold_model_path(essay_set: int, index: int) -> Path:
    return Path(f"training/set{essay_set}-folds/{index}")


def read_docs(essay_set: int, part: str) -> Iterator[Doc]:
    return DocBin().from_disk(corpus_path(essay_set, part)).get_docs(spacy.blank("en").vocab)


@dataclass(frozen=True)
class EssaySet:
    """The essays of the 80% part, followed by those of the 20%."""

    texts: list[str]
    essays: list[Essay]
    labels: np.ndarray
    ratings: list[list[float]]
    folds: np.ndarray
    in_test: np.ndarray


def read_set(essay_set: int) -> EssaySet:
    folds: Any = srsly.read_json(FOLDS)
    rows = [
        (doc.text, as_essay(doc), doc.cats[LABEL], doc.user_data["asap"], part == "test")
        for part in PARTS
        for doc in read_docs(essay_set, part)
    ]
    texts, essays, labels, records, in_test = map(list, zip(*rows))
    return EssaySet(
        texts,
        essays,
        np.array(labels),
        [list(record["ratings"]) for record in records],
        np.array([folds[str(record["id"])] for record in records]),
        np.array(in_test),
    )


def read_records(path: Path, *fields: str) -> list[dict[str, Any]]:
    """A JSON Lines file, gzipped or not, in which every row has the fields."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}. assets/README.md says what belongs there.")
    read: Any = srsly.read_gzip_jsonl if path.suffix == ".gz" else srsly.read_jsonl
    records = list(read(path))
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict) or any(record.get(field) is None for field in fields):
            raise ValueError(f"{path}: row {number} lacks one of the fields {', '.join(fields)}.")
    if len(records) < 2:
        raise ValueError(f"{path} has fewer than two rows.")
    return records


def data_sets(folder: Path) -> dict[str, Path]:
    """A folder's JSON Lines files, by name."""
    files = sorted([*folder.glob("*.jsonl"), *folder.glob("*.jsonl.gz")])
    if not files:
        raise ValueError(f"{folder} has no .jsonl files. assets/README.md says what belongs there.")
    return {file.name.split(".")[0]: file for file in files}


def publish(name: str, figures: Any, sections: dict[str, str]) -> None:
    """Print tables under their headings, and keep them and the figures in metrics/."""
    report = "".join(f"## {heading}\n\n{body}\n\n" for heading, body in sections.items())
    print(f"\n{report}")
    Path("metrics").mkdir(exist_ok=True)
    Path(f"metrics/{name}.md").write_text(report, encoding="utf-8")
    Path(f"metrics/{name}.json").write_text(json.dumps(figures, indent=1), encoding="utf-8")
