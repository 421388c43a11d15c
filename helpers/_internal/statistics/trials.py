"""Trials that catch a statistic for which the bootstrap would be wrong without a sign."""

import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from helpers._internal.checks import Floats
from helpers._internal.statistics.sample import TWO_SAMPLES
from helpers._internal.statistics.statistic import Statistic

OUTSIDE = "Put every column that it needs in data, and use none from outside its argument."
_agree = partial(np.allclose, rtol=1e-6, atol=1e-12, equal_nan=True)


def find_identifiers(statistic: Statistic) -> None:
    """Find the columns of labels that lie within groups, and whose values do not matter."""
    sample, scheme = statistic.sample, statistic.sample.scheme
    for j in range(sample.data.shape[1] if sample.table and scheme.members else 0):
        with suppress(AttributeError, TypeError, ValueError):
            column = sample.data.iloc[:, j]
            codes, levels = pd.factorize(column)
            measured = len(levels) == len(column) and column.dtype.kind == "f"
            if not measured and len({*zip(codes, scheme.clusters)}) == len(levels):
                numbers = np.random.default_rng(0).permutation(10 * scheme.n)
                relabelled = sample.data.copy()
                relabelled.isetitem(j, numbers[codes])
                named = getattr(scheme.groups, "name", None) in (None, column.name)
                the_groups = named and np.array_equal(column, scheme.groups)
                if the_groups or _agree(statistic(relabelled)[0], statistic.estimate):
                    sample.identifiers[j] = codes
    statistic.failure = ""


def check_before(statistic: Statistic) -> None:
    """Refuse a statistic that mixes resamples, or reads labels that are renumbered."""
    sample, units = statistic.sample, statistic.units
    if sample.stacked:  # a mistaken axis can give the right shape
        trio = np.vstack([units, np.random.default_rng(0).choice(units, (2, len(units)))])
        if not _agree(statistic(sample.take(trio))[0], statistic.estimate):
            raise ValueError(
                f"with vectorized=True, {statistic.name} must treat each resample by "
                "itself. They lie along axis 0, and the rows along axis 1."
            )
    elif isinstance(sample.data, pd.DataFrame | pd.Series):
        labelled = statistic(sample.take(units[::-1], own_labels=True))[0]
        again = statistic(sample.take(units[::-1], own_labels=True))[0]
        with suppress(AttributeError, TypeError, ValueError):  # as from .index.year
            plain = statistic.on(units[::-1])
            at_random = not _agree(labelled, again) and np.isfinite(plain).all()
            if at_random or _agree(plain, labelled):
                return
        raise ValueError(
            f"{statistic.name} lines up a column from outside its argument, or reads the "
            "index or the labels of the groups, which each resample renumbers. Give it "
            "what it needs as a further column of data, as data.reset_index() does."
        )


def check_after(statistic: Statistic, replicates: Floats) -> None:
    """Refuse a statistic that ignores its argument, or that hangs on the rows' order."""
    estimate, source = statistic.estimate, np.random.default_rng(0)
    on_nothing = np.nan * estimate
    if (replicates == estimate).all():
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            on_nothing = statistic(np.empty(0))
    if _agree(on_nothing, estimate):
        raise ValueError(f"the statistic does not look at its sample. {OUTSIDE}")
    if len(finite := replicates[np.isfinite(replicates).all(axis=1)]) < 20:
        return  # too few to judge by
    # A seeded forest also moves a little with the order. What matters is by how much.
    spread = finite.std(axis=0) + 1e-9 * abs(estimate)
    reorder = statistic.sample.scheme.reorder

    def changes(count: int) -> Floats:
        return np.array([statistic.on(reorder(source)) - estimate for _ in range(count)])

    if (abs(changes(2)) <= 1e-3 * spread).all():
        return
    typical = np.sqrt((changes(20) ** 2).mean(axis=0))
    if (typical > 0.6 * spread).any() and repeatable(statistic):
        raise ValueError(
            "the statistic depends on the order of the rows, which resampling destroys. "
            f"{OUTSIDE}\n{TWO_SAMPLES} For a series in time, pass block=."
        )


def repeatable(statistic: Statistic) -> bool:
    return _agree(statistic.on(statistic.units), statistic.estimate)
