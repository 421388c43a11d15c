"""Checks on the two sequences that ``mse`` and ``error_rate`` compare."""

from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import NUMBERS


def paired_numbers(y: Any, yp: Any) -> list[Any]:
    """Return two sequences as equally long arrays of finite floats."""
    pair = _paired(y, yp)
    for name, values in zip(["y", "yp"], pair):
        if values.dtype != float:
            raise ValueError(f"{name} must hold numbers. For labels, use error_rate.")
        if np.isinf(values).any():
            raise ValueError(f"{name} is infinite at position {np.isinf(values).argmax()}.")
    return pair


def paired_labels(y: Any, yp: Any) -> list[Any]:
    """Return two sequences as equally long arrays of labels of one kind."""
    pair = _paired(y, yp)
    kinds = {bool((v % 1 == 0).all()) if v.dtype == float else "words" for v in pair}
    one, other = ({str(label) for label in pd.unique(values)} for values in pair)
    tidy = [{label.strip().lower() for label in some} for some in (one, other)]
    if len(kinds) > 1 or (tidy[0] & tidy[1] and not one & other):
        raise ValueError(
            f"y has labels like {min(one)!r} and yp has {min(other)!r}, so none can match. "
            "Code and spell them alike, and turn probabilities into labels: p > 0.5"
        )
    return pair


def _paired(y: Any, yp: Any) -> list[Any]:
    pair = []
    for name, given in {"y": y, "yp": yp}.items():
        values = np.asarray(given)
        if values.dtype.kind == "U":  # a NaN among words has become the word "nan"
            values = np.asarray(given, dtype=object)
        if values.ndim == 0 or values.size == 0 or values.shape[1:] not in [(), (1,)]:
            raise ValueError(f"{name} must be one column with at least one value.")
        if (missing := pd.isna(values) | np.ma.getmask(given)).any():
            raise ValueError(f"{name} is missing at position {missing.argmax()}. Drop it.")
        numbers = pd.api.types.infer_dtype(values) in NUMBERS
        pair.append(values.ravel().astype(float if numbers else object, copy=False))
    if len(pair[0]) != len(pair[1]):
        raise ValueError(f"y has {len(pair[0])} values and yp has {len(pair[1])}.")
    return pair
