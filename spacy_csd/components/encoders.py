"""The one encoder that a pipeline's components share: choosing it, saving it and reading it."""

import re
import shutil
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import get_current_ops, to_numpy

from ..embedding.encoder import CPU_PIECES_PER_BATCH, SentenceEncoder
from ..embedding.files import ENGLISH_ENCODER, default_encoder
from ..embedding.identity import fingerprint
from ..embedding.vocabulary import Vocabulary
from ..embedding.windows import embed_in_windows, tokenize, unit_length
from ..util import SetupError
from .base import Component, stages_of
from .resources import ENCODER, Manifest, same_setting

UPSTREAM = "pipeline"
LONGEST_WINDOW = 512
NO_TRANSFORMER = (
    'encoder="pipeline" needs a spacy-transformers component before this one. Call '
    'nlp.add_pipe("transformer") first, or leave out encoder to use the default.'
)


class SharedEncoder:
    """Which encoder it is, and the `backend` that does the work. Nothing loads before first use."""

    def __init__(
        self,
        vocab: Vocab,
        device: str,
        name: str | None = None,
        precision: str | None = None,
        transformer: Any = None,
    ) -> None:
        self.vocab, self.device, self.transformer = vocab, device, transformer
        self.named: dict[str, str] = {}  # The settings that some component has chosen.
        self.has_leader = False
        self.read_by: str | None = None
        self._choose(name or default_encoder(vocab.lang), precision or "float32")

    @property
    def settings(self) -> dict[str, str]:
        return {"encoder": self.name, "precision": self.precision}

    def _choose(self, name: str, precision: str) -> None:
        self.name, self.precision = name, precision
        self.backend: SentenceEncoder | UpstreamEncoder
        if name != UPSTREAM:
            self.backend = SentenceEncoder(name, self.device, precision)
        elif precision == "float32":
            self.backend = UpstreamEncoder(self.transformer)
        else:
            raise ValueError(
                'With encoder="pipeline" the transformer sets the precision. Leave out precision.'
            )

    def save(self, manifest: Manifest) -> None:
        """The first component of a pipeline to save an encoder writes it. The others name that."""
        saved: dict[str, Any] = {"name": self.name, "precision": self.precision, "owner": None}
        manifest.encoder = saved
        if not isinstance(self.backend, SentenceEncoder):
            return
        saved.update(fingerprint=self.backend.fingerprint, as_format_1=self.backend.as_format_1)
        for other in manifest.neighbours(only_earlier=True):
            if other.encoder == saved:
                saved["owner"] = other.folder.name
                shutil.rmtree(manifest.folder / ENCODER, ignore_errors=True)
                return
        self.backend.save(manifest.folder / ENCODER)

    def restored(self, manifest: Manifest, reader: str) -> "SharedEncoder":
        """This with the saved weights, or a new one if they were not the pipeline's shared ones."""
        if (saved := manifest.encoder) is None:
            return self
        chosen = self.named.get("encoder")
        if chosen and saved["name"] and not same_setting(chosen, saved["name"]):
            others = (other.encoder["name"] for other in manifest.neighbours() if other.encoder)
            if not any(same_setting(chosen, name) for name in others):
                return self  # The setting has been changed since the save.
        elif self.read_by in (None, reader):
            return self._read(manifest, saved, reader)
        elif saved.get("fingerprint") in (None, self.backend.fingerprint):
            return self
        separate = SharedEncoder(self.vocab, self.device, transformer=self.transformer)
        return separate._read(manifest, saved, reader)

    def _read(self, manifest: Manifest, saved: dict[str, Any], reader: str) -> "SharedEncoder":
        precision = self.named.get("precision") or saved["precision"] or self.precision
        self._choose(saved["name"] or self.name, precision)
        if isinstance(self.backend, SentenceEncoder):
            self.read_by = reader
            folder = manifest.folder.parent / (saved["owner"] or manifest.folder.name) / ENCODER
            if not folder.is_dir():  # Or the path would be tried as a hub name.
                raise FileNotFoundError(f"The saved pipeline has lost {folder}.")
            self.backend.read(folder, saved["as_format_1"])
            if saved["fingerprint"] not in (None, self.backend.fingerprint):
                raise ValueError(
                    f"{folder} has changed since the pipeline was saved. Restore it, or name it: "
                    f'spacy.load(..., config={{"components.{reader}.encoder": ...}})'
                )
        return self


class EncoderUser(Component):
    """A stage that may embed text. `named` has those of encoder and precision that it chooses."""

    # The leader, `csd` or `csd_embeddings`, decides the encoder even when it names none.
    is_leader = False

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        device: str | None,
        n_threads: int | None,
        encoder: str | None = None,
        precision: str | None = None,
        earlier: Sequence[Component] = (),
    ) -> None:
        super().__init__(name, n_threads, earlier)
        if encoder is not None and not encoder.strip():
            raise ValueError(
                f"encoder={encoder!r} is neither a folder nor a model name. Use an existing "
                f'folder, a Hugging Face name such as {ENGLISH_ENCODER!r}, or "pipeline".'
            )
        if precision not in (None, "float32", "fast"):
            raise ValueError(f'precision={precision!r} is unknown. Use "float32" or "fast".')
        given = {"encoder": encoder, "precision": precision}
        self.named = {setting: value for setting, value in given.items() if value is not None}
        self.device = checked_device(device)
        self.encoder = SharedEncoder(vocab, self.device, encoder, precision)

    @property
    def fixed(self) -> dict[str, str]:
        """The settings that no other component of the pipeline may choose otherwise."""
        return self.encoder.settings if self.is_leader else self.named


