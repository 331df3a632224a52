"""An encoder's files, on the hub or in a folder. No pickle is read and no code is run."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Models know their encoder by its weights, so a new upload must not reach them.
REVISIONS = {
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
# These have no weights, or obey `use_safetensors`. Other modules would fall back on a pickle.
SAFE_MODULES = ("Transformer", "Pooling", "Normalize", "Dropout")


def default_encoder(lang: str | None) -> str:
    return ENGLISH_ENCODER if lang == "en" else MULTILINGUAL_ENCODER


def load_model(source: str, device: str) -> Any:
    """A SentenceTransformer. The hub is asked only for one that the cache does not hold whole."""
    try:
        return _load(source, device) if os.path.isdir(source) else _load_by_name(source, device)
    except Exception as error:  # The hub, transformers and safetensors each have their own kinds.
        raise OSError(
            f"Could not load the encoder {source!r}. Set encoder to the Hugging Face name or the "
            "existing folder of a sentence-transformers model with safetensors weights. A name "
            f"needs a connection the first time. The cause: {error}"
        ) from error


def save_model(model: Any, folder: Path) -> None:
    with _no_progress_bars():
        model.save(str(folder), create_model_card=False)
    # safetensors lets only the owner read.
    for weights in folder.rglob("*.safetensors"):
        shutil.copymode(folder / "modules.json", weights)


def _load_by_name(name: str, device: str) -> Any:
    from huggingface_hub import try_to_load_from_cache
    from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

    if "/" not in name and name.lower() not in ORIGINAL_TRANSFORMER_MODELS:
        name = f"sentence-transformers/{name}"
    revision, cache = REVISIONS.get(name), os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    cached = partial(try_to_load_from_cache, name, cache_dir=cache, revision=revision)
    # Another library may have cached the transformer alone, without its pooling and window.
    if cached("modules.json") is not None and isinstance(config := cached("config.json"), str):
        with suppress(Exception):  # A download was cut short.
            return _load(os.path.dirname(config), device)
    return _load(name, device, revision=revision, cache_folder=cache)


def _load(name: str, device: str, **hub: Any) -> Any:
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.util import load_file_path

    find = partial(load_file_path, name, **hub)
    if listing := find("modules.json"):
        for module in json.loads(Path(listing).read_bytes()):
            _refuse_pickle(find, module["type"], module["path"])
    options = {"use_safetensors": True, "dtype": torch.float32}
    hub["local_files_only"] = os.path.isdir(name)
    with _no_progress_bars():
        model = SentenceTransformer(
            name, device=device, trust_remote_code=False, model_kwargs=options, **hub
        )
    if not getattr(model.tokenizer, "is_fast", False):
        raise ValueError("it is not a transformer with a fast tokenizer.")
    # Without its file, a tokenizer is made of the special pieces alone, and knows no word.
    if set(model.tokenizer.all_special_ids) >= set(range(len(model.tokenizer) - 1)):
        raise ValueError("its tokenizer has no vocabulary. Restore tokenizer.json.")
    return model.eval()


def _refuse_pickle(find: Callable[..., str | None], kind: str, path: str) -> None:
    if routes := kind.endswith((".Router", ".Asym")) and (
        find("router_config.json", path) or find("config.json", path)
    ):
        for part, part_kind in json.loads(Path(routes).read_bytes())["types"].items():
            _refuse_pickle(find, part_kind, Path(path, part).as_posix())
    elif kind.rpartition(".")[2] not in SAFE_MODULES and not find("model.safetensors", path):
        raise ValueError(f"its module {path!r} has no model.safetensors, and no pickle is read.")


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    was_enabled = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if was_enabled:
            logging.enable_progress_bar()
