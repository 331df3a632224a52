"""Where a component keeps its model."""

from pathlib import Path
from typing import Generic

from ..storage import DESCRIPTION, Model, Store, erase_model, find_model
from . import checks


class ModelSlot(Generic[Model]):
    """The model comes from `source` at `add_pipe`, and from the saved pipeline at `spacy.load`.

    `source` is a model's own folder, a saved pipeline that has one, or None for no model.
    """

    def __init__(
        self,
        store: Store[Model],
        name: str,
        source: str | Path | None,
        setting: str = "model",
        advice: str = "a complete installation of spacy-csd",
    ) -> None:
        self.store, self.name, self._unread = store, name, source
        self._mistake = f"{setting}={str(source)!r} is not a folder with one model. Use {advice}."
        self._model: Model | None = None
        if not checks.from_config():
            self.get()

    def get(self) -> Model | None:
        if self._unread is not None:
            if (folder := find_model(Path(self._unread), self.name)) is None:
                raise ValueError(self._mistake)
            self.set(self.store.load(folder))
        return self._model

    def require(self) -> Model:
        """For a slot that was given a source."""
        model = self.get()
        assert model is not None
        return model

    def set(self, model: Model | None) -> None:
        self._model, self._unread = model, None

    def save(self, folder: Path) -> None:
        # Tells a pipeline that has lost its model from one that never had one.
        witness = folder / f"has_{self.name}"
        if (model := self.get()) is None:
            erase_model(folder / self.name)
            witness.unlink(missing_ok=True)
        else:
            self.store.save(model, folder / self.name)
            witness.touch()

    def load(self, folder: Path) -> None:
        traces = (folder / f"has_{self.name}", folder / self.name / DESCRIPTION)
        expected = self._unread is not None or any(trace.exists() for trace in traces)
        self.set(self.store.load(folder / self.name) if expected else None)
