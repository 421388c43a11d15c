"""Find the score that was asked for, among our own or scikit-learn's."""

import re
from typing import Any

import numpy as np

from helpers._internal.checks import check_choice, nearest
from helpers._internal.predictions import Predictions, Response
from helpers._internal.scores.named import FOR_CLASSES, FOR_NUMBERS, Score, named_scores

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
    if str(wanted) in FOR_NUMBERS | FOR_CLASSES:
        kind = "numbers" if classes is None else "classes"
        raise ValueError(
            f"{wanted!r} does not suit a model that predicts {kind}. {nearest('', ours)} "
            'For classes, fit with family="binomial" or a classifier.'
        )
    if isinstance(wanted, str):
        check_choice("the score", wanted, [*ours, *get_scorer_names()])
        if wanted in FOR_TWO and classes is not None and len(classes) > 2:
            raise ValueError(f"{wanted!r} is for two classes. Try 'auc' or 'f1_macro'.")
        classes = None if classes is None else np.arange(len(classes))  # 1 is positive
    elif not type(wanted).__module__.startswith("sklearn.metrics"):
        raise TypeError(
            "a score is a name or a scikit-learn scorer, because a bare function does not "
            f"say whether it needs labels or probabilities. {nearest('', ours)}"
        )
    elif classes is not None and (classes != np.sort(classes)).any():
        raise ValueError("a scorer object needs categories in alphabetical order.")
    # A scorer's repr is the only public account of its metric and of what that is given.
    scorer = get_scorer(wanted)
    ranks_rows = bool(re.search("auc|average_precision|decision_function", repr(scorer)))
    if ranks_rows and "response_method='predict'" in repr(scorer):
        raise ValueError('this scorer would rank hard labels. Ask for "auc" by name.')
    written = response._replace(classes=classes).as_written

    def compute(sets: Predictions) -> Any:
        # A scorer asks an estimator for predictions. This one is given a set's number.
        def predict(i: int) -> Any:
            return predicted[i]

        def predict_proba(i: int) -> Any:
            chances = sets.probability[..., i, :]
            return chances.T if chances.ndim == 2 else np.c_[1 - chances, chances]

        def decision_function(i: int) -> Any:
            return sets.outputs["decision"][i]

        stored = DummyRegressor() if classes is None else DummyClassifier()
        predicted, stored.classes_ = written(sets.predicted), classes
        stored.predict, stored.predict_proba = predict, predict_proba
        stored.decision_function = decision_function if "decision" in sets.outputs else None
        return [
            np.nan if ranks_rows and len(set(y)) < len(classes) else scorer(stored, i, y)
            for i, y in enumerate(written(sets.observed))
        ]

    needs = FOR_CLASSES["auc"].needs if ranks_rows else "other rows"
    return Score(compute, needs, ranks_rows)
