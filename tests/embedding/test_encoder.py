import numpy as np
import pytest
import torch
from helpers import ENCODER, ESSAY

from spacy_csd.embedding.encoder import SentenceEncoder
from spacy_csd.embedding.windows import embed_in_windows

SENTENCES = [part for part in ESSAY.split(". ") if part]


@pytest.fixture(scope="module")
def encoder():
    return SentenceEncoder(ENCODER)


def test_vectors_are_those_of_sentence_transformers(encoder, reference_encoder):
    vectors = encoder.embed(SENTENCES)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, reference_encoder.encode(SENTENCES), atol=1e-5)


def test_the_end_of_a_long_sentence_counts(encoder, reference_encoder):
    start = "the river ran past the old mill and " * 40
    pair = [start + "lawyers argued about tax " * 60, start + "rockets flew to mars " * 60]
    cut = reference_encoder.encode(pair)
    assert cut[0] @ cut[1] > 0.9999
    whole = encoder.embed(pair)
    assert whole[0] @ whole[1] < 0.9
    np.testing.assert_allclose(np.linalg.norm(whole, axis=1), 1, atol=1e-6)


def seen_by_the_model(texts, tokenizer, window):
    batches = []

    def record(batch):
        batches.append(batch)
        return np.ones((len(batch), 2))

    embed_in_windows(texts, tokenizer, window, record, 1024)
    return batches


def test_parts_fit_the_window_and_lose_no_text(encoder):
    text = " ".join(f"antidisestablishmentarian{i}, naïve" for i in range(150))
    parts = [part for batch in seen_by_the_model([text], encoder.tokenizer, 64) for part in batch]
    assert max(map(len, encoder.tokenizer(parts)["input_ids"])) <= 64
    assert sorted("".join(parts)) == sorted(text)


def test_repeated_sentences_are_embedded_once(encoder):
    texts = ["It rained.", "It\nrained. ", "We stayed in.", "It rained."]
    assert seen_by_the_model(texts, encoder.tokenizer, 256) == [["We stayed in.", "It rained."]]


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.int8, None])
def test_fast_precision_is_close_and_saves_the_full_weights(encoder, tmp_path, monkeypatch, dtype):
    monkeypatch.setattr("spacy_csd.embedding.linear.fast_type", lambda device: dtype)
    fast = SentenceEncoder(ENCODER, precision="fast")
    exact, close = encoder.embed(SENTENCES), fast.embed(SENTENCES)
    assert (exact * close).sum(axis=1).min() > 0.99
    assert (np.abs(exact - close).max() > 1e-5) == (dtype is not None)
    fast.save(tmp_path)
    saved = SentenceEncoder(str(tmp_path))
    np.testing.assert_allclose(saved.embed(SENTENCES), exact, atol=1e-6)
    assert saved.fingerprint == fast.fingerprint == encoder.fingerprint


def test_pickled_weights_are_not_loaded(encoder, tmp_path):
    encoder.save(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save(encoder.model[0].model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(OSError, match="safetensors"):
        SentenceEncoder(str(tmp_path)).embed(["Hello."])
