"""Ways to turn bootstrap replicates into a confidence interval.

Each takes ``tails``, the two probabilities at which the interval should end, such as
``[0.025, 0.975]``.
"""

import math
import warnings
from statistics import NormalDist

import numpy as np

from helpers._internal.checks import Floats

NORMAL = NormalDist()
IN_EACH_TAIL = 5  # with fewer replicates beyond it, an end is mostly luck


def normal(estimate: float, replicates: Floats, tails: Floats) -> Floats:
    """The estimate, give or take so many standard errors."""
    z = np.array([NORMAL.inv_cdf(tail) for tail in tails])
    return np.asarray(estimate + z * replicates.std(ddof=1))


def percentile(replicates: Floats, tails: Floats) -> Floats:
    """The quantiles of the replicates."""
    needed = math.ceil(round(IN_EACH_TAIL / max(min(*tails, *(1 - tails)), 1e-12), 3))
    if len(replicates) < needed:
        warnings.warn(
            f"{len(replicates):,} resamples are too few for this interval, whose ends rest "
            f"on the most extreme of them. Use at least {needed:,}.",
            stacklevel=5,
        )
    with np.errstate(invalid="ignore"):
        ends = np.quantile(replicates, tails)
    # Nothing lies part of the way to an infinite replicate: that end is infinite too.
    lower, higher = (np.quantile(replicates, tails, method=m) for m in ("lower", "higher"))
    return np.select([np.isinf(lower), np.isinf(higher)], [lower, higher], ends)


def basic(estimate: float, replicates: Floats, tails: Floats) -> Floats:
    """The percentile interval, reflected in the estimate."""
    return 2 * estimate - percentile(replicates, 1 - tails)


def studentized(
    estimate: float, replicates: Floats, tails: Floats, se: float, replicate_ses: Floats
) -> Floats:
    """The t interval, with the quantiles of t taken from the resamples."""
    # A resample with no spread has an infinite t, or none if it hits the estimate.
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(replicates == estimate, 0, (replicates - estimate) / replicate_ses)
        t[(replicate_ses < 1e-10 * se) & (t != 0)] *= np.inf
        ends = estimate - se * percentile(t, 1 - tails)
    if not (se > 0 and np.isfinite(ends).all() and (replicate_ses >= 0).all()):
        raise ValueError(
            "the studentized interval is undefined, because the standard error is zero or "
            'undefined in too many resamples. .interval("t") needs no standard errors.'
        )
    return ends


def bca(estimate: float, replicates: Floats, tails: Floats, influence: Floats) -> Floats:
    """The percentile interval, with its tails moved to correct for bias and skew."""
    # A tie counts as half, even if rounding hides it.
    close = 1e-9 * replicates[np.isfinite(replicates)].std()
    below = np.mean(replicates < estimate - close) / 2
    below += np.mean(replicates <= estimate + close) / 2
    if not np.isfinite(influence).all():
        raise ValueError(
            "BCa is undefined, because the statistic is undefined without some one row or "
            "group. It rests on too few of them: merge rare levels, or find more data."
        )
    if below in (0, 1):
        raise ValueError(
            "BCa is undefined, because every replicate lies on one side of the estimate. "
            "The resamples do not imitate this statistic, so trust no interval from them."
        )
    acceleration = 0  # where no single row moves the statistic, as with a tied median
    if (largest := abs(influence).max()) > max(close, 4 * np.spacing(abs(estimate))):
        influence = influence / largest
        acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    bias = NORMAL.inv_cdf(float(below))
    z = bias + np.array([NORMAL.inv_cdf(tail) for tail in tails])
    if (acceleration * z >= 1).any():
        raise ValueError("the statistic is too skewed for BCa at this level. Lower it.")
    moved = [NORMAL.cdf(end) for end in bias + z / (1 - acceleration * z)]
    return percentile(replicates, np.array(moved))


def student(
    estimate: float, replicates: Floats, tails: Floats, shortfall: float, freedom: float
) -> Floats:
    """The normal interval, widened for a small sample as Student's t is for a mean.

    From m rows, groups or blocks, the bootstrap's variance falls short by the factor
    m / (m - 1), and is itself uncertain, with m - 1 degrees of freedom.
    """
    from scipy.special import stdtrit

    se = np.sqrt(shortfall) * replicates.std(ddof=1)
    return np.asarray(estimate + stdtrit(freedom, tails) * se)
