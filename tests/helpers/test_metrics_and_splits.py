import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

import helpers as h
from helpers._internal import checks, pace


def test_metrics_agree_with_scikit_learn():
    y, yp = np.random.default_rng(0).normal(size=(2, 50))
    assert h.mse(y, yp) == pytest.approx(metrics.mean_squared_error(y, yp))
    assert h.error_rate(y > 0, yp > 0) == pytest.approx(
        metrics.zero_one_loss(y > 0, yp > 0)
    )


def test_values_are_paired_by_position():
    assert h.mse([1, 2, 3], [[1], [2], [3]]) == 0
    assert h.mse(pd.Series([1, 2, 3]), pd.Series([1, 2, 3], index=[2, 1, 0])) == 0
    assert h.error_rate(pd.Categorical(["a", "b"]), pd.DataFrame({"y": ["a", "a"]})) == 0.5
    assert h.error_rate([True, False], [1.0, 0.0]) == 0


def test_long_numbers_as_labels_are_not_rounded():
    assert h.error_rate([2**60, 2**60 + 1], [2**60, 2**60]) == 0.5


def test_small_integers_do_not_wrap_around():
    assert h.mse(np.uint8([0]), np.uint8([200])) == 40_000


@pytest.mark.parametrize(
    ("metric", "y", "yp", "message"),
    [
        (h.mse, [1, 2], [1], "y has 2 values and yp has 1"),
        (h.mse, [], [], "at least one value"),
        (h.mse, [1, 2], 1, "one column"),
        (h.mse, [[1, 2], [3, 4]], [[1, 2], [3, 4]], "one column"),
        (h.mse, [1, np.nan], [1, 2], "y is missing at position 1"),
        (h.mse, [1, 2], pd.array([1, None]), "yp is missing"),
        (h.mse, np.ma.array([1, 2], mask=[0, 1]), [1, 2], "y is missing"),
        (h.mse, [1, 2], [1, np.inf], "infinite"),
        (h.mse, ["1", "2"], [1, 2], "must hold numbers"),
        (h.error_rate, ["a", np.nan], ["a", "b"], "missing"),
        (h.error_rate, ["No", "Yes"], [0, 1], "none can match"),
        (h.error_rate, ["No", "Yes"], ["no", "yes"], "spell"),
        (h.error_rate, [0, 0], [0.1, 0.1], "probabilities"),
        (h.error_rate, [0, 1], [0.2, 0.9], "probabilities"),
    ],
)
def test_bad_pairs(metric, y, yp, message):
    with pytest.raises(ValueError, match=message):
        metric(y, yp)


@pytest.mark.parametrize("seed", range(20))
def test_folds_partition_the_rows(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 70))
    k = int(rng.integers(2, n + 1))
    for folds in [
        h.k_fold(n, k, rng=seed),
        h.cross_val_pos(n, k, seed),
        h.leave_one_out(n),
    ]:
        assert sorted(np.concatenate(folds.test)) == list(range(n))
        assert all(sorted([*train, *test]) == list(range(n)) for train, test in folds)
    assert np.ptp([len(test) for test in h.k_fold(n, k).test]) <= 1
    sizes = [len(test) for test in h.cross_val_pos(n, k).test]
    assert sizes == [n // k] * (k - 1) + [n // k + n % k]


@pytest.mark.parametrize("n", [128, 129, 32_768, 32_769])
def test_positions_come_out_whole_at_the_limits_of_small_types(n):
    for train, test in [*h.k_fold(n, 2, rng=0), *h.validation_split(n, rng=0)]:
        assert train.dtype == test.dtype == np.intp
        assert (np.sort(np.append(train, test)) == np.arange(n)).all()


def test_every_order_is_equally_likely():
    from scipy.stats import chisquare

    _, counts = np.unique(
        h.k_fold(4, 2, 24_000, rng=0).tested.reshape(-1, 4), axis=0, return_counts=True
    )
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


def test_splits_depend_on_the_seed_alone(monkeypatch):
    before = h.k_fold(50, 5, repeats=9, rng=3).tested
    monkeypatch.setattr(pace, "BATCH_NUMBERS", 120)
    assert (h.k_fold(50, 5, repeats=9, rng=np.random.default_rng(3)).tested == before).all()
    assert (h.k_fold(50, 5, rng=3).tested == before[:50]).all()


@pytest.mark.parametrize(("n", "train", "rows"), [(100, 0.29, 29), (7, 0.5, 3), (9, 1, 1)])
def test_training_share_or_count(n, train, rows):
    assert len(h.validation_split(n, train).train[0]) == rows


def test_parts_behave_as_lists_of_copies():
    folds = h.leave_one_out(1_000_000)
    folds.test[-1][0] = 7
    assert folds.test[-1].tolist() == [999_999]
    assert [part.tolist() for part in folds.test[:2]] == [[0], [1]]
    with pytest.raises(IndexError):
        folds.train[1_000_000]


def test_splits_serve_scikit_learn():
    auto, folds = h.load("auto"), h.k_fold(392, 5, 2, rng=0)
    x, y = auto[["weight"]], auto["mpg"]
    scores = cross_val_score(
        LinearRegression(), x, y, cv=folds, scoring="neg_mean_squared_error"
    )
    assert h.cross_validate("mpg ~ weight", auto, folds).split_errors == pytest.approx(
        -scores
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.k_fold(10, 1), "k must be a whole number from 2 to 10"),
        (lambda: h.k_fold(10, 11), "k must"),
        (lambda: h.cross_val_pos(10, 2.5), "k must"),
        (lambda: h.leave_one_out(0), "n, the number of rows, must"),
        (lambda: h.k_fold(h.load("auto")), "not a DataFrame"),
        (lambda: h.k_fold(10, 2, repeats=0), "repeats must"),
        (lambda: h.validation_split(10, 1.0), "train must"),
        (lambda: h.validation_split(10, 0.01), "train must"),
        (lambda: h.validation_split(10, 10), "train must"),
        (lambda: h.k_fold(10, rng="one"), "rng must"),
        (lambda: h.RRandom(1, "Rounded"), "Did you mean 'rounding'"),
        (lambda: h.load("Autos"), "Did you mean 'auto'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_requests_past_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(checks, "MEMORY", 2 * 10**9)
    labels = pd.DataFrame(
        {"y": np.arange(50_000.0), "id": [f"s{i}" for i in range(50_000)]}
    )
    for call in [
        lambda: h.k_fold(10**6, repeats=10**4),
        lambda: h.leave_one_out(10**10),
        lambda: h.bootstrap([1, 2], np.mean, 10**10),
        lambda: h.cross_validate("y ~ id", labels, h.k_fold(50_000)),
    ]:
        with pytest.raises(MemoryError, match=r"half of this computer's 2\.0 GB"):
            call()
