"""One thin spaCy adapter per factory."""
