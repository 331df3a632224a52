"""Measure how a text is organized: `nlp.add_pipe("csd")`."""

from . import extensions

__version__ = "0.1.0"

extensions.register()
