"""Sentences to unit vectors."""
