"""The options that add sister components to a command's pipeline."""

import argparse
from typing import Any, NamedTuple

SISTERS = ("segments", "summary", "claims", "topics")


class Additions(NamedTuple):
    sisters: tuple[str, ...] = ()
    summary_sentences: int | None = None
    topic: str | None = None
    topic_model: str | None = None

    def components(self) -> dict[str, dict[str, Any]]:
        """Each factory and its settings. An option implies the component that it belongs to."""
        settings: dict[str, dict[str, Any]] = {name: {} for name in self.sisters}
        if self.summary_sentences is not None:
            settings["summary"] = {"n_sentences": self.summary_sentences}
        if self.topic is not None:
            settings["claims"] = {}
        if self.topic_model is not None:
            settings["topics"] = {"topic_model": self.topic_model}
        return {f"csd_{name}": settings[name] for name in SISTERS if name in settings}


def add_additions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with",
        dest="sisters",
        type=_sisters,
        action="extend",
        default=[],
        metavar="NAMES",
        help=f"also find any of {','.join(SISTERS)}",
    )
    parser.add_argument("--summary-sentences", type=int, metavar="N", help="(default: 3)")
    parser.add_argument("--topic", help="what claims are about (default: each text's subject)")
    parser.add_argument("--topic-model", metavar="DIR", help="what `spacy-csd topics` wrote")


def _sisters(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or not set(names) <= set(SISTERS):
        raise argparse.ArgumentTypeError(f"{text!r} is not some of {','.join(SISTERS)}")
    return names
