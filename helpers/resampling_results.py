"""What ``bootstrap``, ``bootstrap_coefficients`` and ``optimism`` return."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers import intervals
from helpers._internal.checks import Floats, check_choice
from helpers._internal.pace import Later

METHODS = ["normal", "percentile", "basic", "bca", "studentized", "t"]
UNBOUNDED = np.array([-np.inf, np.inf])


class Interval(NamedTuple):
    """The two ends of a confidence interval."""

    low: float
    high: float

    def __repr__(self) -> str:
        # A narrow interval far from zero needs more digits to show its width.
        width = self.high - self.low
        narrowness = abs(self.low) / width if 0 < width < np.inf else 0
        digits = max(4, len(str(int(narrowness))) + 2)
        return f"Interval(low={self.low:#.{digits}g}, high={self.high:#.{digits}g})"


class Bootstrap:
    """The bootstrap distribution of a statistic.

    Where the statistic has several values, so has each attribute, under the same names.

    Attributes
    ----------
    estimate
        The statistic on the data themselves.
    replicates
        The statistic on each resample.
    se
        The standard deviation of the replicates, which estimates the standard error.
    bias
        The mean of the replicates, less the estimate.
    default_method : str
        The interval that suits the way the resamples were drawn.
    n_undefined : int
        In how many resamples some value was undefined or infinite. It is NaN among the
        replicates. Only the percentile and BCa intervals count the infinite ones.
    """

    def __init__(
        self, of: Any, replicates: Floats, default: str, jackknife: Later, errors: Later
    ) -> None:
        # ``of`` is the Statistic or the Regression that was resampled.
        self._estimate, self._names, self._single = of.estimate, of.names, of.single
        self.default_method = default
        self._jackknife, self._standard_errors = jackknife, errors
        self._infinite = np.isinf(replicates).mean(axis=0)
        self._defined = np.isfinite(replicates)
        self._columns = [column[~np.isnan(column)] for column in replicates.T]
        finite = [column[np.isfinite(column)] for column in self._columns]
        self.n_undefined = int((~self._defined.all(axis=1)).sum())
        enough = min(map(len, finite)) >= 2
        _report_lost("the statistic", self.n_undefined, len(replicates), enough, of.failure)
        self.estimate = self._labelled(of.estimate)
        self.replicates = self._labelled(np.where(self._defined, replicates, np.nan))
        self.se = self._labelled(np.array([column.std(ddof=1) for column in finite]))
        means = np.array([column.mean() for column in finite])
        self.bias = self._labelled(means - of.estimate)

    def _labelled(self, values: Floats) -> Any:
        if self._single:
            return float(values[0]) if values.ndim == 1 else values[:, 0]
        if self._names is None:
            return values.copy()
        if values.ndim == 1:
            return pd.Series(values, index=self._names)
        return pd.DataFrame(values, columns=self._names)

    def interval(self, method: str | None = None, level: float = 0.95) -> Any:
        """Return a confidence interval: ``(low, high)``, or a table for several values.

        ``method`` is ``"normal"``, ``"percentile"``, ``"basic"``, ``"bca"``,
        ``"studentized"`` or ``"t"``, which is the normal interval widened to allow for few
        rows, groups or blocks. The default is BCa for independent rows, ``"t"`` with
        strata, groups or blocks, and studentized for the residual and wild bootstraps.
        """
        method = self.default_method if method is None else str(method).lower()
        check_choice("method", method, METHODS)
        if method == "bca" and self.default_method == "studentized":
            raise ValueError('BCa needs resampled rows. Use .interval("studentized").')
        if not isinstance(level, float | np.floating) or not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, like 0.95, not {level!r}.")
        tails = np.array([1 - level, 1 + level]) / 2
        ends = [self._ends(j, method, tails) for j in range(len(self._estimate))]
        if self._single:
            return Interval(*ends[0].tolist())
        return pd.DataFrame(ends, index=self._names, columns=["low", "high"])

    def _ends(self, j: int, method: str, tails: Floats) -> Any:
        estimate, ranked = self._estimate[j], self._columns[j]
        replicates = ranked[np.isfinite(ranked)]  # an infinite one has only a rank
        if self._infinite[j] >= tails[0]:  # too many to correct for, or to leave out
            by_rank = method in ("percentile", "bca") and len(ranked) > len(replicates)
            return intervals.percentile(ranked, tails) if by_rank else UNBOUNDED
        if method == "percentile":
            return intervals.percentile(ranked, tails)
        if method in ("normal", "basic"):
            return getattr(intervals, method)(estimate, replicates, tails)
        if method == "studentized":
            se, replicate_ses = self._standard_errors.value
            own = replicate_ses[self._defined[:, j], j]
            return intervals.studentized(estimate, replicates, tails, se[j], own)
        if np.ptp(replicates) <= 4 * np.spacing(abs(estimate)):
            if any(c.min() < c.max() for c in self._columns) and not self._single:
                return np.array([estimate, estimate])  # such as a count among other values
            raise ValueError(
                "the statistic is the same in every resample, so its interval would have "
                "no width. Either it ignores its argument, or the data vary too little."
            )
        influence, shortfall, freedom = self._jackknife.value
        if method == "bca":
            return intervals.bca(estimate, ranked, tails, influence[:, j])
        return intervals.student(estimate, replicates, tails, shortfall[j], freedom[j])

    def plot(self, ax: Any = None, name: Any = None) -> Any:
        """Draw a histogram of the replicates of the value ``name``, or of the last."""
        import matplotlib.pyplot as plt

        from helpers.plots import SERIES, TRUTH

        names = self._names or list(range(len(self._estimate)))
        name = names[-1] if name is None else name
        check_choice("name", name, names)
        ax, j = ax or plt.subplots()[1], names.index(name)
        finite = self._columns[j][np.isfinite(self._columns[j])]
        ax.hist(finite, bins=40, color=SERIES[0], alpha=0.7)
        ax.axvline(self._estimate[j], color=TRUTH, linestyle="--", label="Estimate")
        ax.set(xlabel="Statistic" if self._single else name, ylabel="Number of resamples")
        ax.legend()
        return ax

    def __repr__(self) -> str:
        columns = {"estimate": self.estimate, "bias": self.bias, "standard error": self.se}
        table = pd.DataFrame(columns, index=[""] if self._single else self._names)
        undefined = f" ({self.n_undefined:,} undefined)" if self.n_undefined else ""
        text = table.to_string(float_format="{:#.4g}".format)
        return f"Bootstrap of {len(self._defined):,} resamples{undefined}\n{text}"


def optimism_table(apparent: Any, gaps: list[Any], total: int, cause: str) -> pd.DataFrame:
    """Average each score's gaps, over the resamples in which it is defined."""
    each = pd.concat(gaps) if gaps else pd.DataFrame(columns=apparent.index)
    for name, kept in each.count().items():
        _report_lost(str(name), total - kept, total, kept >= total / 2, cause)
    table = pd.DataFrame({"apparent": apparent, "optimism": each.mean()})
    return table.assign(corrected=apparent - each.mean())


def _report_lost(name: str, lost: int, total: int, enough: bool, cause: str) -> None:
    count = (
        f"{name} is undefined in {lost:,} of {total:,} resamples, as when they miss a rare "
        f"level, separate the classes or divide by zero.{cause}"
    )
    if not enough:
        raise ValueError(f"{count} Too few are left. Merge rare levels, or simplify.")
    if lost:
        warnings.warn(f"{count} Averages describe only the others.", stacklevel=4)
