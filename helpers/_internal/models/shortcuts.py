"""Held-out predictions for a whole batch of splits, equal to refitting each in turn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers._internal.checks import Flags, Floats, Positions
from helpers._internal.draws.splits import Splits
from helpers._internal.models.linear import LARGEST_INVERSE, LeastSquares, times
from helpers._internal.models.model import Model
from helpers._internal.pace import progress, share
from helpers._internal.predictions import HeldOut, alike


def predict_all(model: Model, splits: Splits, loop: Any, n_jobs: int) -> HeldOut:
    """Predict every split: by a shortcut where one is exact, and by the loop elsewhere."""
    held_out = HeldOut(model.response, splits)
    if (fit := model.shared_fit) is not None:
        _take_shortcuts(fit, held_out)
    numbers = np.flatnonzero(held_out.waiting).tolist()
    pairs = ((splits.train[number], splits.test[number]) for number in numbers)
    refits = progress(share(loop, n_jobs, pairs, iter(numbers)), "Refitting", len(numbers))
    for predicted, number in zip(refits, numbers):
        if isinstance(predicted, ValueError):  # a loop may pass over a split
            held_out.failure = f" One raised {predicted!r}."
        else:
            held_out.store(slice(*splits.edges[number : number + 2]), *predicted)
            held_out.waiting[number] = False
    return held_out


def _take_shortcuts(fit: LeastSquares, held_out: HeldOut) -> None:
    splits, width = held_out.splits, len(fit.gram)
    shortcut: Callable[..., Found]
    if held_out.response.family != "gaussian" or not splits.trains_on_the_rest:
        shortcut, per_row, per_split = _by_weights, 0, splits.n + width**2
    elif len(splits.tested) == len(splits):
        shortcut, per_row, per_split = _by_leverage, min(width, 16), 0
    else:
        shortcut, per_row, per_split = _by_subtraction, width, width**2
    for numbers, places in progress([*alike(splits.edges, per_row, per_split)], "Fitting"):
        test = splits.tested[places].reshape(len(numbers), -1)
        link, exact, n_separated = shortcut(fit, test, held_out, numbers)
        held_out.store(places, {fit.output: fit.mean(link.ravel())}, n_separated)
        held_out.waiting[numbers] = ~exact


# Each shortcut gets test positions shaped (n_splits, n_test). It returns their links in
# the same shape, which of the splits it got exactly, and how many of those are separated.
Found = tuple[Floats, Flags, int]


def _by_subtraction(fit: LeastSquares, test: Positions, *_: Any) -> Found:
    """Take the test rows' cross-products from those of all the rows."""
    held, whole = fit.rows.take(test, axis=0), fit.gram
    grams = whole - held.mT @ held
    coefficients, exact, _separated = fit.solve(grams)
    # A huge response among the test rows would swamp the others in the subtraction.
    exact &= grams[:, -1, -1] * LARGEST_INVERSE >= whole[-1, -1]
    return times(held[..., :-1], coefficients), exact, 0


def _by_leverage(fit: LeastSquares, test: Positions, *_: Any) -> Found:
    """Leaving a row out divides its residual by one minus its leverage."""
    held = fit.rows.take(test[:, 0], axis=0)
    x, y = held[:, :-1], held[:, -1]
    slack = 1 - np.vecdot(x @ fit.inverse, x)
    exact = slack * LARGEST_INVERSE > 100
    return y - (y - x @ fit.coefficients) / np.where(exact, slack, 1), exact, 0


def _by_weights(fit: LeastSquares, test: Any, held_out: HeldOut, numbers: Any) -> Found:
    """Weight each row by how often it trains."""
    splits, (_, y, family, _) = held_out.splits, held_out.response
    if splits.trains_on_the_rest:
        weights = np.ones((len(test), splits.n))
        np.put_along_axis(weights, test, 0, axis=1)
    else:
        trains = (splits.train[number] for number in numbers.tolist())
        weights = np.array([np.bincount(t, minlength=splits.n) for t in trains], float)
    coefficients, exact, separated = fit.refit(weights)
    if family == "binomial":  # the loop reports a training part of one class
        positives = weights @ y
        exact &= (positives > 0) & (positives < weights.sum(axis=1))
    link = times(fit.x[test], coefficients)
    return link, exact, int((separated & exact).sum())
