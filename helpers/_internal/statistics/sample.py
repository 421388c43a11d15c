"""A user's data, of whatever kind, from which resamples are taken."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import Positions
from helpers._internal.draws.schemes import Scheme

PANDAS = pd.DataFrame | pd.Series | pd.Index | pd.Categorical
TWO_SAMPLES = (
    "To compare samples, stack them in one table with a column that says which is which, "
    'and call bootstrap(table, statistic, strata="sample").'
)


def check_data(data: Any) -> None:
    several = isinstance(data, tuple) and any(np.ndim(item) for item in data)
    if several or isinstance(data, Mapping | str | set) or not hasattr(data, "__len__"):
        kinds = "a DataFrame, a Series, an array or a list, not a tuple or dict of samples"
        raise TypeError(f"data must be {kinds}. {TWO_SAMPLES}")
    if len(data) == 2 and isinstance(data, list | np.ndarray) and np.ndim(data[0]):
        raise ValueError(f"these two items would be drawn whole, like rows. {TWO_SAMPLES}")


class Sample:
    """``take`` gives a resample of the same kind as the data, which nothing else shares."""

    def __init__(self, data: Any, scheme: Scheme, vectorized: bool) -> None:
        self.scheme, self.vectorized = scheme, vectorized
        # Clusters make resamples of unequal sizes, which cannot share an array.
        self.stacked = vectorized and not self.scheme.members
        self._kind = np.ndarray if self.stacked else type(data)
        data = np.fromiter(data, object) if issubclass(self._kind, list | tuple) else data
        # A copy, because the jackknife may be asked for after the caller's data change.
        own_kind = issubclass(self._kind, PANDAS)
        self.data: Any = data.copy() if own_kind else np.array(data, order="C", subok=True)
        # Small batches of a slow statistic keep the progress bar moving.
        self.width = max(self.data.size, 0 if self.stacked else 4000)
        self.table = isinstance(self.data, pd.DataFrame)
        columns = [column for _, column in data.items()] if self.table else [self.data]
        cells = (cell for c in columns if c.dtype == "O" for cell in np.ravel(c))
        self._nested = not all(map(pd.api.types.is_scalar, cells))
        self.identifiers: dict[int, Positions] = {}  # the codes of some columns, by place

    def take(self, units: Positions, own_labels: bool = False) -> Any:
        """Return these units. Repeated labels would be confused, so they are renumbered."""
        members = [self.scheme.members[u] for u in units] if self.scheme.members else []
        rows = np.concatenate(members) if members else units
        sample = self.data.take(rows, axis=0)
        if self._nested:
            sample = sample.apply(_fresh) if self.table else _fresh(sample)
        if isinstance(sample, pd.DataFrame | pd.Series) and not own_labels:
            sample.index = pd.RangeIndex(len(rows))
            for j, codes in self.identifiers.items():
                copies = np.repeat(np.arange(len(units)), [*map(len, members)])
                sample.isetitem(j, pd.factorize(copies * len(codes) + codes[rows])[0])
        return self._kind(sample) if issubclass(self._kind, list | tuple) else sample


def _fresh(values: Any) -> Any:
    return np.frompyfunc(copy.deepcopy, 1, 1)(values) if values.dtype == "O" else values
