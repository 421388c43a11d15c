"""A regression's coefficients for a whole batch of resamples, all in one basis."""

from contextlib import suppress
from typing import Any

import numpy as np

from helpers._internal.checks import Floats, Positions
from helpers._internal.draws.schemes import Scheme
from helpers._internal.formulas.design import Matrix
from helpers._internal.models.newton import FAMILIES, regress


class Regression:
    """Its refits return coefficients, or their sandwich errors, shaped (n_resamples, p).

    Weights have a column for each cluster, if rows come in clusters, or else for each row.
    """

    single, failure = False, ""  # as for a Statistic

    def __init__(self, matrix: Matrix, y: Floats, family: str, clusters: Any) -> None:
        self._matrix, self._y, self._family, self._clusters = matrix, y, family, clusters
        self._fit = fit = regress(matrix, y, family)
        if fit.redundant:
            raise ValueError(
                f"the columns {fit.redundant[-6:]} are collinear or constant. Drop one, or "
                "the intercept. For a natural spline beside an intercept, write ns(x, df)."
            )
        if fit.separated:
            raise ValueError(
                "the predictors separate the classes, or pick out only zero counts, "
                "so some coefficient is infinite. Merge rare levels, or drop a predictor."
            )
        self.estimate, self.names = fit.in_columns(fit.coefficients), matrix.names
        self._fitted = fit.mean(fit.x @ fit.coefficients)
        self._leverages = np.vecdot(fit.x @ fit.inverse, fit.x)
        self._slack = np.where(self._leverages < 1 - 1e-10, 1 - self._leverages, np.nan)
        self.noise = (y - self._fitted) / np.sqrt(self._slack)  # as large as true errors
        self.ones = np.ones_like(self._totals(y[None]))
        self.width, self._grams = len(y) + fit.gram.size, None
        # Least squares needs only each cluster's cross-products, if those fit in memory.
        small = self.ones.size * fit.gram.size < 2**23
        if clusters is not None and family == "gaussian" and small:
            self._grams = np.array([self._totals(fit.rows.T * v) for v in fit.rows.T]).T
            self.width = self.ones.size + fit.gram.size

    def check_support(self) -> None:
        """Refuse a coefficient that rests on one row or cluster, and so never varies."""
        # Only a unit whose leverages add up to 1 can be the sole support of anything.
        for unit in np.flatnonzero(self._totals(self._leverages[None]) > 1 - 1e-9):
            others = self.ones * (np.arange(self.ones.size) != unit)
            if np.isnan(self.with_weights(others, errors=False)).any():
                which = "row" if self._clusters is None else "the group of row"
                raise ValueError(
                    f"a coefficient rests on {which} {self.for_rows(others).argmin()} "
                    "alone, so resampling cannot measure its error. Merge rare levels. In "
                    "place of a level for each group, subtract each group's means."
                )

    def standard_errors(self) -> Floats:
        return self._errors(self.ones, self._fit.coefficients[None], self._y).ravel()

    def with_weights(self, weights: Floats, errors: bool, again: bool = True) -> Floats:
        """Refit under each line of weights: NaN if undetermined, infinite if separated."""
        fit, y = self._fit, self._y
        if self._grams is None:
            found, accurate, separated = fit.refit(self.for_rows(weights))
        else:
            found, accurate, separated = fit.solve(np.tensordot(weights, self._grams, 1))
        results = self._errors(weights, found, y) if errors else fit.in_columns(found)
        results[~accurate] = np.nan
        if separated.any():
            # Often only a rare level runs off. The likelihood is flat in its direction,
            # so its variance is many thousand times the usual.
            usual = np.vecdot(self._bread(self.ones, fit.coefficients), fit.to_columns())
            now = np.vecdot(self._bread(weights, found), fit.to_columns())
            flat = separated[:, None] & (abs(now) > 1e4 * usual)
            results[flat] = np.copysign(np.inf, results[flat])
        for line in np.flatnonzero(~accurate & again):
            # The rows of this resample may need a basis of their own.
            rows = np.flatnonzero(self.for_rows(weights[line]))
            units = self.for_rows(np.arange(self.ones.size))[rows]
            drawn, units = np.unique(units, return_inverse=True)
            with suppress(ValueError):
                own = Regression(self._matrix.take(rows), y[rows], self._family, units)
                results[line] = own.with_weights(weights[line, drawn][None], errors, False)
        return results

    def with_noise(self, noise: Floats, errors: bool) -> Floats:
        """Refit least squares with each line of noise added to the fitted values."""
        found = self._fit.coefficients + noise @ self._fit.x @ self._fit.inverse
        if errors:
            return self._errors(self.ones, found, self._fitted + noise)
        return self._fit.in_columns(found)

    def jackknife(self, scheme: Scheme) -> Floats:
        if self._family != "gaussian" or not scheme.independent:
            kept = (counts(k, self.ones.size) for k in scheme.jackknife_samples(self.width))
            return np.vstack([self.with_weights(weights, errors=False) for weights in kept])
        misses = (self._y - self._fitted) / self._slack  # each row's, if it is left out
        change = self._fit.x @ self._fit.inverse * misses[:, None]
        return self._fit.in_columns(self._fit.coefficients - change)

    def _bread(self, weights: Floats, coefficients: Floats) -> Any:
        """Return the inverse curvature, with its rows in the formula's own columns."""
        fit, curvature = self._fit, self.for_rows(weights)
        if family := FAMILIES.get(self._family):
            mean = fit.mean(coefficients @ fit.x.T)
            curvature = curvature * mean * family.variance_over_mean(mean)
        return fit.to_columns() @ fit.invert(fit.cross_products(curvature)[:, :-1, :-1])[0]

    @np.errstate(all="ignore")
    def _errors(self, weights: Floats, coefficients: Floats, y: Floats) -> Floats:
        x, bread = self._fit.x, self._bread(weights, coefficients).swapaxes(0, 1)
        residuals = y - self._fit.mean(coefficients @ x.T)
        # Each row pulls on each coefficient, and the rows of a cluster pull together.
        pulls = (self._totals(residuals * (line @ x.T)) for line in bread)
        return np.sqrt([np.vecdot(weights, pull**2) for pull in pulls]).T

    def for_rows(self, weights: Any) -> Any:
        return weights if self._clusters is None else weights.take(self._clusters, axis=-1)

    def _totals(self, values: Floats) -> Floats:
        """Sum each line of values within clusters."""
        if self._clusters is None:
            return values
        return np.array([np.bincount(self._clusters, line) for line in values])


def counts(rows: Positions, n: int) -> Floats:
    """Turn each line of positions into a line of weights: how often each row appears."""
    apart = rows + n * np.arange(len(rows))[:, None]
    return np.bincount(apart.ravel(), minlength=n * len(rows)).reshape(-1, n).astype(float)
