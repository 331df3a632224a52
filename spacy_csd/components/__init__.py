"""The adapters to spaCy: a file for each component, and a few for what they share."""
