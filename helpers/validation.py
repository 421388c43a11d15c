"""Cross-validation: fit on the training rows, score on the test rows, and repeat."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import check_count, check_memory
from helpers._internal.draws.splits import AnySplits, Split, as_splits
from helpers._internal.formulas.table import Table
from helpers._internal.models.model import Model
from helpers._internal.models.shortcuts import predict_all
from helpers._internal.pace import progress
from helpers._internal.predictions import Predicted
from helpers._internal.scores.losses import Loss, as_score
from helpers.validation_results import Comparison, CrossValidation


class SeparationWarning(UserWarning):
    """Some fits had no finite best coefficients; ``.n_separated`` counts them."""


def cross_validate(
    formula: str,
    data: pd.DataFrame,
    splits: AnySplits,
    *,
    family: str = "gaussian",
    estimator: Any = None,
    loss: Loss | None = None,
    n_jobs: int = 1,
) -> CrossValidation:
    """Estimate a model's error on new rows.

    For each split, everything is learnt from the training rows alone, the knots of a
    spline included. The result keeps the predictions, so ``.score()`` can judge them in
    other ways.

    Parameters
    ----------
    formula
        The model, such as ``"mpg ~ poly(horsepower, 2) + C(origin)"``.
    data
        The table. The columns that the formula uses must have no missing values, unless
        the estimator deals with them.
    splits
        ``k_fold(len(data))`` or the like, or any ``(train, test)`` pairs of positions.
    family
        ``"gaussian"`` for least squares, scored by ``mse``; ``"binomial"`` for logistic
        regression, scored by ``error_rate``; ``"poisson"`` for counts, scored by deviance.
    estimator
        A scikit-learn estimator or pipeline to fit instead. It gets the formula's columns,
        without the intercept: as an array, or as a table if it picks or codes columns.
        A ``random_state`` left as ``None`` is set to the number of the split.
    loss
        A function ``loss(y, prediction)`` that returns a mean over rows, where lower is
        better. Under ``"binomial"`` it gets 0 or 1, and the probability of the positive
        class; otherwise it gets the observed and the predicted values or labels.
    n_jobs
        How many processes share the splits that have to be refitted; -1 uses every core.

    Examples
    --------
    >>> from helpers import leave_one_out, load
    >>> result = cross_validate("sales ~ TV", load("advertising"), leave_one_out(200))
    >>> result
    sales ~ TV
    Mean squared error 10.74, over 200 held-out predictions in 200 splits
    >>> result.score(["rmse", "r2"]).round(2).to_dict()
    {'rmse': 3.28, 'r2': 0.6}
    """
    model = Model(formula, data, family, estimator)
    loss_name, score = as_score(loss, model.response)

    def loop(splits: Iterator[Split], numbers: Iterator[int]) -> Iterator[Predicted]:
        for train, test in splits:
            predict = model.fit(train, next(numbers))  # it sees the training rows alone
            yield predict(test)

    # That loop defines the answer. It runs for each split that no exact shortcut covers.
    held_out = predict_all(model, as_splits(splits, model.n), loop, n_jobs)
    warn_of_separation(held_out.n_separated)
    # The score then compares each test row's prediction with what was observed.
    return CrossValidation(formula, held_out, loss_name, score)


def compare(
    formulas: str | Iterable[str] | Mapping[Any, str],
    data: pd.DataFrame,
    splits: AnySplits,
    *,
    family: str = "gaussian",
    estimator: Any = None,
    loss: Loss | None = None,
    n_jobs: int = 1,
) -> Comparison:
    """Cross-validate several models for one response on the very same splits.

    Give several formulas, as a list or as a dict whose keys name them. Or give one
    formula, and as ``estimator`` a dict of learners, in which ``None`` stands for the
    family's own regression. Put simpler models first. The other arguments are those of
    ``cross_validate``.

    Examples
    --------
    >>> from helpers import leave_one_out, load
    >>> formulas = {degree: f"mpg ~ poly(horsepower, {degree})" for degree in [1, 2]}
    >>> compare(formulas, load("auto"), leave_one_out(392)).errors.round(2).to_dict()
    {1: 24.23, 2: 19.25}
    """
    if isinstance(formulas, str) != isinstance(estimator, Mapping):
        raise ValueError(
            "compare takes a list or a dict of formulas, or else one formula and a dict of "
            "estimators. To vary both, call it once for each formula with the same splits."
        )
    if isinstance(formulas, str):
        models = {name: (formulas, learner) for name, learner in estimator.items()}
    else:
        named = formulas if isinstance(formulas, Mapping) else {f: f for f in formulas}
        models = {name: (formula, estimator) for name, formula in named.items()}
    check_count("the number of models", len(models), 1)
    table: Any = Table(data)  # checked once, for all the models
    same = as_splits(splits, len(data))
    check_memory((len(models) + 1) * len(same.tested), "the models' predictions")
    options: dict[str, Any] = {"family": family, "loss": loss, "n_jobs": n_jobs}
    results: dict[Hashable, CrossValidation] = {}
    for name, (formula, learner) in progress(models.items(), "Comparing"):
        with warnings.catch_warnings(action="ignore", category=SeparationWarning):
            result = cross_validate(formula, table, same, estimator=learner, **options)
        results[name] = result
        first = next(iter(results.values()))
        same_response = np.array_equal(first.response.y, result.response.y)
        if not same_response or first.loss_name != result.loss_name:
            raise ValueError(
                f"{next(iter(results))!r} and {name!r} cannot be ranked. Give them the "
                'same response. Beside a classifier, a regression needs family="binomial".'
            )
    warn_of_separation(sum(result.n_separated for result in results.values()))
    return Comparison(results)


def warn_of_separation(count: int) -> None:
    if count:
        warnings.warn(
            f"in {count:,} of the fits the predictors separate the classes, or pick out "
            "counts that are all zero, so the likelihood's maximum cannot be found. A tiny "
            "ridge settled those fits, which are overconfident: try a simpler model.",
            SeparationWarning,
            stacklevel=3,
        )
