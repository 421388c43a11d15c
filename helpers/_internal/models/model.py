"""A formula and a learner: given training rows, it returns a function that predicts."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import NUMBERS, Positions, check_choice, reworded
from helpers._internal.formulas.design import design_of
from helpers._internal.formulas.table import Table
from helpers._internal.models.estimator import Estimator
from helpers._internal.models.linear import LeastSquares
from helpers._internal.models.newton import FAMILIES, regress
from helpers._internal.predictions import Predicted, Response


class Model:
    def __init__(self, formula: str, data: Any, family: str, estimator: Any = None) -> None:
        check_choice("family", family, ["gaussian", *FAMILIES])
        table = data if isinstance(data, Table) else Table(data)
        self._text, self.n = formula, len(table.data)
        self.design = design_of(formula, table, "numbers" if estimator is None else "all")
        self._own = None if estimator is None else Estimator(estimator, formula, table)
        classifies = self._own.classifies if self._own else family == "binomial"
        if family != "gaussian" and classifies != (family == "binomial"):
            kind = "regressor" if classifies else "classifier"
            raise ValueError(f"family={family!r} needs an estimator that is a {kind}.")
        name = table.restore(self.design.formula.response.text)
        self.response = _response(name, self.design.response, family, classifies)

    @cached_property
    def shared_fit(self) -> LeastSquares | None:
        """The fit to all the rows, if refits can be worked out from it."""
        if self._own or not self.design.formula.one_design_serves_all():
            return None
        return regress(self.design.matrix, self.response.y, self.response.family)

    def fit(self, train: Positions, number: int) -> Callable[[Positions], Predicted]:
        """Learn from these rows alone. The split's number seeds it, and shows in errors."""
        located = reworded(lambda text: f"in split {number}, {text}\nFormula: {self._text}")
        predict = located(self._fit)(train, number)
        return located(predict)

    def _fit(self, train: Positions, seed: int) -> Callable[[Positions], Predicted]:
        y, classes = self.response.y[train], self.response.classes
        if classes is not None and y.min() == y.max():
            raise ValueError(
                f"every training row is of the class {classes.tolist()[int(y[0])]!r}. "
                "Use stratified folds: k_fold(len(data), strata=the classes)."
            )
        if self._own:
            return self._own.fit(train, self.response, seed)
        x, apply = self.design.learn(train)
        fit = regress(x, y, self.response.family)

        def predict(test: Positions) -> Predicted:
            link = fit.locate(apply(test), test) @ fit.coefficients
            return {fit.output: fit.mean(link)}, fit.separated

        return predict


def _response(name: str, values: pd.Series, family: str, classifies: bool) -> Response:
    if classifies:
        codes, classes = pd.factorize(values, sort=True)
        if len(classes) < 2 or (family == "binomial" and len(classes) > 2):
            raise ValueError(
                f"the response must have two classes, but it has {len(classes):,}. Choose "
                "one, as in I(species == 'virginica'), or use a classifier and no family."
            )
        return Response(name, codes.astype(float), family, np.asarray(classes))
    if pd.api.types.infer_dtype(values) not in NUMBERS:
        raise ValueError(
            f"the response {name!r} holds labels such as {values[0]!r}, not numbers. "
            'For two classes, pass family="binomial". More need a classifier.'
        )
    y = values.to_numpy(float, copy=True)
    if family == "poisson" and y.min() < 0:
        raise ValueError(f"the count {name!r} is negative at row {y.argmin()}.")
    return Response(name, y, family, None)
