import numpy as np
from helpers import graded_stories

from spacy_csd.components.organization import as_essay, trainer_for
from spacy_csd.evaluation.validation import compare_on_folds, stratified_folds


def test_folds_are_stratified_and_keep_copies_together():
    labels = np.repeat([1, 2], [40, 10])
    folds = stratified_folds(labels, [str(index) for index in range(50)])
    assert np.bincount(folds[labels == 2]).tolist() == [2] * 5
    folds = stratified_folds(labels, [str(index % 20) for index in range(50)])
    assert folds[:30].tolist() == folds[20:].tolist()


def test_random_labels_give_no_agreement_so_nothing_leaks(nlp):
    texts = [text for text, _ in graded_stories(150)]
    labels = np.random.default_rng(0).integers(1, 5, 150).astype(float)
    essays = [as_essay(doc) for doc in nlp.pipe(texts)]
    summaries, _ = compare_on_folds(
        trainer_for(nlp), essays, labels, stratified_folds(labels, texts)
    )
    assert len(summaries) == 5
    assert max(summary["qwk"] for summary in summaries.values()) < 0.2
