"""What all components share: batching, error handling and serialization."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..storage import check_format
from ..threads import limit_threads
from ..util import batch_by_weight

COMPONENT_FORMAT = 1
MANIFEST = "component.json"
# Enough sentences to sort into tight batches, and a bound on memory whatever `batch_size` is.
TOKENS_PER_BATCH = 50_000


class Component(Pipe):
    """Subclasses write `predict` and `set_annotations`.

    Their data is in `parts`, which each have a `save` and a `load`, or else they write those two.
    """

    def __init__(self, name: str, n_threads: int | None = None) -> None:
        self.name = name
        self.n_threads = n_threads
        self.parts: list[Any] = []

    def predict(self, docs: Sequence[Doc]) -> list[Any]:
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Any]) -> None:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        """Write the component's data into an existing folder."""
        for part in self.parts:
            part.save(folder)

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
        for part in self.parts:
            part.load(folder)

    def annotate(self, docs: Sequence[Doc]) -> None:
        with limit_threads(self.n_threads):
            self.set_annotations(docs, self.predict(docs))

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for window in batch_by_weight(stream, len, TOKENS_PER_BATCH, max_items=batch_size):
            try:
                self.annotate(window)
            except Exception:
                # One at a time, so that only the document at fault reaches the error handler.
                yield from super().pipe(window)
            else:
                yield from window

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        self.save(folder)
        srsly.write_json(folder / MANIFEST, {"format": COMPONENT_FORMAT})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        manifest: Any = srsly.read_json(folder / MANIFEST)
        check_format(manifest.get("format"), COMPONENT_FORMAT, f"The component {self.name!r}")
        self.load(folder)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The files of `to_disk`, as a zip archive without timestamps."""
        buffer = io.BytesIO()
        with TemporaryDirectory() as folder, zipfile.ZipFile(buffer, "w") as archive:
            self.to_disk(folder)
            for file in sorted(Path(folder).rglob("*")):
                if file.is_file():
                    entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
                    archive.writestr(entry, file.read_bytes())
        return buffer.getvalue()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            zipfile.ZipFile(io.BytesIO(bytes_data)).extractall(folder)
            return self.from_disk(folder)
