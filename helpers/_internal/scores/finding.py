"""Find the score that was asked for, among our own or scikit-learn's."""

import re
from typing import Any

import numpy as np

from helpers._internal.checks import check_choice, nearest
from helpers._internal.predictions import Predictions, Response
from helpers._internal.scores.named import FOR_CLASSES, FOR_NUMBERS, Score, named_scores

# A scorer's repr is the only public account of its metric and of what that is given.
RANKING = "auc|average_precision|top_k|decision_function"
FOR_TWO = ["f1", "precision", "recall", "jaccard", "roc_auc"]


def find_scores(wanted: Any, response: Response) -> dict[str, Score]:
    """Look up a score or a list of them: our names, and scikit-learn's names or scorers."""
    wanted = wanted if isinstance(wanted, list | tuple) and wanted else [wanted]
    ours = named_scores(response)
    return {str(one): ours.get(str(one)) or _scorer(one, response) for one in wanted}


def _scorer(wanted: Any, response: Response) -> Score:
    from sklearn.dummy import DummyClassifier, DummyRegressor
    from sklearn.metrics import get_scorer, get_scorer_names

    ours, classes = named_scores(response), response.classes
    needs_classes = classes is None and re.search(RANKING, repr(wanted))
    if str(wanted) in FOR_NUMBERS | FOR_CLASSES or needs_classes:
        kind = "numbers" if classes is None else "classes"
        raise ValueError(
            f"{wanted!r} does not suit a model that predicts {kind}. {nearest('', ours)} "
            'For classes, fit with family="binomial" or a classifier.'
        )
    if isinstance(wanted, str):
        check_choice("the score", wanted, [*ours, *get_scorer_names()])
        if wanted in FOR_TWO and classes is not None and len(classes) > 2:
            raise ValueError(f"{wanted!r} is for two classes. Try 'auc' or 'f1_macro'.")
        # A name such as "f1" takes 1 as positive. Only distances need the labels' values.
        if classes is not None and not re.search("error|deviance|variance", wanted):
            classes = np.arange(len(classes))
    elif not type(wanted).__module__.startswith("sklearn.metrics"):
        raise TypeError(
            f"a score is a name or a scikit-learn scorer, not {wanted!r:.40}. A bare "
            f"function cannot say if it needs labels or probabilities. {nearest('', ours)}"
        )
    scorer = get_scorer(wanted)
    ranks_rows = bool(re.search(RANKING, repr(scorer)))
    if ranks_rows and "response_method='predict'" in repr(scorer):
        raise ValueError('this scorer would rank hard labels. Ask for "auc" by name.')
    written = response._replace(classes=classes).as_written
    order: Any = None if classes is None else np.argsort(classes)  # as scorers expect

    def compute(sets: Predictions) -> Any:
        # A scorer asks an estimator for predictions. This one is given a set's number.
        def predict(i: int) -> Any:
            return predicted[i]

        def predict_proba(i: int) -> Any:
            chances = sets.probability[..., i, :]
            chances = np.stack([1 - chances, chances]) if chances.ndim == 1 else chances
            return chances[order].T

        def decision_function(i: int) -> Any:
            return sets.outputs["decision"][i] * (1 if order[1] == 1 else -1)

        predicted = written(sets.predicted)
        stored = DummyRegressor() if classes is None else DummyClassifier()
        stored.classes_ = None if classes is None else classes[order]
        stored.predict, stored.predict_proba = predict, predict_proba
        stored.decision_function = decision_function if "decision" in sets.outputs else None
        return [
            np.nan if ranks_rows and len(set(y)) < len(order) else scorer(stored, i, y)
            for i, y in enumerate(written(sets.observed))
        ]

    needs = FOR_CLASSES["auc"].needs if ranks_rows else "other rows"
    return Score(compute, needs, ranks_rows)
