"""Random positions, from NumPy's generators or from R's."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers._internal.checks import Positions, check_count, check_memory
from helpers._internal.pace import batches


class Generator(Protocol):
    """What NumPy's generators and ``RRandom`` have in common."""

    def permutation(self, n: int, /) -> Positions: ...
    def integers(self, n: Any, /, *, size: Any) -> Positions: ...


Seed = int | Generator | None


def generator(rng: Any) -> Generator:
    """Turn a seed into a generator, and leave a generator as it is."""
    try:
        return rng if hasattr(rng, "integers") else np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a whole number from 0 up, a Generator or an RRandom, not {rng!r}."
        ) from None


def shuffles(n: int, first: int, repeats: int, rng: Seed) -> Positions:
    """Return ``repeats`` orders of n positions. R draws only the ``first`` of each."""
    check_count("repeats", repeats, 1)
    check_memory(int(repeats) * int(n), f"{repeats:,} shuffles of {n:,} rows")
    source: Any = generator(rng)
    # Filling memory takes much of the time, so positions get the smallest type that fits.
    orders, positions = np.empty((repeats, n), np.min_scalar_type(-n)), np.arange(n)
    if not isinstance(source, np.random.Generator):
        for order in orders:
            order[:first] = source.sample(n, first)
            order[first:] = np.delete(positions, order[:first])
        return orders
    # Sorting by random keys is several times faster than shuffling each order in turn.
    # A key carries its position in its lowest bits.
    low_bits = (1 << int(n).bit_length()) - 1
    for batch in batches(repeats, n):
        keys = source.integers(-(2**63), 2**63, size=orders[batch].shape)
        keys &= ~low_bits
        keys |= positions
        keys.sort()
        np.bitwise_and(keys, low_bits, out=orders[batch], casting="unsafe")
    return orders


def label_codes(name: str, labels: Any, n: int) -> Positions:
    """Number the labels of n rows from 0, in the order in which they first appear."""
    if np.ndim(labels) != 1 or len(labels) != n:
        raise ValueError(f'{name} needs one label for each of {n:,} rows, like data["x"].')
    codes, _ = pd.factorize(pd.Series(labels))
    if codes.min() < 0:
        raise ValueError(f"{name} is missing at row {codes.argmin()}. Drop or label it.")
    return codes
