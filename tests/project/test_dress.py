import pytest
import srsly
from helpers import ESSAY

from scripts.dress import DRESSES, dress


def test_the_table_of_dresses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = {"text": ESSAY, "prompt": "Patience", "split": "report", "holistic": 5}
    formed = {**record, "elements": [{"type": "Concluding Statement"}]}
    titled = {**record, "text": f"My Story\n\n{ESSAY}", "elements": []}
    srsly.write_jsonl("essays.jsonl", [formed, titled])
    dress(tmp_path / "essays.jsonl", tmp_path / "essays.jsonl", files=False)
    figures = srsly.read_json("metrics/dress.json")
    assert all(figures[name]["within"] == figures[name]["paragraphs"] == 1 for name in DRESSES)
    assert figures["skipped"] == pytest.approx(4 / (3 * len(ESSAY.split()) + 4))
    assert "My Story" in (tmp_path / "metrics/dress.md").read_text("utf-8")
