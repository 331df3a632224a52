"""A component's data: loaded on first use from what a setting names, or read from a saved folder.

Saved data takes the place of its source, which need not exist any more. A setting that has been
changed since the save, as by `spacy.load(config=...)`, takes the place of the saved data.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import srsly
from spacy.util import load_config

from ..corpus.wordlists import read_idf
from ..embedding.files import default_encoder
from ..storage import Store, erase_model, find_model
from ..util import Lazy, check_format

COMPONENT_FORMAT = 2
MANIFEST = "component.json"
ENCODER = "encoder"

T = TypeVar("T")


def single_dollars(text: str) -> str:
    """spaCy's config doubles every dollar sign whenever it is saved and loaded."""
    return re.sub(r"\$+", "$", text)


def same_setting(first: Any, second: Any) -> bool:
    return single_dollars(json.dumps(first)) == single_dollars(json.dumps(second))


@dataclass
class Manifest:
    """What a saved component's folder holds, and the settings that it was made under."""

    folder: Path
    format: int = COMPONENT_FORMAT
    settings: dict[str, Any] = field(default_factory=dict)
    data: dict[str, bool] = field(default_factory=dict)  # False for a scorer that is None.
    # Its `name`, `precision`, `fingerprint` and `as_format_1`, and the `owner`: the component
    # beside this one that holds its files, or None for this one.
    encoder: dict[str, Any] | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        content: Any = srsly.read_json(folder / MANIFEST)
        check_format(content.get("format"), COMPONENT_FORMAT, f"The component in {folder}")
        return cls(folder, **(_upgrade_format_1(folder) if content["format"] == 1 else content))

    def write(self) -> None:
        content = {key: value for key, value in vars(self).items() if key != "folder"}
        srsly.write_json(self.folder / MANIFEST, content)

    def neighbours(self, only_earlier: bool = False) -> list["Manifest"]:
        """Those of the other components, if this folder is part of a saved pipeline."""
        meta = self.folder.parent / "meta.json"
        names = json.loads(meta.read_bytes()).get("components", []) if meta.exists() else []
        if self.folder.name not in names:
            return []
        place = names.index(self.folder.name)
        others = names[:place] + ([] if only_earlier else names[place + 1 :])
        folders = (self.folder.parent / name for name in others)
        return [self.read(folder) for folder in folders if (folder / MANIFEST).exists()]


def _upgrade_format_1(folder: Path) -> dict[str, Any]:
    """Format 1 kept its settings only in the pipeline's config, which bytes come without."""
    config_file = folder.parent / "config.cfg"
    config = load_config(config_file, interpolate=True) if config_file.exists() else {}
    components = config.get("components", {})

    def has_encoder(name: str) -> bool:
        if (supply := folder.parent / name / "supply.json").exists():
            return json.loads(supply.read_bytes())["has_encoder"]
        factory = components.get(name, {}).get("factory")
        return factory in ("csd", "csd_embeddings") or (folder.parent / name / ENCODER).is_dir()

    encoder = None
    if owner := next(filter(has_encoder, [folder.name, *components]), None):
        settings = components.get(owner, {})
        name = settings and (settings.get("encoder") or default_encoder(config["nlp"]["lang"]))
        encoder = {
            "name": name or None,
            "precision": settings.get("precision"),
            "fingerprint": None,
            "as_format_1": True,
            "owner": None if owner == folder.name else owner,
        }
    return {"format": 1, "settings": components.get(folder.name, {}), "encoder": encoder}


class Resource(Lazy[T]):
    """A subclass says how to `open` the source, and to `write` and `read` its `entry` in a folder.

    With `is_default` the user has not chosen the source, and any saved data is preferred to it.
    """

    def __init__(self, entry: str, setting: str, source: Any, is_default: bool = False) -> None:
        super().__init__(self.open)
        self.entry, self.setting, self.source, self.is_default = entry, setting, source, is_default

    def open(self) -> T:
        raise NotImplementedError

    def write(self, path: Path) -> None:
        raise NotImplementedError

    def read(self, path: Path) -> T:
        raise NotImplementedError

    def save(self, manifest: Manifest) -> None:
        manifest.settings[self.setting] = self.source
        manifest.data[self.entry] = self.get() is not None
        self.write(manifest.folder / self.entry)

    def restore(self, manifest: Manifest) -> None:
        path, source = (
            manifest.folder / self.entry,
            manifest.settings.get(self.setting, self.source),
        )
        if not (self.is_default or same_setting(source, self.source)):
            return
        if manifest.format == 1:
            traces = (
                path.is_file(),
                any(path.glob("*")),
                path.with_name(f"has_{path.name}").exists(),
            )
            if source is not None or any(traces):
                self.set(self.read(path))
        elif self.entry in manifest.data:
            self.set(self.read(path) if manifest.data[self.entry] else None)  # type: ignore[arg-type]


class Model(Resource[T | None]):
    """`folder` is a model's own, a saved pipeline that has one, or None for no model."""

    def __init__(
        self,
        store: Store[T],
        entry: str,
        folder: str | Path | None,
        setting: str = "method",
        source: str | None = "default",
        is_default: bool = False,
        advice: str = "a complete installation of spacy-csd",
    ) -> None:
        super().__init__(entry, setting, source, is_default)
        self.store, self.folder, self.advice = store, folder, advice

    def open(self) -> T | None:
        if self.folder is None:
            return None
        if (found := find_model(Path(self.folder), self.entry)) is None:
            raise ValueError(
                f"{self.setting}={self.source!r} is not a folder with one model. Use {self.advice}."
            )
        return self.read(found)

    def require(self) -> T:
        """For one that was given a folder."""
        model = self.get()
        assert model is not None
        return model

    def write(self, path: Path) -> None:
        if (model := self.get()) is None:
            erase_model(path)
        else:
            self.store.save(model, path)

    def read(self, path: Path) -> T:
        return self.store.load(path)


class Idf(NamedTuple):
    weights: dict[str, float]
    digest: str


class IdfTable(Resource[Idf]):
    def __init__(self, source: str) -> None:
        super().__init__("idf.json", "idf", source)

    def open(self) -> Idf:
        return self.read(Path(self.source))

    def write(self, path: Path) -> None:
        srsly.write_json(path, self.get().weights)

    def read(self, path: Path) -> Idf:
        weights = read_idf(path)
        return Idf(weights, hashlib.sha256(repr(sorted(weights.items())).encode()).hexdigest()[:16])
