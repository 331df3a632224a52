"""A model as a folder: JSON and plain arrays. Loading runs no code from it.

A store's part names, their classes' fields and the definitions of the model's features make up its
format. Changing one needs a new version, and a way to read the old.
"""

import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from .util import check_format

DESCRIPTION = "model.json"
ARRAYS = "arrays.safetensors"

Model = TypeVar("Model")


class Store(Generic[Model]):
    """Saves and loads one kind of dataclass, whose fields may hold the named `parts`."""

    def __init__(self, kind: type[Model], version: int, parts: Mapping[str, type]) -> None:
        self.version = version
        self.parts = {"model": kind, **parts}

    def save(self, model: Model, folder: Path) -> None:
        names = {part: name for name, part in self.parts.items()}
        arrays: dict[str, np.ndarray] = {}

        def describe(value: Any, path: str) -> Any:
            if isinstance(value, np.ndarray):
                arrays[path] = np.ascontiguousarray(value)
                return {"array": path}
            if type(value) not in names:
                return value
            members = {f.name: getattr(value, f.name) for f in fields(value)}
            described = {name: describe(part, f"{path}.{name}") for name, part in members.items()}
            return {"part": names[type(value)], **described}

        description = {"format": self.version, "model": describe(model, "model")}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ARRAYS).write_bytes(save(arrays))
        text = json.dumps(description, indent=1)
        (folder / DESCRIPTION).write_text(text + "\n", encoding="utf-8")

    def load(self, folder: Path) -> Model:
        def build(value: Any) -> Any:
            if not isinstance(value, dict):
                return value
            if "array" in value:
                return arrays[value["array"]]
            part = self.parts[value.pop("part")]
            return part(**{name: build(member) for name, member in value.items()})

        try:
            description = json.loads((folder / DESCRIPTION).read_bytes())
            check_format(description["format"], self.version, f"The model in {folder}")
            arrays = load((folder / ARRAYS).read_bytes())
            return build(description["model"])
        except (OSError, json.JSONDecodeError, SafetensorError, KeyError, TypeError) as error:
            message = f"The model in {folder} is incomplete or damaged: {error!r}"
            raise ValueError(message) from error


def erase_model(folder: Path) -> None:
    for name in (DESCRIPTION, ARRAYS):
        (folder / name).unlink(missing_ok=True)


def find_model(folder: Path, name: str) -> Path | None:
    """The folder itself if it is a model's, or the one model called `name` in a saved pipeline."""
    found = [*folder.glob(DESCRIPTION), *folder.glob(f"*/{name}/{DESCRIPTION}")]
    return found[0].parent if len(found) == 1 else None
