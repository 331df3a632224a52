"""Texts and oracles that the tests share. All texts were written for them."""

import csv
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import ot
import pytest
import spacy
from spacy.training import Example

from spacy_csd.extensions import forget

ROOT = Path(__file__).parents[1]
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ESSAY = (ROOT / "assets/sample_essay.txt").read_text(encoding="utf-8")
SHORT = (
    "Bees visit flowers to gather nectar. On the way they carry pollen from plant to plant. "
    "Many crops depend on it. Farmers therefore rent hives in spring. Without bees, fruit would "
    "cost far more. The weather was mild. Honey is only a side benefit."
)
SPANISH = (
    "El verano pasado mi abuelo decidió enseñarme a reparar una bicicleta. La encontró detrás del "
    "cobertizo, con la cadena oxidada y las ruedas pinchadas. Yo quería montar esa misma tarde, "
    "pero él me dio un trapo. Durante una semana no hicimos más que limpiar. Al final entendí que "
    "la paciencia también se aprende, y a finales de julio fui en bicicleta hasta el lago."
)
OFF_TOPIC = (
    "The central bank raised interest rates by half a percentage point. Analysts expect inflation "
    "to ease by the third quarter. Enzymes lower the activation energy of chemical reactions. The "
    "treaty established a customs union among six nations. Quarterly profits at the airline "
    "exceeded forecasts. Basalt forms when lava cools rapidly. Parliament will debate the budget "
    "amendment on Thursday."
)


def pipeline(**settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("csd", config=settings)
    return nlp


def run_python(*arguments, cwd=None, check=True, **environment):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert not check or result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def copy_project(folder):
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("configs", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


def examples(page):
    """The language and the code of each example in a page of the docs."""
    return re.findall(r"```(python|sh)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def unit_vectors(rng, n, width=16):
    vectors = rng.normal(size=(n, width))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def pot_distance(vectors, mass, block):
    """EMD from a block to the whole text, without the reduction that our solver uses."""
    vectors, mass = np.asarray(vectors, float), np.asarray(mass, float)
    costs = np.linalg.norm(vectors[block][:, None] - vectors, axis=2)
    return ot.emd2(mass[block] / mass[block].sum(), mass / mass.sum(), costs)


def assert_same_analysis(doc, other):
    assert [s.text for s in doc._.csd_sents] == [s.text for s in other._.csd_sents]
    assert list(doc._.csd1) == list(other._.csd1)
    pairs = [(doc._.csd1[size], other._.csd1[size]) for size in doc._.csd1]
    for name in ("csd_embeddings", "csd2", "organization_estimate", "organization_interval"):
        pairs.append((doc._.get(name), other._.get(name)))
    pairs.append([[s._.csd_significance for s in d._.csd_sents] for d in (doc, other)])
    for mine, theirs in pairs:
        np.testing.assert_allclose(np.array(mine, float), np.array(theirs, float), 0, 1e-5)
    assert doc._.organization_score == other._.organization_score
    assert codes(doc) == codes(other)


def codes(doc):
    return [note["code"] for note in doc._.organization_notes]


STORY = (
    "Last {season} my {friend} and I decided to build a {thing}.",
    "First, we drew a plan for the {thing} at the kitchen table.",
    "The plan called for wood, so we walked to the {place}.",
    "At the {place}, the owner helped us choose some boards.",
    "Then we carried the boards home and measured them carefully.",
    "However, my {friend} cut one of them much too short.",
    "We had to glue the short board together and wait for it to dry.",
    "While it dried, we sanded the other pieces until they were smooth.",
    "Finally, we painted the {thing} a bright {colour}.",
    "Our neighbours admired the {colour} {thing} all {season}.",
    "In conclusion, building a {thing} taught me to be patient.",
)
SLOTS = {
    "season": ["summer", "winter", "spring", "autumn"],
    "friend": ["sister", "cousin", "uncle", "brother", "aunt"],
    "thing": ["birdhouse", "kite", "boat", "bench", "sled", "puppet theatre"],
    "place": ["lumber yard", "market", "hardware store"],
    "colour": ["red", "yellow", "blue"],
}


def graded_stories(count, seed=0):
    """Generated stories with a score from 1 to 4 for how much of the story they tell."""
    rng = random.Random(seed)
    stories = []
    for index in range(count):
        score = 1 + index % 4
        fillers = {slot: rng.choice(words) for slot, words in SLOTS.items()}
        kept = [0, *sorted(rng.sample(range(1, len(STORY)), 2 * score + rng.randrange(2)))]
        stories.append((" ".join(STORY[i].format(**fillers) for i in kept), score))
    return stories


def write_table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def pipeline_of(*components, lang="en"):
    """Each component is a factory's name, or its name and settings."""
    nlp = spacy.blank(lang)
    for component in components:
        factory, settings = (component, {}) if isinstance(component, str) else component
        nlp.add_pipe(factory, name=settings.get("spans_key", factory), config=settings)
    return nlp


def span_texts(doc, key):
    return [span.text.strip() for span in doc.spans[key]]


def span_groups(doc):
    """Docs that earlier releases stored have no group of what was skipped."""
    return [(key, group) for key, group in doc.spans.items() if group or key != "csd_skipped"]


def sister_results(doc):
    """All that the sisters left on a Doc, for comparing two."""
    groups = {key: [(s.start_char, s.end_char) for s in group] for key, group in span_groups(doc)}
    spans = [*doc._.csd_sents, *doc.spans.get("csd_claims", ())]
    numbers = [span._.csd_claim_score or 0 for span in spans]
    numbers += (doc._.csd_topics or {}).get("distribution") or []
    return groups, numbers


def assert_same_sisters(doc, other):
    (groups, numbers), (other_groups, other_numbers) = sister_results(doc), sister_results(other)
    assert groups == other_groups
    np.testing.assert_allclose(numbers, other_numbers, 0, 1e-5)


def graded_examples(nlp, stories):
    """A story whose score is None gets no label."""
    examples = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text, _ in stories]
    for example, (_, score) in zip(examples, stories):
        if score is not None:
            example.reference.cats["organization"] = score
    return examples


def everything_on(doc):
    """All that any component leaves on a Doc, as one flat dict for `pytest.approx`."""

    def flattened(path, value):
        if isinstance(value, dict):
            return [pair for key, part in value.items() for pair in flattened((*path, key), part)]
        if isinstance(value, list | tuple):
            return flattened(path, dict(enumerate(value)))
        if isinstance(value, np.ndarray):
            return [
                ((*path, "shape"), str(value.shape)),
                *flattened(path, value.ravel()[::7].tolist()),
            ]
        return [(path, value)]

    spans = {key: [(s.start_char, s.text) for s in group] for key, group in span_groups(doc)}
    return dict(flattened((), {**doc.user_data, "spans": spans}))


def assert_same_docs(docs, expected):
    for doc, other in zip(docs, expected, strict=True):
        if other._.csd_layout is None and other._.csd_sent_bounds is not None:
            forget(doc, ["csd_layout", "csd_paragraphs_known"])  # Stored by an earlier release.
            forget(other, ["csd_layout", "csd_paragraphs_known"])
        assert everything_on(doc) == pytest.approx(everything_on(other), abs=1e-5)


def made_by(doc):
    return doc._.csd_settings["embeddings"]


def reloaded(nlp, folder, **options):
    nlp.to_disk(folder)
    return spacy.load(folder, **options)
