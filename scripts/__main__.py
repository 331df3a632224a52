import argparse
from collections.abc import Callable, Sequence
from inspect import signature

from spacy_csd.cli.running import run_command

from .ablate import ablate
from .default_model import build_default
from .evaluate import evaluate
from .paper.corpus import embed_genres
from .paper.reproduce import reproduce
from .prepare import embed, read
from .probe import probe, transfer
from .sisters.claims import claim_lexicon, evaluate_claims, train_claims
from .sisters.segments import evaluate_segments, train_segments
from .sisters.summaries import evaluate_summaries, train_summary
from .sisters.topics import complexity

STEPS: list[Callable[..., None]] = [
    read,
    embed,
    evaluate,
    ablate,
    probe,
    transfer,
    build_default,
    embed_genres,
    reproduce,
    train_segments,
    evaluate_segments,
    train_summary,
    evaluate_summaries,
    claim_lexicon,
    train_claims,
    evaluate_claims,
    complexity,
]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts")
    commands = parser.add_subparsers(required=True, metavar="STEP")
    for step in STEPS:
        command = commands.add_parser(step.__name__)
        for name, parameter in signature(step).parameters.items():
            command.add_argument(name, type=parameter.annotation)
        command.set_defaults(run=step)
    return run_command(parser, arguments)


if __name__ == "__main__":
    raise SystemExit(main())
