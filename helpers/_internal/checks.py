"""Checks on arguments, with messages that name the cause."""

import difflib
import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.intp]
NUMBERS = ["integer", "floating", "mixed-integer-float", "boolean", "decimal"]  # to pandas
# A JupyterHub, such as Binder, names each user's share of the machine in MEM_LIMIT.
MEMORY = int(os.environ.get("MEM_LIMIT") or psutil.virtual_memory().total)


def check_count(name: str, value: Any, low: int, high: float = np.inf) -> None:
    whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    if not (whole and low <= value <= high):
        span = f"of at least {low:,}" if high == np.inf else f"from {low:,} to {high:,}"
        given = repr(value) if np.isscalar(value) else f"a {type(value).__name__}"
        raise ValueError(f"{name} must be a whole number {span}, not {given}.")


def check_folds(n: int, k: int = 2) -> None:
    """Check that n rows can be cut into k parts."""
    check_count("n, the number of rows,", n, 2)
    check_count("k", k, 2, n)
    check_memory(2 * int(n), f"the positions of {n:,} rows")


def check_choice(name: str, value: object, choices: Collection[Any]) -> None:
    if not isinstance(value, Hashable) or value not in choices:
        raise ValueError(f"{name} cannot be {value!r}. {nearest(value, choices)}")


def nearest(name: object, valid: Collection[Any]) -> str:
    """Suggest the valid name that is most like a misspelt one, or list a few."""
    by_spelling = {str(choice).lower(): choice for choice in valid}
    if close := difflib.get_close_matches(str(name).lower(), by_spelling, n=1):
        return f"Did you mean {by_spelling[close[0]]!r}?"
    return f"Choose from {list(valid)[:12]}{' and others' * (len(valid) > 12)}."


@contextmanager
def reworded(change: Callable[[str], str]) -> Iterator[None]:
    """Pass the message of any ValueError through a function."""
    try:
        yield
    except ValueError as error:
        raise ValueError(change(str(error))) from None


def check_memory(numbers: int, what: str) -> None:
    """Refuse at once to store more numbers than fit in half of the memory."""
    if 8 * numbers > MEMORY / 2:
        raise MemoryError(
            f"{what} would take {8 * numbers / 1e9:,.1f} GB, and the limit is half of this "
            f"computer's {MEMORY / 1e9:,.1f} GB. Ask for fewer."
        )
