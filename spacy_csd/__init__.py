"""Measure how a text is organized: `nlp.add_pipe("csd")`."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .components.claims import induce_lexicon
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
    "induce_lexicon": "components.claims",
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


# Importing the package registers its attributes: at once, or as soon as spaCy is imported too.
# That takes seconds, which `spacy-csd --help` is thus spared.
if "spacy" in sys.modules:
    import_module(".extensions", __name__)
else:
    from wrapt import register_post_import_hook

    register_post_import_hook(lambda _: import_module(".extensions", __name__), "spacy")
