"""From entries to result rows, in this process or on a Dask cluster."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from threading import Lock
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.inputs import Entry
from ..corpus.journal import Result, entry_key
from ..features.rows import to_dict
from ..util import batch_by_weight, import_extra
from .loading import PipelineChoice, load_pipeline

# A batch is a few seconds' work, and the most that a killed run loses.
ENTRIES_PER_BATCH = 64
CHARACTERS_PER_BATCH = 200_000
BATCHES_PER_WORKER = 3

# A worker's threads share its one pipeline.
_in_use = Lock()


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    return batch_by_weight(entries, lambda e: len(e.text), CHARACTERS_PER_BATCH, ENTRIES_PER_BATCH)


def analyse_entries(nlp: Language, entries: list[Entry]) -> list[tuple[Doc, str | None]]:
    """Each entry's Doc and error. Where there is an error, the Doc is empty."""
    try:
        docs = nlp.pipe("" if entry.error else entry.text for entry in entries)
        return [(doc, entry.error) for doc, entry in zip(docs, entries)]
    except Exception as error:
        if len(entries) == 1:
            return [(nlp(""), str(error) or type(error).__name__)]
        return [result for entry in entries for result in analyse_entries(nlp, [entry])]


def analyse_batch(entries: list[Entry], choice: PipelineChoice, keep_docs: bool) -> list[Result]:
    with _in_use:
        analysed = analyse_entries(load_pipeline(choice), entries)
    results = []
    for entry, (doc, error) in zip(entries, analysed):
        values = dict.fromkeys(to_dict(doc)) if error else to_dict(doc)
        doc.user_data.update(id=entry.id, error=error)
        row = {"id": entry.id, "error": error, **values}
        results.append(Result(entry_key(entry), row, doc.to_bytes() if keep_docs else None))
    return results


def analyse_on_cluster(
    work: Iterable[list[Entry]], scheduler: str, *arguments: Any
) -> Iterator[list[Result]]:
    """In order, with only a few batches under way. Dask reruns those of a worker that dies."""
    distributed = import_extra("distributed", "dask")
    with distributed.Client(scheduler, set_as_default=False) as client:
        under_way: deque = deque()
        try:
            for batch in work:
                under_way.append(
                    client.submit(partial(analyse_batch, batch, *arguments), pure=False)
                )
                while len(under_way) > BATCHES_PER_WORKER * max(1, len(client.nthreads())):
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        except distributed.KilledWorker as error:
            raise OSError(
                "One batch made several workers die, perhaps for lack of memory. Give them more, "
                "and run the same command to resume."
            ) from error
