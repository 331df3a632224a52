"""The package as users get it: the wheel, the demo, and its layering."""

import ast
import shutil
import zipfile

import pytest
from helpers import ROOT, run_python

# Each may import only those before it.
LAYERS = [
    "significance",
    "embedding",
    "text",
    "organization",
    "segmentation",
    "summary",
    "claims",
    "topics",
    "evaluation",
    "corpus",
    "components",
    "features",
    "report",
    "cli",
]
WITHOUT_SPACY = LAYERS[: LAYERS.index("components")]


def test_the_wheel_runs_outside_the_checkout(tmp_path, essay):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "spacy_csd", source / "spacy_csd")
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    run_python("-m", "build", "--outdir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (
        "import spacy, sys; nlp = spacy.blank('en'); nlp.add_pipe('csd'); import spacy_csd;"
        "[nlp.add_pipe(f'csd_{name}') for name in ('segments', 'summary', 'claims')];"
        "spacy.blank('en').add_pipe('csd_claims', config={'method': 'query'});"
        "assert 'svg' in spacy_csd.render(nlp('Hi.'));"
        "print(nlp(sys.argv[1])._.organization_score, spacy_csd.__file__)"
    )
    score, file = run_python("-c", script, essay.text, cwd=tmp_path / "site").stdout.split()
    assert float(score) == essay._.organization_score
    assert file.startswith(str(tmp_path))


def test_the_demo(essay):
    assert f"As written: {essay._.organization_score} of 6" in run_python("docs/demo.py").stdout


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    forbidden = {*LAYERS[LAYERS.index(layer) + 1 :], "scripts"}
    if layer in WITHOUT_SPACY:
        forbidden |= {"spacy", "thinc"}
    for file in (ROOT / "spacy_csd" / layer).rglob("*.py"):
        depth = len(file.relative_to(ROOT / "spacy_csd").parts)
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level in (0, depth) and node.module:
                assert node.module.split(".")[0] not in forbidden, file
            elif isinstance(node, ast.Import):
                assert not forbidden & {alias.name.split(".")[0] for alias in node.names}, file
