"""What every component does alike: stages, batches, errors, saving and loading."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..util import SetupError, batch_by_weight, checked_count, together_or_alone
from .resources import Manifest, Resource
from .threads import limit_threads

# Enough sentences to sort into tight batches, and a bound on memory whatever `batch_size` is.
TOKENS_PER_BATCH = 50_000

Stage = TypeVar("Stage")


class Component(Pipe):
    """A subclass writes `compute` and `record`, and lists its data in `resources`.

    It may bring stages that run before it, as `csd` brings embeddings and curves.
    """

    _name: str

    def __init__(
        self, name: str, n_threads: int | None = None, earlier: Sequence["Component"] = ()
    ) -> None:
        self.earlier = earlier
        self.name = name
        self.n_threads = checked_count("n_threads", n_threads, "all cores")
        self.resources: list[Resource] = []

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        for stage in self.stages:
            stage._name = name

    @property
    def stages(self) -> list["Component"]:
        return [*self.earlier, self]

    def compute(self, docs: Sequence[Doc]) -> list[Any]:
        """A result for each Doc, without changing it. Earlier stages have run."""
        raise NotImplementedError

    def record(self, doc: Doc, result: Any) -> None:
        """Put a result of `compute` on its Doc, or on a copy of that."""
        raise NotImplementedError

    def load(self) -> None:
        """Load now what would otherwise load on first use."""
        for resource in self.resources:
            resource.get()

    def write(self, manifest: Manifest) -> None:
        for resource in self.resources:
            resource.save(manifest)

    def read(self, manifest: Manifest) -> None:
        for resource in self.resources:
            resource.restore(manifest)

    def annotate(self, docs: Sequence[Doc]) -> list[tuple]:
        """Run every stage on the Docs, and return each Doc's results."""
        by_stage = []
        with limit_threads(self.n_threads):
            for stage in self.stages:
                by_stage.append(stage.compute(docs))
                for doc, result in zip(docs, by_stage[-1]):
                    stage.record(doc, result)
        return list(zip(*by_stage))

    def predict(self, docs: Iterable[Doc]) -> list[tuple]:
        """What `set_annotations` takes. The Docs are not changed."""
        return self.annotate([doc.copy() for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], predictions: list[tuple]) -> None:
        for doc, results in zip(docs, predictions, strict=True):
            for stage, result in zip(self.stages, results):
                stage.record(doc, result)

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in batch_by_weight(stream, len, TOKENS_PER_BATCH, max_items=batch_size):
            for doc, outcome in zip(batch, together_or_alone(self.annotate, batch)):
                if isinstance(outcome, Exception):
                    self.get_error_handler()(self.name, self, [doc], outcome)
                else:
                    yield doc

    def get_error_handler(self) -> Callable[..., Any]:
        return partial(_unless_setup_failed, super().get_error_handler())

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        for stage in self.stages:
            stage.load()

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        manifest = Manifest(Path(path))
        manifest.folder.mkdir(parents=True, exist_ok=True)
        for stage in self.stages:
            stage.write(manifest)
        manifest.write()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        manifest = Manifest.read(Path(path))
        for stage in self.stages:
            stage.read(manifest)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The files of `to_disk`, as a zip archive without timestamps."""
        buffer = io.BytesIO()
        with TemporaryDirectory() as scratch, zipfile.ZipFile(buffer, "w") as archive:
            self.to_disk(folder := Path(scratch, "component"))
            for file in sorted(folder.rglob("*")):
                if file.is_file():
                    entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
                    archive.writestr(entry, file.read_bytes())
        return buffer.getvalue()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            zipfile.ZipFile(io.BytesIO(bytes_data)).extractall(folder := Path(scratch, "component"))
            return self.from_disk(folder)


def _unless_setup_failed(
    handler: Callable[..., Any], name: str, component: Pipe, docs: list[Doc], error: Exception
) -> Any:
    """A handler that skips bad documents would otherwise skip every one."""
    if isinstance(error, SetupError):
        raise error
    return handler(name, component, docs, error)


def stages_of(nlp: Language, kind: type[Stage]) -> list[Stage]:
    """The pipeline's components of this kind, on their own or inside another."""
    ours = (component for _, component in nlp.components if isinstance(component, Component))
    return [stage for component in ours for stage in component.stages if isinstance(stage, kind)]


def find_stage(nlp: Language, kind: type[Stage]) -> Stage:
    for stage in stages_of(nlp, kind):
        return stage
    raise ValueError(
        f'This pipeline has no {kind.__name__.lower()} stage. nlp.add_pipe("csd") adds one.'
    )
