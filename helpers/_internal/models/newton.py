"""Logistic and Poisson regression, for many weightings of the rows at once.

Where the likelihood has no maximum, or one too flat to find, the fit is *separated*, and
minimises ``mean deviance + RIDGE * mean squared link`` instead: see docs/helpers.md.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from helpers._internal.checks import Flags, Floats
from helpers._internal.formulas.design import Matrix
from helpers._internal.models.linear import LeastSquares, Refits, times

RIDGE = 1e-8
SETTLED = 1e-4  # in the link; after such a step, the error is below half of its square
# Each stage's ridge; how many times flatter than least squares it may get; its most steps.
PLAIN, RIDGED, FREE = (0, 1e6, 10), (RIDGE, np.inf, 1000), (0, 1e11, 60)


def _probability(log_odds: Floats) -> Floats:
    odds_against: Floats = np.exp(-log_odds)
    odds_against += 1  # in place, since this is most of a fit's time
    return np.divide(1, odds_against, out=odds_against)


class Family(NamedTuple):
    mean: Callable[[Floats], Floats]  # from the link
    link: Callable[[Floats], Floats]  # from the mean
    variance_over_mean: Callable[[Floats], Any]
    loss_at_zero: Callable[[Floats], Floats]  # minus the log-likelihood of y = 0


FAMILIES = {
    "binomial": Family(
        _probability,
        lambda mean: np.log(mean / (1 - mean)),
        lambda mean: 1 - mean,
        lambda link: np.log1p(np.exp(-np.minimum(abs(link), 700))) + np.maximum(link, 0),
    ),
    "poisson": Family(np.exp, np.log, lambda _: 1, np.exp),
}


def regress(matrix: Matrix, y: Floats, family: str) -> LeastSquares:
    return LeastSquares(matrix, y) if family == "gaussian" else Newton(matrix, y, family)


class Newton(LeastSquares):
    """Newton's method is least squares over and over, under new weights each time."""

    def __init__(self, matrix: Matrix, y: Floats, family: str) -> None:
        super().__init__(matrix, y)
        self._family, self.level, self._y = FAMILIES[family], 0, y
        self._x_t = self.x.T.copy()
        if family == "binomial":
            # Turning the rows of class 1 around makes every y zero, so that no digits
            # are lost in 1 - probability.
            self._x_t *= 1 - 2 * y
            self._y, self.output = np.zeros_like(y), "probability"
        self.coefficients = np.zeros_like(self.coefficients)
        found, _, separated = self.refit(np.ones((1, len(y))), trusted=True)
        self.coefficients, self.separated = found[0], bool(separated[0])

    @np.errstate(over="ignore")
    def mean(self, link: Floats) -> Floats:
        return self._family.mean(link.round(11))  # rounded, so that equal rows tie exactly

    def refit(self, weights: Floats, trusted: bool = False) -> Refits:
        grams = self.cross_products(weights)[:, :-1, :-1]
        accurate = self.invert(grams)[1] | trusted
        # Each refit is near the full fit, and for most a few plain steps finish the job.
        coefficients, found = self._steps(weights, grams, self.coefficients[None], PLAIN)
        if len(hard := np.flatnonzero(accurate & ~found)):
            # The ridge's answer is unique, so what follows does not depend on the start.
            weights, grams = weights[hard], grams[hard]
            ridged, settled = self._steps(weights, grams, self.coefficients[None], RIDGED)
            if not settled.all():
                raise ValueError("the fit did not converge. Simplify the formula.")
            free, found[hard] = self._steps(weights, grams, ridged, FREE)
            coefficients[hard] = np.where(found[hard, None], free, ridged)
        return coefficients, accurate, accurate & ~found

    @np.errstate(over="ignore")
    def _steps(
        self, weights: Floats, grams: Floats, start: Floats, stage: tuple[float, float, int]
    ) -> tuple[Floats, Flags]:
        """Return the coefficients after a stage, and which of them have settled."""
        ridge, flat, most_steps = stage
        link = start @ self._x_t
        active, found = np.arange(len(weights)), np.zeros(len(weights), dtype=bool)
        coefficients = np.zeros((len(weights), 1)) + start
        for _ in range(most_steps):
            mean = self._family.mean(link)
            pull = weights * mean
            curvature = pull * self._family.variance_over_mean(mean)
            if ridge or self._y.any():
                pull += weights * (ridge * link - self._y)
                curvature += ridge * weights
            inverse, _ = self.invert(self.cross_products(curvature)[:, :-1, :-1])
            usable = abs((inverse * grams).sum(axis=(1, 2))) < flat
            step = -times(inverse, pull @ self._x_t.T) * usable[:, None]
            change = step @ self._x_t
            change *= weights > 0
            reach = np.maximum(change.max(axis=1), -change.min(axis=1))
            # A step that moves no link by more than 1 always improves the fit.
            far = np.flatnonzero(reach > 1)
            while len(far):  # halve the others until they do
                now = np.broadcast_to(link, change.shape)[far]
                rise = self._loss(now + change[far], ridge) - self._loss(now, ridge)
                far = far[np.vecdot(weights[far], rise) > 0]
                step[far], change[far] = step[far] / 2, change[far] / 2
                far = far[abs(change[far]).max(axis=1) > 1]
            coefficients[active] += step
            found[active] = usable & (reach < SETTLED)
            if not (going := reach >= SETTLED).any():
                break
            link = np.add(change, link, out=change)
            if not going.all():
                active, weights = active[going], weights[going]
                grams, link = grams[going], link[going]
        return coefficients, found

    def _loss(self, link: Floats, ridge: float) -> Floats:
        return self._family.loss_at_zero(link) + link * (ridge / 2 * link - self._y)
