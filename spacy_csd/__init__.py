"""Measure how a text is organized: `nlp.add_pipe("csd")`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .components.sisters.claim_query import induce_lexicon
    from .features.profiles import profile
    from .features.rows import extract_df, to_dict
    from .features.vectorizer import CSDVectorizer
    from .report.page import render
    from .report.plots import plot_csd1, plot_csd2, plot_profile, plot_segments, plot_topics

__version__ = "0.1.0"
__all__ = [
    "CSDVectorizer",
    "extract_df",
    "induce_lexicon",
    "plot_csd1",
    "plot_csd2",
    "plot_profile",
    "plot_segments",
    "plot_topics",
    "profile",
    "render",
    "to_dict",
]

# Imported on first use, because spaCy imports this package for every pipeline.
_MODULES = {
    "CSDVectorizer": "features.vectorizer",
    "extract_df": "features.rows",
    "induce_lexicon": "components.sisters.claim_query",
    "plot_csd1": "report.plots",
    "plot_csd2": "report.plots",
    "plot_profile": "report.plots",
    "plot_segments": "report.plots",
    "plot_topics": "report.plots",
    "profile": "features.profiles",
    "render": "report.page",
    "to_dict": "features.rows",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


# Importing the package registers its attributes. That takes spaCy, and so seconds, which the
# command spares `--help`: it gets them with the components.
if Path(sys.argv[0]).stem != "spacy-csd" and sys.orig_argv[1:3] != ["-m", "spacy_csd"]:
    import_module(".extensions", __name__)
