"""Analyse the sample essay, and the same sentences in a random order."""

import random
from pathlib import Path

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("csd")
doc = nlp((Path(__file__).parents[1] / "assets/sample_essay.txt").read_text(encoding="utf-8"))

print(f"{len(doc._.csd_sents)} sentences. CSD-1, from the best block to the worst:")
for size, curve in doc._.csd1.items():
    print(f"  size {size}: {curve[0]:.3f} to {curve[-1]:.3f} over {len(curve)} blocks")
print("\nKey sentences (CSD-2):")
for sentence, significance in zip(doc._.csd_sents, doc._.csd2):
    if significance:
        print(f"  {significance:.3f}  {sentence.text.strip()}")

sentences = [sentence.text.strip() for sentence in doc._.csd_sents]
random.Random(0).shuffle(sentences)
for title, scored in (("As written", doc), ("Shuffled", nlp(" ".join(sentences)))):
    low, high = scored._.organization_interval
    print(f"\n{title}: {scored._.organization_score} of 6 (80% interval {low:.1f} to {high:.1f})")
    for note in scored._.organization_notes:
        print(f"  {note['message']}")
