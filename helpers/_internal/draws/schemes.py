"""How the bootstrap draws its *units*: whole groups if there are any, or else rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from helpers._internal.checks import Floats, Positions, check_choice, check_count
from helpers._internal.draws.generators import Generator, label_codes
from helpers._internal.pace import batches, progress

# Past so many units, the jackknife leaves out sets of them, so its time stays linear.
JACKKNIFE_UNITS, JACKKNIFE_SETS = 5000, 1000


class Jackknife(NamedTuple):
    """What leaving units out shows about each value of a statistic."""

    influence: Floats  # shaped (n_left_out, n_values)
    shortfall: Floats  # the factor by which the bootstrap's variance is too small
    freedom: Floats  # the degrees of freedom of that variance


class Scheme:
    def __init__(self, data: Any, strata: Any, groups: Any, block: int | None) -> None:
        self.n, self.block, self._stratified = len(data), block, strata is not None
        self.independent = strata is None and groups is None and block is None
        self.default_interval = "bca" if self.independent else "t"
        if block is not None:
            check_count("block", block, 1, self.n // 2)
            if strata is not None or groups is not None:
                raise ValueError("block is for one series, with no strata or groups.")
            self._runs = sliding_window_view(np.arange(2 * self.n) % self.n, block)
        self.groups, self.clusters = _labels("groups", groups, data)
        self.members = [] if self.clusters is None else _members(self.clusters)
        self.n_units = len(self.members) or self.n
        self._levels = np.zeros(self.n_units, dtype=np.intp)
        if strata is not None:
            _, levels = _labels("strata", strata, data)
            units = np.arange(self.n) if self.clusters is None else self.clusters
            self._levels[units] = levels
            if len(astray := np.flatnonzero(self._levels[units] != levels)):
                raise ValueError(
                    f"the group of row {astray[0]} lies in several strata. A group is "
                    "drawn whole, so leave out strata, or label whole groups."
                )
        self._sizes = np.bincount(self._levels, minlength=1)
        if self._sizes.min() < 2:
            raise ValueError(
                f"the bootstrap needs at least 2 {'rows' if groups is None else 'groups'} "
                f"to draw from{' in each level of strata' * self._stratified}."
            )
        self._by_level = np.argsort(self._levels, kind="stable")

    def draw(self, count: int, source: Generator) -> Positions:
        """Return the units of some resamples, shaped (count, n_units)."""
        n, shape = self.n_units, (count, self.n_units)
        if self.block is not None:
            starts = source.integers(n, size=(count, -(-n // self.block)))
            return np.asarray(self._runs[starts].reshape(count, -1)[:, :n])
        if len(self._sizes) == 1:
            return source.integers(n, size=shape)
        # Each place is filled from its own stratum.
        firsts = (self._sizes.cumsum() - self._sizes)[self._levels]
        places = source.integers(self._sizes[self._levels], size=shape)
        return np.asarray(self._by_level[firsts + places])

    def reorder(self, source: np.random.Generator) -> Positions:
        """Return every unit once, in another order that this scheme treats as alike."""
        if self.block is not None:
            return np.roll(np.arange(self.n), source.integers(self.block) + 1)
        order = np.empty_like(self._by_level)
        order[self._by_level] = np.lexsort([source.random(self.n_units), self._levels])
        return order

    @cached_property
    def _left_out(self) -> list[Positions]:
        """For each stratum, the sets of units to leave out, shaped (n_sets, size)."""
        n, size, sets = self.n_units, self.block or 1, []
        coarse = n > JACKKNIFE_UNITS * size
        for units in _members(self._levels):
            if coarse:  # a small stratum still gets some 20 sets
                size = min(-(-n // JACKKNIFE_SETS), -(-len(units) // 20))
                units = units if self.block else np.random.default_rng(0).permutation(units)
            sets.append(np.resize(units, (-(-len(units) // size), size)))
        return sets

    def jackknife_samples(self, width: int) -> Iterator[Positions]:
        """Yield the units that remain when each set is left out, in batches."""
        for sets in self._left_out:
            for batch in progress(batches(len(sets), width), "Jackknife"):
                units = np.tile(np.arange(self.n_units), (len(sets[batch]), 1))
                # A statistic may find its strata by position, so there the gap is filled.
                filling = sets[0] if self._stratified else -1
                np.put_along_axis(units, sets[batch], filling, axis=1)
                yield units[units >= 0].reshape(len(units), -1)

    def jackknife(self, values: Floats) -> Jackknife:
        """Sum up a statistic's values on those samples, shaped (n_samples, n_values)."""
        strata = np.split(values, np.cumsum([len(sets) for sets in self._left_out])[:-1])
        with np.errstate(invalid="ignore"):
            influence = [part.mean(axis=0) - part for part in strata]
        # Welch's rule: each stratum counts according to its share of the variance.
        sizes = self._sizes[:, None] / (self.block or 1)
        shares = np.array([(part**2).sum(axis=0) for part in influence])
        shares = np.where(shares.sum(axis=0) > 0, shares, sizes)
        unbiased = shares / shares.sum(axis=0) * sizes / (sizes - 1)
        shortfall = unbiased.sum(axis=0)
        freedom = shortfall**2 / (unbiased**2 / (sizes - 1)).sum(axis=0)
        return Jackknife(np.concatenate(influence), shortfall, freedom)


def _labels(name: str, given: Any, data: Any) -> tuple[Any, Any]:
    """Return a label for each row, and their codes. ``given`` may name a column."""
    if np.isscalar(given) and isinstance(data, pd.DataFrame):
        check_choice(name, given, data.columns)
        given = data[given]
    if isinstance(given, pd.Series) and isinstance(data, pd.DataFrame | pd.Series):
        theirs, ours = given.index, data.index
        if not theirs.equals(ours) and set(theirs) == set(ours):
            raise ValueError(
                f"{name} is in another order than the rows, to judge by its index. "
                "Take it from the same table, or pass the column's name."
            )
    return given, None if given is None else label_codes(name, given, len(data))


def _members(codes: Positions) -> list[Positions]:
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
