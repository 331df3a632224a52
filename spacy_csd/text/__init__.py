"""Sentences, words and lemmas, for every method that reads them."""
