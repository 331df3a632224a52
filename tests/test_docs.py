"""The docs' examples run, and their links lead somewhere. The project's has its own test."""

import re
import shlex
import shutil

import pytest
from helpers import ROOT, examples, graded_stories, write_table

from spacy_csd.cli import main

PAGES = [
    "README.md",
    "assets/README.md",
    *(f"docs/{p.name}" for p in sorted(ROOT.glob("docs/*.md"))),
]


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p) and p != "docs/project.md"])
def test_examples(page, tmp_path, monkeypatch):
    for folder in ("assets", "essays"):
        (tmp_path / folder).mkdir()
        shutil.copy(ROOT / "assets/sample_essay.txt", tmp_path / folder)
    for seed, name in enumerate(("essays.csv", "new_essays.csv")):
        write_table(tmp_path / name, [["essay", "mark"], *graded_stories(48, seed)])
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        else:
            for program, *arguments in map(shlex.split, code.splitlines()):
                assert (program, main(arguments)) == ("spacy-csd", 0)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    source = ROOT / page
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", source.read_text("utf-8")):
        target = source.parent / path if path else source
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
