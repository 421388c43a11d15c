"""A scikit-learn estimator, fitted to the columns of a formula."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import Positions
from helpers._internal.formulas.design import Matrix, Passing, design_of
from helpers._internal.formulas.table import Table
from helpers._internal.predictions import Predicted, Response


class Estimator:
    """It gets an array, or a table if it handles columns. If it refuses one, the other."""

    def __init__(self, estimator: Any, formula: str, table: Table) -> None:
        from sklearn.base import clone, is_classifier

        if not hasattr(estimator, "fit"):
            raise TypeError(
                "estimator must be one scikit-learn model, like Ridge(). "
                "To try several, pass compare a dict of them."
            )
        self._estimator, self._formula, self._table = clone(estimator), formula, table
        self.classifies = bool(is_classifier(self._estimator))
        settings = self._estimator.get_params()
        for inner in settings.values():  # such as the shuffled folds of a grid search
            if hasattr(inner, "get_n_splits") and getattr(inner, "random_state", 0) is None:
                inner.random_state = 0
        unset = [name for name, value in settings.items() if value is None]
        self._unseeded = [name for name in unset if name.endswith("random_state")]
        self._forms: list[Passing] = ["numbers with gaps", "all"]
        if any(map(_handles_columns, [estimator, *settings.values()])):
            self._forms.reverse()

    def fit(self, train: Positions, y: Response, seed: int) -> Callable[[Any], Predicted]:
        from sklearn.base import clone

        # Unseeded, it would draw from global random state and differ from run to run.
        seeds, refusals = dict.fromkeys(self._unseeded, seed), list[str]()
        for form in self._forms:
            fitted = clone(self._estimator).set_params(**seeds)
            try:
                x, apply = design_of(self._formula, self._table, form).learn(train)
                # Settings such as class_weight name the classes, so it gets their labels.
                fitted.fit(_input(x, form), y.as_written(y.y[train]))
                break
            except Exception as error:
                if str(error) not in refusals:
                    refusals.append(str(error))
        else:
            raise ValueError("the estimator cannot be fitted.\n" + "\n".join(refusals))
        self._forms = [form]
        return lambda test: _predict(fitted, _input(apply(test), form), y.classes)


def _input(x: Matrix, form: Passing) -> Any:
    columns, names = x.columns[x.intercept :], x.names[x.intercept :]
    if not columns:
        raise ValueError("It needs a predictor in the formula.")
    return pd.DataFrame(dict(zip(names, columns))) if form == "all" else np.array(columns).T


def _handles_columns(step: Any) -> bool:
    """Say whether a step picks columns or codes levels, and so wants them as they are."""
    listed = np.ndim(getattr(step, "categorical_features", 0)) > 0
    return listed or type(step).__name__.endswith(("ColumnTransformer", "Encoder"))


def _predict(fitted: Any, x: Any, classes: Any) -> Predicted:
    if classes is None:
        return {"value": np.asarray(fitted.predict(x), float).reshape(len(x))}, 0
    places = pd.Index(classes).get_indexer
    outputs: dict[str, Any] = {"value": places(fitted.predict(x)).astype(float)}
    if hasattr(fitted, "predict_proba"):
        chances = np.zeros((len(classes), len(x)))  # none for a class that did not train
        chances[places(fitted.classes_)] = fitted.predict_proba(x).T
        outputs["probability"] = chances[1] if len(classes) == 2 else chances
    elif hasattr(fitted, "decision_function") and len(classes) == 2:
        sign = 1 if fitted.classes_[1] == classes[1] else -1
        outputs["decision"] = sign * fitted.decision_function(x)
    return outputs, 0
