import random

import srsly
from helpers import ESSAY, OFF_TOPIC, SHORT, copy_project, run_python


def test_the_paper_workflow_finds_a_planted_difference(tmp_path):
    """One genre opens on its subject and strays; the other strays first."""
    rng = random.Random(0)
    subject, strays = (
        text.replace("\n\n", " ")[:-2].split(". ") for text in (ESSAY, f"{OFF_TOPIC} {SHORT}")
    )
    (tmp_path / "my genres").mkdir()
    for genre, direction in (("falling", 1), ("rising", -1)):
        texts = ((rng.sample(subject, 12) + rng.sample(strays, 8))[::direction] for _ in range(5))
        rows = [{"text": ". ".join(text) + "."} for text in texts]
        srsly.write_jsonl(tmp_path / f"my genres/{genre}.jsonl", rows)
    command = ["-m", "spacy", "project", "run", "paper", ".", "--vars.genres", "my genres"]
    run_python(*command, cwd=copy_project(tmp_path))

    figures = srsly.read_json(tmp_path / "metrics/paper.json")
    assert figures["Telling the genre"]["whole texts"]["profile"] >= 0.9
    assert figures["CSD-2 by genre"]["falling, mean"]["0.95"] == 0
    assert figures["CSD-1 by genre"]["rising, mean"]["r2"] > 0.99
    assert figures["Sampled against exact CSD-1, falling"]["uniform, 10,000"]["error"] < 0.01
    baselines = figures["Baselines, by measure"]
    worst = [baselines[f"sentence: {kind}"]["worst"] for kind in ("random", "similar", "identical")]
    assert worst[0] < worst[1] < worst[2] == 1
    assert len(list((tmp_path / "metrics/figures").glob("*.png"))) == 5
