from pathlib import Path

import pytest

from spacy_csd.corpus.inputs import gather


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Hello.")


def found(inputs, folder):
    return [(Path(entry.id).relative_to(folder).as_posix(), not entry.error) for entry in inputs]


def test_in_order_with_nobody_left_out(tmp_path):
    fill(
        tmp_path, "b.txt", "A.txt", "class b/c.md", "d.doc", "e.pages/Data/a.txt", "f.jpg", "g.pptx"
    )
    (tmp_path / "class b/loop").symlink_to(tmp_path)
    assert found(gather([tmp_path], None, None), tmp_path) == [
        *((name, True) for name in ("A.txt", "b.txt", "class b/c.md")),
        *((name, False) for name in ("d.doc", "e.pages", "f.jpg", "g.pptx")),
    ]
    assert found(gather([tmp_path / "e.pages"], None, None), tmp_path) == [("e.pages", False)]


def test_an_empty_text_file_is_an_empty_answer(tmp_path):
    for name in ("a.txt", "b.docx"):
        (tmp_path / name).touch()
    assert found(gather([tmp_path], None, None), tmp_path) == [("a.txt", True), ("b.docx", False)]


def test_a_corpus_of_texts_passes_over_photos_but_not_documents(tmp_path):
    fill(tmp_path, "a.txt", "b.doc", "c.jpg")
    inputs = gather([tmp_path], None, None, texts_only=True)
    assert found(inputs, tmp_path) == [("a.txt", True), ("b.doc", False)]
    assert inputs.passed_over == [tmp_path / "c.jpg"]


@pytest.mark.parametrize(
    "litter",
    [
        *(".DS_Store", "~$a.docx", "~WRL0001.tmp", "Thumbs.db", "desktop.ini", "__MACOSX/a.txt"),
        *("out.csv.partial", "out.csv.partial-journal", "out.spacy", "a.html~", "a_files/b.png"),
    ],
)
def test_litter_is_nobody(tmp_path, litter):
    fill(tmp_path, "a.html", "b_files/b.txt", "model/config.cfg", "model/meta.json", litter)
    names = [name for name, _ in found(gather([tmp_path], None, None), tmp_path)]
    assert names == ["a.html", "b_files/b.txt"]
