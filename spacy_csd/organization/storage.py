"""A model as a folder: JSON and plain arrays. Loading runs no code from it.

The names below, the classes' fields and the definitions of the features make up the format.
Changing one needs a new MODEL_FORMAT, and a way to read the old.
"""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ..formats import check_format
from ..significance.settings import CurveSettings
from .content import ContentWeights
from .kernels import RadialKernel
from .model import OrganizationModel, Source
from .order import OrderModel
from .penalties import Penalties
from .reading import Reader
from .recipes import FullRecipe, PaperRecipe
from .regression import Regression
from .scale import Scale
from .scope import Scope
from .substance import SubstanceModel
from .svm import Classifier
from .unity import UnityModel

MODEL_FORMAT = 1
DESCRIPTION = "model.json"
ARRAYS = "arrays.safetensors"
DEFAULT_MODEL = Path(__file__).parent / "default"

PARTS: dict[str, type] = {
    "classifier": Classifier,
    "content": ContentWeights,
    "curves": CurveSettings,
    "full": FullRecipe,
    "kernel": RadialKernel,
    "model": OrganizationModel,
    "order": OrderModel,
    "paper": PaperRecipe,
    "penalties": Penalties,
    "reader": Reader,
    "regression": Regression,
    "scale": Scale,
    "scope": Scope,
    "source": Source,
    "substance": SubstanceModel,
    "unity": UnityModel,
}
PART_NAMES = {part: name for name, part in PARTS.items()}


def save_model(model: OrganizationModel, folder: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def describe(value: Any, path: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[path] = np.ascontiguousarray(value)
            return {"array": path}
        if type(value) not in PART_NAMES:
            return value
        own = {f.name: describe(getattr(value, f.name), f"{path}.{f.name}") for f in fields(value)}
        return {"part": PART_NAMES[type(value)], **own}

    description = {"format": MODEL_FORMAT, "model": describe(model, "model")}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ARRAYS).write_bytes(save(arrays))
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")


def load_model(folder: Path) -> OrganizationModel:
    def build(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if "array" in value:
            return arrays[value["array"]]
        return PARTS[value.pop("part")](**{name: build(own) for name, own in value.items()})

    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        check_format(description["format"], MODEL_FORMAT, f"The model in {folder}")
        arrays = load((folder / ARRAYS).read_bytes())
        return build(description["model"])
    except (OSError, json.JSONDecodeError, SafetensorError, KeyError, TypeError) as error:
        raise ValueError(f"The model in {folder} is incomplete or damaged: {error!r}") from error
