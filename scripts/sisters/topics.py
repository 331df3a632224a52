"""The correlation tables of Solovyev et al. (2023), on texts of known levels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from spacy_csd.components.pipelines import blank_pipeline
from spacy_csd.components.topics import as_term_text, topic_fitter
from spacy_csd.evaluation.tables import markdown_table
from spacy_csd.topics.settings import TopicSettings
from spacy_csd.util import progress

from ..files import data_sets, publish, read_records
from .data import REPORTING

METHODS = {"artm": "ARTM", "lda": "LDA"}
SEEDS = range(5)
# The measure, and where the paper has it.
ROWS = {
    "weight_threshold": "Table 2",
    "weight_cosine": "Table 2",
    "npmi_threshold": "Table 3",
    "npmi_cosine": "Table 3",
    "coherence_threshold": "Table 4",
    "coherence_cosine": "Table 4",
    "entropy": "Table 5",
    "n_topics": "Discussion",
}


def complexity(folder: Path) -> None:
    """A file's name ends in its language, as in `cefr_ru`."""
    figures, tables = {}, {}
    for name, file in data_sets(folder).items():
        records, nlp = read_records(file, "text", "level"), blank_pipeline(name.rpartition("_")[2])
        docs = [nlp.make_doc(record["text"]) for record in records]
        # As in the paper, the model sees every text. It never sees a level.
        fitter = topic_fitter(nlp, docs, "paragraphs")
        rows = _reported(records)
        texts = [as_term_text(docs[row], fitter.lang, set(fitter.stop_words)) for row in rows]
        terms = [[term for sentence in text.terms for term in sentence] for text in texts]
        levels = np.array([records[row]["level"] for row in rows], dtype=float)
        lengths = np.array([text.sentence_words.sum() for text in texts])
        by_method: dict[str, Any] = {}
        for method in METHODS:
            settings = (TopicSettings(method=method, units="paragraphs", seed=s) for s in SEEDS)
            models = map(
                fitter.fit, progress(settings, f"{name}, {method}", "model", total=len(SEEDS))
            )
            runs = [[model.measure(text) for text in terms] for model in models]
            by_method[method] = {
                measure: _over_seeds(runs, measure, levels, lengths) for measure in ROWS
            }
        of_length = rank_correlation(lengths, levels)
        figures[name] = {"n": len(rows), "length": of_length, **by_method}
        heading = f"{name}: {len(rows)} texts, length against level {_cell(*of_length)}"
        tables[heading] = _table(by_method)
    publish("complexity", figures, tables)


def rank_correlation(
    values: np.ndarray, levels: np.ndarray, control: np.ndarray | None = None
) -> tuple[float, float]:
    """Spearman's coefficient and its two-sided p, partial if there is a `control`."""
    known = ~np.isnan(values)
    columns = [values, levels, *([] if control is None else [control])]
    ranks = np.column_stack([stats.rankdata(column[known]) for column in columns])
    given = np.column_stack([np.ones(len(ranks)), ranks[:, 2:]])
    residuals = ranks[:, :2] - given @ np.linalg.lstsq(given, ranks[:, :2])[0]
    freedom = len(ranks) - len(columns)
    if freedom < 1 or residuals.std(axis=0).min() < 1e-9:
        return 0.0, 1.0
    rho = float(np.corrcoef(residuals.T)[0, 1])
    t = rho * np.sqrt(freedom / max(1 - rho**2, 1e-300))
    return rho, float(2 * stats.t.sf(abs(t), freedom))


def _reported(records: Sequence[dict[str, Any]]) -> list[int]:
    """The versions of one article stay on one side of the split."""
    keys = [record.get("article", row) for row, record in enumerate(records)]
    chosen = set(sorted(set(keys))[REPORTING])
    return [row for row, key in enumerate(keys) if key in chosen]


def _over_seeds(
    runs: list[list[dict[str, Any]]], measure: str, levels: np.ndarray, lengths: np.ndarray
) -> dict[str, Any]:
    """The seed with the median coefficient, and the coefficients of all."""
    columns = [np.array([text[measure] for text in run], dtype=float) for run in runs]
    figures = {}
    for form, control in (("plain", None), ("length controlled", lengths)):
        results = sorted(rank_correlation(values, levels, control) for values in columns)
        rho, p = results[len(results) // 2]
        figures[form] = {"rho": rho, "p": p, "seeds": [value for value, _ in results]}
    return figures


def _table(figures: dict[str, Any]) -> str:
    columns = [(method, form) for form in ("plain", "length controlled") for method in METHODS]
    header = [METHODS[m] + ("" if form == "plain" else f", {form}") for m, form in columns]
    rows = [
        [f"`{measure}`", place]
        + [_cell(cell["rho"], cell["p"]) for cell in (figures[m][measure][f] for m, f in columns)]
        for measure, place in ROWS.items()
    ]
    return markdown_table(["measure", "paper", *header], rows)


def _cell(rho: float, p: float) -> str:
    """The paper's notation: the coefficient, and the q for which p < 10^-q. Bold from q = 2."""
    q = int(-np.log10(max(p, 1e-99)))
    return f"**{rho:z.2f}, {q}**" if q >= 2 else f"{rho:z.2f}, {q}"