def pipeline_encoder(nlp: Language) -> SharedEncoder:
    return _users(nlp)[0].encoder


def _users(nlp: Language) -> list[EncoderUser]:
    """The leader first."""
    return sorted(stages_of(nlp, EncoderUser), key=lambda user: not user.is_leader)


def share_encoder(nlp: Language, component: Component) -> None:
    """Hand a new component the pipeline's encoder, or the pipeline the one that it asks for."""
    stages = [stage for stage in component.stages if isinstance(stage, EncoderUser)]
    if not stages:
        return
    new, users = stages[0], _users(nlp)
    named = new.named
    for user in users:
        fixed = user.fixed
        for setting in fixed.keys() & new.named.keys():
            if not same_setting(fixed[setting], new.named[setting]):
                raise ValueError(
                    f"{new.name!r} asks for {setting}={new.named[setting]!r}, but a Doc is "
                    f"embedded once, and {user.name!r} does that with {fixed[setting]!r}. Give "
                    "both the same, or set it on one alone."
                )
        named = {**user.named, **named}

    shared = users[0].encoder if users else new.encoder
    basis = new.encoder if new.is_leader else shared
    wanted = {**basis.settings, **named}
    if not (users and same_setting(shared.settings, wanted) and shared.device == basis.device):
        transformer = _find_transformer(nlp, is_needed=wanted["encoder"] == UPSTREAM)
        name, precision = wanted["encoder"], wanted["precision"]
        shared = SharedEncoder(nlp.vocab, basis.device, name, precision, transformer)
        # One that came through `source=` still serves its own pipeline, and keeps its encoder.
        stages += [user for user in users if user.encoder.vocab is nlp.vocab]
    shared.named.update(named)
    shared.has_leader |= new.is_leader
    for stage in stages:
        stage.encoder = shared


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


def _find_transformer(nlp: Language, is_needed: bool) -> Any:
    models = [getattr(component, "model", None) for _, component in nlp.components]
    found = [model for model in models if type(model).__module__.startswith("spacy_transformers.")]
    if is_needed and not found:
        raise ValueError(NO_TRANSFORMER)
    return found[-1] if found else None


class UpstreamEncoder:
    """Sentence vectors from the output of a spacy-transformers model."""

    def __init__(self, model: Any) -> None:
        self._model = model

    @property
    def upstream(self) -> Any:
        if self._model is None:
            raise SetupError(NO_TRANSFORMER)
        if self._model.transformer is None:
            raise SetupError("The transformer has no weights yet. Call nlp.initialize() first.")
        return self._model

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.upstream.tokenizer)

    @property
    def fingerprint(self) -> str:
        """Not kept between calls, because the transformer may be in training."""
        pooling = "mean" if self._sees_single_sentences else "mean in context"
        return fingerprint(self.upstream.transformer.named_parameters(), pooling)

    @property
    def _sees_single_sentences(self) -> bool:
        return getattr(self.upstream.attrs["get_spans"], "__name__", "") == "get_sent_spans"

    def pool(self, doc: Doc, sentences: list[Span]) -> np.ndarray:
        """An n x d float32 array of unit vectors."""
        width = self.upstream.transformer.config.hidden_size
        vectors = np.zeros((len(sentences), width), dtype=np.float32)
        if not sentences:
            return vectors
        data = doc._.trf_data
        if not hasattr(data, "align"):
            raise ValueError(
                'encoder="pipeline" found no doc._.trf_data. Enable the transformer component, '
                "and put it before this one."
            )
        states = to_numpy(data.model_output.last_hidden_state)
        mask = to_numpy(data.wordpieces.attention_mask).astype(bool)
        pieces, counts = to_numpy(data.align.dataXd).ravel(), to_numpy(data.align.lengths)
        edges = np.concatenate([[0], counts.cumsum()])
        cut = []
        for index, span in enumerate(sentences):
            rows = pieces[edges[span.start] : edges[span.end]]
            if not counts[max(token.i for token in span if not token.is_space)]:
                cut.append(index)
            elif self._sees_single_sentences:  # With the special tokens, as `encode` pools.
                window = rows[0] // states.shape[1]
                vectors[index] = states[window, mask[window]].mean(axis=0)
            else:
                vectors[index] = states.reshape(-1, width)[rows].mean(axis=0)
        if cut:
            vectors[cut] = self.embed([sentences[index].text for index in cut])
        return unit_length(vectors)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Texts that are not in a Doc, and sentences whose ends the transformer dropped."""
        tokenizer, transformer = self.upstream.tokenizer, self.upstream.transformer

        def embed_batch(batch: list[str]) -> np.ndarray:
            inputs = tokenize(tokenizer, batch, padding=True, return_tensors="pt")
            inputs = inputs.to(transformer.device)
            with torch.inference_mode():
                states = transformer.eval()(**inputs).last_hidden_state
            return (states * inputs["attention_mask"][:, :, None]).sum(1).float().cpu().numpy()

        window = min(tokenizer.model_max_length, LONGEST_WINDOW)
        return embed_in_windows(texts, tokenizer, window, embed_batch, CPU_PIECES_PER_BATCH)
