"""Ways to divide the rows of a table into a training part and a test part."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers._internal.checks import check_count, check_folds, check_memory
from helpers._internal.draws.generators import Seed, generator, label_codes, shuffles
from helpers._internal.draws.splits import Splits as Splits
from helpers._internal.draws.splits import listed


def cross_val_pos(n: int, k: int, rng: Seed = None) -> Splits:
    """Shuffle n positions and cut them into k folds; the last takes the remainder.

    Examples
    --------
    >>> [len(fold) for fold in cross_val_pos(10, 3, rng=1).test]
    [3, 3, 4]
    """
    check_folds(n, k)
    shuffled = generator(rng).permutation(n)
    fold_size = n // k
    starts = [fold * fold_size for fold in range(k)]
    return Splits(shuffled, edges=[*starts, n])


def k_fold(
    n: int,
    k: int = 10,
    repeats: int = 1,
    rng: Seed = None,
    *,
    strata: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Splits:
    """Cut n shuffled positions into k folds whose sizes differ by at most one.

    Each of the ``repeats`` shuffles afresh and adds k splits. ``rng`` is a seed, a NumPy
    ``Generator`` or an ``RRandom``; without it, every call gives other folds.

    ``strata`` and ``groups`` hold a label for each row. Each stratum is spread evenly over
    the folds. Each group stays in one fold, so the folds may differ more in size.

    Examples
    --------
    >>> k_fold(392, k=10, repeats=5, rng=1)
    50 splits of 392 rows, with 39 or 40 held out at a time
    """
    check_folds(n, k)
    if strata is not None or groups is not None:
        return _labelled(n, k, repeats, rng, strata, groups)
    sizes = n // k + (np.arange(k) < n % k)
    return Splits(shuffles(n, n, repeats, rng), edges=np.append(0, sizes.cumsum()))


def validation_split(
    n: int, train: float = 0.5, repeats: int = 1, rng: Seed = None
) -> Splits:
    """Draw training rows at random and hold out the rest, ``repeats`` times.

    ``train`` is a count of rows, or a share of them (rounded down to whole rows).

    Examples
    --------
    >>> validation_split(200, train=0.8, rng=1)
    1 split of 200 rows, with 40 held out at a time
    """
    check_folds(n)
    count = 0
    if isinstance(train, int | np.integer) and not isinstance(train, bool):
        count = int(train)
    elif isinstance(train, float | np.floating) and 0 < train < 1:
        count = int(round(float(train) * n, 6))  # 0.29 * 100 falls just short of 29
    if not 0 < count < n:
        raise ValueError(
            f"train must be a share between 0 and 1, or a count from 1 to {n - 1:,}, that "
            f"leaves rows in both parts, not {train!r}."
        )
    orders = shuffles(n, count, repeats, rng)
    return Splits(orders[:, count:], [0, n - count], n, trains=orders[:, :count])


def leave_one_out(n: int) -> Splits:
    """Hold out each of n rows in turn.

    Examples
    --------
    >>> leave_one_out(392)
    392 splits of 392 rows, with 1 held out at a time
    """
    check_folds(n)
    return Splits(np.arange(n), edges=np.arange(n + 1))


def _labelled(n: int, k: int, repeats: int, rng: Seed, strata: Any, groups: Any) -> Splits:
    """Leave folds with strata or groups to scikit-learn's splitters."""
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

    check_count("repeats", repeats, 1)
    check_memory(2 * int(repeats) * int(n), f"{repeats:,} shuffles of {n:,} rows")
    state = np.random.RandomState(generator(rng).integers(10**7, size=2))
    if strata is not None:
        strata = label_codes("strata", strata, n)
        splitter = StratifiedKFold(k, shuffle=True, random_state=state)
        if np.bincount(strata).max() < k:
            raise ValueError(
                f"no level of strata has a row for each of {k} folds. "
                "Cut a number into a few levels first: pd.qcut(values, 4)"
            )
    if groups is not None:
        groups = label_codes("groups", groups, n)
        splitter = GroupKFold(k, shuffle=True, random_state=state)
        check_count("k, which cannot exceed the groups,", k, 2, groups.max() + 1)
    tests = []
    for _ in range(repeats):
        if strata is not None and groups is not None:
            splitter = StratifiedGroupKFold(k)  # before 1.8, its shuffle loses the strata
            groups = state.permutation(groups.max() + 1)[groups]
        tests += [test for _, test in splitter.split(np.empty(n), strata, groups)]
    if not all(map(len, tests)):
        raise ValueError(f"these groups and strata leave a fold empty. Use k below {k}.")
    return listed(n, [None] * len(tests), tests)
