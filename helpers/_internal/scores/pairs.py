"""Checks on the two sequences that ``mse`` and ``error_rate`` compare."""

from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import NUMBERS


def paired_numbers(y: Any, yp: Any) -> list[Any]:
    """Return two sequences as equally long arrays of finite floats."""
    pair = []
    for name, values in zip(["y", "yp"], _paired(y, yp)):
        if pd.api.types.infer_dtype(values) not in NUMBERS:
            raise ValueError(f"{name} must hold numbers. For labels, use error_rate.")
        pair.append(values.astype(float, copy=False))
        if (infinite := np.isinf(pair[-1])).any():
            raise ValueError(f"{name} is infinite at position {infinite.argmax()}.")
    return pair


def paired_labels(y: Any, yp: Any) -> list[Any]:
    """Return two sequences as equally long arrays of labels of one kind."""
    pair = _paired(y, yp)
    one, other = ({str(label) for label in pd.unique(values)} for values in pair)
    tidy = [{label.strip().lower() for label in some} for some in (one, other)]
    if _kind(pair[0]) != _kind(pair[1]) or (tidy[0] & tidy[1] and not one & other):
        raise ValueError(
            f"y has labels like {sorted(one)[:3]} and yp like {sorted(other)[:3]}. If they "
            "are not coded and spelled alike, none can match. Turn any probabilities into "
            "labels first: probability > 0.5"
        )
    return pair


def _kind(values: Any) -> str:
    if pd.api.types.infer_dtype(values) not in NUMBERS:
        return "words"
    return "whole" if (values.astype(float) % 1 == 0).all() else "fractions"


def _paired(y: Any, yp: Any) -> list[Any]:
    pair = []
    for name, given in {"y": y, "yp": yp}.items():
        values = np.asarray(given)
        if values.ndim == 0 or values.size == 0 or values.shape[1:] not in [(), (1,)]:
            raise ValueError(f"{name} must be one column with at least one value.")
        # NumPy would turn a NaN among words into the word "nan", and ignore a mask.
        as_given = np.asarray(given, dtype=object) if values.dtype.kind == "U" else values
        if (missing := pd.isna(as_given) | np.ma.getmask(given)).any():
            raise ValueError(f"{name} is missing at position {missing.argmax()}. Drop it.")
        pair.append(values.ravel())
    if len(pair[0]) != len(pair[1]):
        raise ValueError(f"y has {len(pair[0])} values and yp has {len(pair[1])}.")
    return pair
