"""One type for splits, whether they were made here or anywhere else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers._internal.checks import Positions, check_memory

Split = tuple[Positions, Positions]
AnySplits = Iterable[tuple[ArrayLike, ArrayLike]]


class Splits:
    """Splits of n rows into a training part and a test part.

    Looping gives ``(train, test)`` pairs, so it also serves as scikit-learn's ``cv=``.

    Examples
    --------
    >>> from helpers import leave_one_out
    >>> for train, test in leave_one_out(3):
    ...     print(train, test)
    [1 2] [0]
    [0 2] [1]
    [0 1] [2]
    """

    def __init__(self, tests: Any, edges: Any, n: int = 0, trains: Any = None) -> None:
        """Cut each line of ``tests``, which is a repeat, at the edges into test parts."""
        tests = np.atleast_2d(tests)
        self._trains, self.trains_on_the_rest = trains, True
        # The test parts stand end to end: part i is tested[edges[i] : edges[i + 1]].
        self.n, self.tested = n or tests.shape[1], tests.ravel()
        self.edges = np.append(0, np.tile(np.diff(edges), len(tests)).cumsum())
        self.repeat_edges = np.arange(0, len(self.edges), len(edges) - 1)  # in splits

    @property
    def train(self) -> Sequence[Positions]:
        """The training positions of each split, counting from 0."""
        return _Parts(range(len(self)), self._train)

    @property
    def test(self) -> Sequence[Positions]:
        """The test positions of each split."""
        return _Parts(range(len(self)), self._test)

    def _test(self, i: int) -> Positions:
        return np.array(self.tested[self.edges[i] : self.edges[i + 1]], np.intp)

    def _train(self, i: int) -> Positions:
        if self._trains is None:  # the other folds of its repeat
            repeat, start = divmod(self.edges[i], self.n)
            fold = slice(start, start + self.edges[i + 1] - self.edges[i])
            return np.delete(self.tested.reshape(-1, self.n)[repeat], fold).astype(np.intp)
        if self._trains[i] is None:  # all the other rows, in order
            return np.delete(np.arange(self.n), self._test(i))
        return np.array(self._trains[i], np.intp)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __iter__(self) -> Iterator[Split]:
        return zip(self.train, self.test)

    def __repr__(self) -> str:
        low, high = np.diff(self.edges).min(), np.diff(self.edges).max()
        word = "to" if high > low + 1 else "or"
        sizes = f"{low:,}" if low == high else f"{low:,} {word} {high:,}"
        splits = "1 split" if len(self) == 1 else f"{len(self):,} splits"
        return f"{splits} of {self.n:,} rows, with {sizes} held out at a time"


@dataclass
class _Parts(Sequence[Positions]):
    """A read-only list whose items are made when they are asked for."""

    numbers: range
    make: Callable[[int], Positions]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        chosen: Any = self.numbers[index]
        return [*map(self.make, chosen)] if isinstance(index, slice) else self.make(chosen)

    def __repr__(self) -> str:
        return repr(self[:10]) + (f" and {len(self) - 10:,} more" if len(self) > 10 else "")


def listed(n: int, trains: list[Any], tests: list[Positions]) -> Splits:
    """Make splits from their parts. A training part of None is all the other rows."""
    splits = Splits(np.concatenate(tests), np.cumsum([0, *map(len, tests)]), n, trains)
    # A repeat is a run of splits that tests every row once.
    ends, tested = np.flatnonzero(splits.edges % n == 0), splits.tested
    in_runs = (len(ends) - 1) * n == len(tested)
    if in_runs and (np.sort(tested.reshape(-1, n)) == np.arange(n)).all():
        splits.repeat_edges = ends
    elif np.bincount(tested).max() > 1:  # otherwise all are one repeat, as in a forecast
        splits.repeat_edges = np.arange(len(tests) + 1)
    return splits


def as_splits(given: AnySplits, n: int) -> Splits:
    """Return splits from any source as ``Splits``, if they suit a table of n rows."""
    if not isinstance(given, Iterable):
        raise TypeError("splits must be like k_fold(len(data)), or splitter.split(data).")
    splits = given if isinstance(given, Splits) else _from_pairs(given, n)
    if splits.n != n:
        raise ValueError(
            f"the splits were made for {splits.n:,} rows, but the table has {n:,}. "
            "Make them from the table that you pass, after any rows are dropped."
        )
    return splits


def _from_pairs(pairs: Any, n: int) -> Splits:
    trains, tests, spans, stored, on_the_rest = [], [], set(), 0, True
    for number, pair in enumerate(pairs):
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise ValueError(f"split {number} is not a (train, test) pair of positions.")
        train = _positions(pair[0], n, f"the training part of split {number}")
        test = _positions(pair[1], n, f"the test part of split {number}")
        used = np.zeros(n, dtype=bool)
        used[train] = True
        if len(leaked := test[used[test]]):
            raise ValueError(
                f"row {leaked[0]} is in both parts of split {number}. "
                "A test row must be held out from training."
            )
        used[test] = True
        count = int(np.count_nonzero(used))
        spans.add(count if used[:count].all() else n)
        the_rest = len(train) + len(test) == count == n
        on_the_rest &= the_rest
        implied = the_rest and (train[1:] > train[:-1]).all()
        trains.append(None if implied else train)
        tests.append(test)
        stored += len(test) + len(train) * (not implied)
        check_memory(2 * stored, f"the first {number + 1:,} splits")
    if not tests:
        raise ValueError(
            "splits is empty. A generator such as splitter.split(data) can be read "
            "only once: keep it as list(splitter.split(data))."
        )
    # Several splits that each use exactly the first m rows were made for m rows.
    splits = listed(spans.pop() if len(spans) == 1 < len(tests) else n, trains, tests)
    splits.trains_on_the_rest = on_the_rest
    return splits


def _positions(part: ArrayLike, n: int, where: str) -> Positions:
    rows = np.asarray(part)
    rows = np.flatnonzero(rows) if rows.dtype == bool and rows.shape == (n,) else rows
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.size == 0:
        raise ValueError(f"{where} is empty, or is not a list of whole numbers.")
    if len(stray := rows[(rows < 0) | (rows >= n)]):
        raise ValueError(
            f"{where} has position {stray[0]}, but positions run from 0 to {n - 1}. "
            "Use positions, not index labels."
        )
    return rows.astype(np.intp)
