"""A user's statistic, whatever it returns, as an array of numbers."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import Floats, Positions
from helpers._internal.statistics.sample import Sample


class Statistic:
    """A function of a sample. ``estimate`` holds its values, and ``names`` label them."""

    def __init__(self, function: Any, sample: Sample, name: str, names: Any = None) -> None:
        if not callable(function):
            raise TypeError(f"{name} must be a function of a sample, such as np.mean.")
        self._function, self.sample, self.name, self.failure = function, sample, name, ""
        self.units = np.arange(sample.scheme.n_units)
        whole = self.units[None] if sample.stacked else self.units
        first = self._apply(sample.take(whole, own_labels=True))
        own = list(_named(first)) or None
        self.names = names if names and set(names) == set(own or ()) else own
        self.estimate = self._numbers(first, 1).ravel()
        self.single = own is None and np.ndim(first) == sample.vectorized
        if not np.isfinite(self.estimate).all():
            raise ValueError(f"{name} is not finite on the data. Drop any missing values.")

    @np.errstate(all="ignore")
    def _apply(self, resample: Any) -> Any:
        alone = self.sample.vectorized and not self.sample.stacked
        return self._function(np.asarray(resample)[None] if alone else resample)

    def __call__(self, resample: Any) -> Floats:
        """Return the values, shaped (n_resamples, n_values), with NaN where undefined."""
        try:
            result = self._apply(resample)
        except (ArithmeticError, LookupError, ValueError) as error:
            if self.sample.vectorized:
                raise
            self.failure = f" One raised {error!r}."  # it worked on the data themselves
            return np.full((1, len(self.estimate)), np.nan)
        if self.single and not self.sample.vectorized and isinstance(result, float):
            return np.array([[result]])
        values = self._numbers(result, len(resample))
        if values.shape[1] != len(self.estimate):
            raise ValueError(f"{self.name} must always return as many values.")
        return values

    def on(self, units: Positions) -> Any:
        """Return the values on one resample."""
        return self(self.sample.take(units[None] if self.sample.stacked else units))[0]

    def _numbers(self, result: Any, length: int) -> Floats:
        if self.names is not None:
            result = np.array(self._by_name(_named(result), self.names, length)).T
        count = length if self.sample.stacked else 1
        with suppress(TypeError, ValueError):
            values = np.asarray(np.nan if result is pd.NA else result)
            values = values if self.sample.vectorized else values[None]
            flat = values.ndim < 3 and values.size and len(values) == count
            if flat and values.dtype.kind in "biufO":
                return values.astype(float).reshape(count, -1)
        advice = "Flatten a table, take a test's .statistic, or divide out a duration."
        if self.sample.vectorized:
            advice = "Give one for each resample, as x.mean(axis=1) does, or a dict."
        raise ValueError(f"{self.name} must return numbers, not {result!r:.60}. {advice}")

    def _by_name(self, named: Mapping[Any, Any], names: list[Any], n: int) -> list[Any]:
        """Match values by name, because value_counts() and the like drop some."""
        values = [named.get(name, 0) for name in names]
        if absent := [name for name in names if name not in named]:
            # If the others make up the whole, as shares or counts do, these must be zero.
            whole = self.estimate.sum() * np.array([1, n / self.sample.scheme.n])
            adds_up = np.isclose(sum(values), whole, rtol=1e-12, atol=0).any()
            if not adds_up or self.estimate.min() <= 0:
                raise ValueError(
                    f"{self.name} has no value {absent[0]!r} in some resamples. End it "
                    "with .reindex(levels), and add fill_value=0 if it is then zero."
                )
        return values


def _named(result: Any) -> Mapping[Any, Any]:
    if isinstance(result, pd.Series):
        if not result.index.is_unique:
            raise ValueError("the statistic's values must have different names.")
        return dict(zip(result.index, result.to_numpy()))
    if hasattr(result, "_fields"):
        return dict(zip(result._fields, result))
    return result if isinstance(result, Mapping) else {}
