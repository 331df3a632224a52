"""Settings are checked at `add_pipe`, and a Doc's prerequisites when it arrives."""

import os
import re
from collections.abc import Sequence
from traceback import walk_stack
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import get_current_ops

from ..embedding.encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from ..extensions import DOC_FORMAT
from ..significance.settings import is_whole
from ..storage import check_format

HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


def from_config() -> bool:
    """Whether spaCy is building the component from a config, as `spacy.load` does.

    Its saved data follows then, so the folders that its settings name need not exist any more.
    spaCy tells a factory nothing about this, so the call stack is the only witness.
    """
    return any(frame.f_code is Language.from_config.__code__ for frame, _ in walk_stack(None))


def checked_encoder(nlp: Language, encoder: str | None) -> str:
    if encoder is None:
        return ENGLISH_ENCODER if nlp.lang == "en" else MULTILINGUAL_ENCODER
    if not (HUB_NAME.fullmatch(encoder) or os.path.isdir(encoder) or from_config()):
        raise ValueError(
            f"encoder={encoder!r} is neither a folder nor a model name. Use an existing folder, "
            f'a Hugging Face name such as {ENGLISH_ENCODER!r}, or "pipeline".'
        )
    return encoder


def checked_device(device: str | None) -> str:
    """The device's name; by default that of `spacy.prefer_gpu()`, or else the CPU."""
    if device is None:
        ops = get_current_ops()
        if ops.device_type != "gpu":
            return "cpu"
        device = "mps" if ops.name == "mps" else "cuda"
    match = re.fullmatch(r"cpu|mps|cuda(?::(\d+))?", device)
    if match is None:
        raise ValueError(f'device={device!r} is unknown. Use "cpu", "cuda", "cuda:1" or "mps".')
    if (device.startswith("cuda") and int(match[1] or 0) >= torch.cuda.device_count()) or (
        device == "mps" and not torch.backends.mps.is_available()
    ):
        raise ValueError(f'torch finds no device {device!r} here. Use device="cpu".')
    return device


def checked_precision(precision: str) -> str:
    if precision not in ("float32", "fast"):
        raise ValueError(f'precision={precision!r} is unknown. Use "float32" or "fast".')
    return precision


def checked_count(setting: str, count: Any, if_none: str) -> int | None:
    if count is not None and not is_whole(count, 1):
        raise ValueError(
            f"{setting}={count!r} is not a number of {setting.removeprefix('n_')}. "
            f"Use a positive whole number, or None for {if_none}."
        )
    return count


def checked_share(setting: str, share: Any) -> float | None:
    is_number = isinstance(share, int | float) and not isinstance(share, bool)
    if share is not None and not (is_number and 0 <= share <= 1):
        raise ValueError(f"{setting}={share!r} is not valid. Use a number from 0 to 1.")
    return share


def checked_threads(n_threads: int | None) -> int | None:
    return checked_count("n_threads", n_threads, "all cores")


def checked_method(method: str, others: Sequence[str]) -> str:
    if method not in (known := ["default", *others]):
        raise ValueError(f"method={method!r} is unknown. Use one of {known}.")
    return method


def refuse_unused(method: str, owner: str, **settings: Any) -> None:
    """Settings that only the method `owner` reads must not be accepted and then ignored."""
    for setting, value in settings.items():
        if value is not None and method != owner:
            raise ValueError(f"{setting} is a setting of method={owner!r}. Set that, or omit it.")


def refuse_second_writer(nlp: Language, name: str, attribute: str) -> None:
    """Extensions are global, so two components that set one would overwrite each other."""
    for other in nlp.component_names:
        if other != name and attribute in nlp.get_pipe_meta(other).assigns:
            raise ValueError(
                f"The component {other!r} already sets {attribute}, and {name!r} would overwrite "
                f"it. Keep one of them: nlp.remove_pipe({other!r})"
            )


def stage_settings(doc: Doc, stage: str) -> dict[str, Any] | None:
    """What the Doc records about how its "embeddings" or "curves" were made."""
    if doc._.csd_settings is None:
        return None
    check_format(doc._.csd_settings.get("format"), DOC_FORMAT, "This Doc's analysis")
    return doc._.csd_settings.get(stage)


def require_stage(doc: Doc, stage: str, name: str) -> dict[str, Any]:
    settings = stage_settings(doc, stage)
    if settings is None:
        raise ValueError(
            f"The component {name!r} needs the Doc's {stage}. Add the component that sets them: "
            f'nlp.add_pipe("csd_{stage}", before={name!r})'
        )
    return settings
