"""Analyses kept on disk, so that a search over settings embeds each text once."""

import hashlib
import json
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import srsly
from filelock import FileLock
from spacy.language import Language
from spacy.tokens import Doc

from ..components.base import find_stage
from ..components.embeddings import Embeddings
from ..components.encoders import pipeline_encoder
from ..components.sentences import ensure_sentences, sentence_texts
from ..corpus.writing import replacing
from ..extensions import FROM_SENTENCES

CACHE_FORMAT = 3
# Only numbers: what the sister components leave on a Doc can hold its words.
KEPT = {name for name in FROM_SENTENCES if name.startswith("csd")}
KEPT |= {"csd_sent_bounds", "csd_sent_words", "csd_significance"}


def analyse_with_cache(nlp: Language, docs: Sequence[Doc], folder: Path) -> list[Doc]:
    """Give each Doc its stored results; the components then redo only what is not current."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    encoder = pipeline_encoder(nlp)
    made_by = [CACHE_FORMAT, encoder.backend.fingerprint, encoder.precision]
    for doc in docs:
        ensure_sentences(doc, find_stage(nlp, Embeddings).body_only)
    paths = [folder / f"{_key(doc, made_by)}.msgpack" for doc in docs]
    # Parallel workers ask for the same texts at once. One embeds them, and the others wait.
    with FileLock(folder / "lock"):
        is_stored = [_restore(doc, path) for doc, path in zip(docs, paths)]
        new = [pair for pair, stored in zip(zip(docs, paths), is_stored) if not stored]
        for doc, (_, path) in zip(nlp.pipe(doc for doc, _ in new), new):
            with replacing(path) as scratch:
                scratch.write_bytes(srsly.msgpack_dumps(_our_data(doc)))
    for _ in nlp.pipe(compress(docs, is_stored)):
        pass
    return list(docs)


def _key(doc: Doc, made_by: list) -> str:
    sentences = [doc._.csd_sent_bounds.tolist(), sentence_texts(doc), len(doc)]
    return hashlib.sha256(json.dumps([made_by, sentences]).encode()).hexdigest()


def _our_data(doc: Doc) -> list:
    """spaCy keys an extension's value by ("._.", name, start, end)."""
    keyed = (item for item in doc.user_data.items() if isinstance(item[0], tuple))
    made_by = {stage: doc._.csd_settings[stage] for stage in ("format", "embeddings", "curves")}
    kept = [(key, value) for key, value in keyed if key[0] == "._." and key[1] in KEPT]
    return [*kept, (("._.", "csd_settings", None, None), made_by)]


def _restore(doc: Doc, path: Path) -> bool:
    try:
        doc.user_data.update(srsly.msgpack_loads(path.read_bytes(), use_list=False))
    except (OSError, ValueError):  # Absent or damaged: analyse the text again.
        return False
    return True
