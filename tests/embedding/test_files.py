"""Which encoders load, from where, and which of them count as the same."""

import json
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
import spacy
import torch
from helpers import ENCODER, ESSAY, SHORT, codes, made_by, pipeline, reloaded, run_python
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer

SCORE = """
import spacy, sys
nlp = spacy.blank("en")
nlp.add_pipe("csd")
print(nlp(sys.argv[1])._.organization_estimate)
"""


def with_setting(source, folder, file, **changes):
    path = shutil.copytree(source, folder) / file
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))
    return str(folder)


def test_a_cached_encoder_is_the_pinned_one_and_needs_no_hub(essay, tmp_path):
    """The hub here is down, and `main` has moved on to a revision that the cache lacks."""
    asked = []

    class Down(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    name = f"models--{ENCODER.replace('/', '--')}"
    (tmp_path / name / "refs").mkdir(parents=True)
    (tmp_path / name / "refs/main").write_text("0" * 40)
    (tmp_path / name / "snapshots").symlink_to(Path(constants.HF_HUB_CACHE, name, "snapshots"))
    with HTTPServer(("127.0.0.1", 0), Down) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        try:
            result = run_python("-c", SCORE, ESSAY, HF_ENDPOINT=address, HF_HUB_CACHE=str(tmp_path))
        finally:
            hub.shutdown()
    assert asked == []
    assert float(result.stdout) == pytest.approx(essay._.organization_estimate, abs=1e-5)


def test_another_window_is_another_encoder(nlp, essay, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    source = tmp_path / "saved/csd/encoder"
    short = with_setting(source, tmp_path / "short", "sentence_bert_config.json", max_seq_length=16)
    doc = pipeline(encoder=short)(essay.copy())
    assert codes(doc) == ["encoder"]
    assert np.abs(doc._.csd_embeddings - essay._.csd_embeddings).max() > 0.01
    shutil.copy(Path(short, "sentence_bert_config.json"), source)
    with pytest.raises(ValueError, match="has changed since the pipeline was saved"):
        spacy.load(tmp_path / "saved")


def test_truncate_dim(other_encoder, tmp_path):
    file = "config_sentence_transformers.json"
    narrow = with_setting(other_encoder, tmp_path / "narrow", file, truncate_dim=64)
    nlp = reloaded(pipeline(encoder=narrow), tmp_path / "saved")
    doc, wide = nlp(SHORT), pipeline(encoder=other_encoder)(SHORT)
    texts = [span.text for span in doc.sents]
    expected = SentenceTransformer(narrow).encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(doc._.csd_embeddings, expected, atol=1e-5)
    assert nlp("")._.csd_embeddings.shape == (0, 64)
    assert made_by(doc)["fingerprint"] != made_by(wide)["fingerprint"]


@pytest.mark.parametrize("is_routed", [False, True])
def test_a_pickled_dense_module_is_not_read(other_encoder, is_routed, tmp_path, monkeypatch):
    from sentence_transformers.base.modules import Dense, Router

    model, dense = SentenceTransformer(other_encoder, device="cpu"), Dense(384, 8)
    model.append(Router({"query": [dense]}, default_route="query") if is_routed else dense)
    model.save(str(tmp_path), create_model_card=False)
    assert pipeline(encoder=str(tmp_path))(SHORT)._.csd_embeddings.shape == (7, 8)
    [weights] = tmp_path.glob("*/**/model.safetensors")
    weights.unlink()
    torch.save(dense.state_dict(), weights.with_name("pytorch_model.bin"))
    unpickled, load = [], torch.load
    monkeypatch.setattr(torch, "load", lambda *a, **k: unpickled.append(a) or load(*a, **k))
    with pytest.raises(OSError, match="no pickle is read"):
        pipeline(encoder=str(tmp_path))(SHORT)
    assert unpickled == []
