import sys
from collections.abc import Callable, Sequence

from spacy_csd.cli.terminal import new_app, run_app

from .ablate import ablate
from .default_model import build_default
from .dress import dress
from .evaluate import evaluate
from .paper.corpus import embed_genres
from .paper.reproduce import reproduce
from .pdf_paragraphs import pdf_paragraphs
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
    dress,
    pdf_paragraphs,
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


def main(arguments: Sequence[str]) -> int:
    app = new_app()
    for step in STEPS:
        app.command(step.__name__)(step)
    # On Windows, spaCy's project runner leaves the quotation marks of project.yml on an argument.
    unquoted = [word[1:-1] if word[:1] == word[-1:] == '"' else word for word in arguments]
    return run_app(app, "python -m scripts", unquoted)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
