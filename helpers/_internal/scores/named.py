"""The scores that have names. Each turns sets of predictions into a number for each set."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from helpers._internal.checks import Floats
from helpers._internal.formulas.design import Matrix
from helpers._internal.models.newton import FAMILIES, regress
from helpers._internal.predictions import HeldOut, Predictions, Response, alike

EPSILON = np.finfo(float).eps  # no probability counts as less, as in scikit-learn


class Score(NamedTuple):
    """``compute`` gives NaN where the score is undefined, and ``needs`` says why."""

    compute: Callable[[Predictions], Any]
    needs: str = "finite predictions"
    ranks_rows: bool = False

    @np.errstate(all="ignore")
    def of_parts(self, name: str, held_out: HeldOut, edges: Any) -> Floats:
        """Score each run of predictions between edges by itself."""
        values = np.empty(len(edges) - 1)
        for numbers, places in alike(edges, per_row=4, per_run=0):
            values[numbers] = self.compute(held_out.sets(places, len(numbers)))
        if undefined := np.isnan(values).sum():
            raise ValueError(
                f"{name} is undefined in {undefined:,} of {len(values):,} sets of "
                f"predictions. It needs {self.needs}."
            )
        return values


def _mse(sets: Predictions) -> Any:
    misses = sets.observed - sets.predicted
    return np.einsum("sr,sr->s", misses, misses) / misses.shape[1]


def _r2(sets: Predictions) -> Any:
    varies = np.ptp(sets.observed, axis=1) > 0
    return 1 - _mse(sets) / np.where(varies, sets.observed.var(axis=1), np.nan)


def _poisson_deviance(sets: Predictions) -> Any:
    y, mean = sets.observed, sets.predicted
    mean = np.where((mean > 0) | (mean == y), mean, np.nan)
    return 2 * (np.where(y > 0, y * np.log(y / mean), 0) - y + mean).mean(axis=1)


def _by_class(sets: Predictions, values: Floats) -> list[tuple[Any, Floats]]:
    """Set each class against the rest. Of two classes, the last tells the whole story."""
    each = [(1, values)] if values.ndim == 2 else enumerate(values)
    return [(sets.observed == code, own) for code, own in each]


def _log_loss(sets: Predictions) -> Any:
    p = sets.probability
    both = np.stack([1 - p, p]) if p.ndim == 2 else p
    given_to_the_truth = sum(y * chance for y, chance in _by_class(sets, both))
    return -np.log(np.clip(given_to_the_truth, EPSILON, 1 - EPSILON)).mean(axis=1)


def _brier(sets: Predictions) -> Any:
    return sum(((y - p) ** 2).mean(axis=1) for y, p in _by_class(sets, sets.probability))


def _auc(sets: Predictions) -> Any:
    from scipy.stats import rankdata

    decision, areas = sets.outputs.get("decision"), []
    for y, own in _by_class(sets, sets.probability if decision is None else decision):
        positives, negatives = y.sum(axis=1), (~y).sum(axis=1)
        wins = np.vecdot(rankdata(own, axis=1), y) - positives * (positives + 1) / 2
        areas.append(wins / (positives * negatives))
    return np.mean(areas, axis=0)


def _slope(observed: Floats, means: Floats, family: str) -> float:
    """Regress the observed values on the link of their predictions."""
    links = means if family == "gaussian" else FAMILIES[family].link(means)
    matrix = Matrix([np.ones_like(links), links], ["level", "slope"], True)
    with suppress(ValueError):
        fit = regress(matrix, observed.astype(float), family)
        if not fit.separated and not fit.redundant:
            return float(fit.in_columns(fit.coefficients)[1])
    return np.nan


def _slopes(sets: Predictions) -> Any:
    pairs, family = [(sets.observed, sets.predicted)], sets.response.family
    if sets.response.classes is not None:
        pairs = _by_class(sets, sets.probability.clip(EPSILON, 1 - EPSILON))
        family = "binomial"
    return np.mean([[_slope(*one, family) for one in zip(*pair)] for pair in pairs], axis=0)


FOR_NUMBERS = {
    "mse": Score(_mse),
    "rmse": Score(lambda sets: np.sqrt(_mse(sets))),
    "mae": Score(lambda sets: abs(sets.observed - sets.predicted).mean(axis=1)),
    "r2": Score(_r2, "observed values that vary"),
    "deviance": Score(_mse),
    "calibration_slope": Score(_slopes, "predictions that vary; for counts, positive ones"),
}
FOR_COUNTS = FOR_NUMBERS | {
    "deviance": Score(_poisson_deviance, "positive predictions; otherwise pass loss=mse")
}
FOR_CLASSES = {
    "error_rate": Score(lambda sets: (sets.observed != sets.predicted).mean(axis=1)),
    "log_loss": Score(_log_loss),
    "deviance": Score(lambda sets: 2 * _log_loss(sets)),
    "brier": Score(_brier),
    "auc": Score(_auc, "every class in each test part: use few folds and strata=", True),
    "calibration_slope": Score(_slopes, "varied probabilities, where the classes overlap"),
}


def named_scores(response: Response) -> dict[str, Score]:
    """Return the scores that suit a response."""
    if response.classes is not None:
        return FOR_CLASSES
    return FOR_COUNTS if response.family == "poisson" else FOR_NUMBERS
