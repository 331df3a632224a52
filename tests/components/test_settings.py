import pytest
import spacy
from helpers import SHORT, pipeline

from spacy_csd.components import encoders


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"sizes": []}, r"such as \[0.1"),
        ({"sizes": 0.3}, r"such as \[0.1"),
        ({"sizes": [30]}, "above 0 and up to 1"),
        ({"sizes": [0]}, "above 0 and up to 1"),
        ({"sizes": ["0.5"]}, "above 0 and up to 1"),
        ({"sizes": [0.3, 0.3000000001]}, "repeats"),
        ({"n_blocks": 0}, "or None for all"),
        ({"n_blocks": 2.5}, "whole number"),
        ({"sampler": "cluster"}, '"uniform" or "paper"'),
        ({"measure": "bleu"}, 'Use "sentence"'),
        ({"idf": "table.json"}, 'Set measure="word"'),
        ({"seed": -1}, "whole number"),
        ({"n_threads": 0}, "None for all cores"),
        ({"device": "gpu"}, '"cuda"'),
        ({"device": "cuda:99"}, 'device="cpu"'),
        ({"precision": "half"}, '"float32" or "fast"'),
        ({"encoder": ""}, "existing folder"),
        ({"encoder": "pipeline"}, r'add_pipe\("transformer"\)'),
    ],
)
def test_bad_settings_are_refused_at_add_pipe_with_the_fix(settings, fix):
    with pytest.raises(ValueError, match=fix):
        pipeline(**settings)


def test_settings_take_effect():
    doc = pipeline(sizes=(0.5, 1), n_blocks=6, organization_model=None)(SHORT)
    assert {size: len(curve) for size, curve in doc._.csd1.items()} == {0.5: 6, 1.0: 1}
    assert doc._.organization_notes[0]["code"] == "no_model"


@pytest.mark.parametrize(
    ("names", "missing"),
    [(["csd_curves"], "csd_embeddings"), (["csd_embeddings", "csd_organization"], "csd_curves")],
)
def test_a_missing_stage_is_named(names, missing):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name)
    with pytest.raises(ValueError, match=f'add_pipe."{missing}", before='):
        nlp(SHORT)


def test_a_second_writer_is_refused():
    with pytest.raises(ValueError, match="would overwrite"):
        pipeline().add_pipe("csd_curves")


def test_the_device_follows_prefer_gpu(monkeypatch):
    from thinc.api import CupyOps

    assert encoders.checked_device(None) == "cpu"
    monkeypatch.setattr(encoders, "get_current_ops", CupyOps)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 1)
    assert encoders.checked_device(None) == "cuda"
