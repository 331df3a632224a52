"""What is measured of a topic, and of a text."""

QUALITIES = ("weight", "npmi", "coherence")
TOPIC_MEASURES = (
    "entropy",
    "n_topics",
    *(f"{quality}_{form}" for quality in QUALITIES for form in ("threshold", "cosine")),
)
