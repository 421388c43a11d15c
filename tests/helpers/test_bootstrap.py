import tracemalloc

import matplotlib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from formulaic import model_matrix
from numpy.testing import assert_allclose
from scipy import stats

import helpers as h
from helpers._internal import pace
from helpers._internal.draws import schemes

matplotlib.use("agg")
AUTO = h.load("auto")
SKEWED = np.random.default_rng(0).exponential(size=30)


def row_means(x):
    return x.mean(axis=1)


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize("function", [np.mean, np.std])
def test_intervals_equal_scipys(method, function):
    ours = h.bootstrap(SKEWED, function, 4000, rng=1)
    theirs = stats.bootstrap(
        (SKEWED,), function, n_resamples=4000, method=method, confidence_level=0.9, rng=1
    )
    assert_allclose(ours.interval(method, 0.9), theirs.confidence_interval, rtol=1e-10)
    assert_allclose(ours.se, theirs.standard_error)


def test_normal_and_studentized_intervals_equal_archs():
    from arch.bootstrap import IIDBootstrap

    ours = h.bootstrap(
        SKEWED, row_means, 2000, rng=1, vectorized=True, se=lambda x: stats.sem(x, axis=1)
    )

    def theirs(method):
        resampler = IIDBootstrap(SKEWED, seed=np.random.default_rng(1))
        return resampler.conf_int(
            lambda x: x.mean(keepdims=True),
            2000,
            method,
            std_err_func=lambda _, x: x.std(ddof=1, keepdims=True) / 30**0.5,
        ).ravel()

    assert_allclose(ours.interval("normal"), theirs("norm"), rtol=1e-3)
    # arch scales the quantiles of t by the bootstrap's standard error, not the formula's.
    rescaled = (
        (theirs("studentized") - ours.estimate) * stats.sem(SKEWED) / ours.replicates.std()
    )
    assert_allclose(ours.interval("studentized"), ours.estimate + rescaled)


@pytest.mark.parametrize("data", [AUTO.set_index("name"), AUTO["mpg"], SKEWED, [1, 2, 2]])
def test_the_statistic_gets_n_rows_of_the_same_kind(data):
    result = h.bootstrap(data, lambda s: len(s) * (type(s) is type(data)), 20, rng=0)
    assert (result.replicates == len(data)).all()


def test_a_statistic_that_changes_its_sample_harms_nothing():
    data = SKEWED.copy()

    def destructive_mean(sample):
        mean, sample[:] = sample.mean(), 0
        return mean

    result = h.bootstrap(data, destructive_mean, 2000, rng=0)
    assert (data == SKEWED).all()
    data[:] = 0
    assert result.interval() == h.bootstrap(SKEWED, np.mean, 2000, rng=0).interval()


def test_index_labels_cannot_mislead():
    def heavy_mean(cars):
        return cars["mpg"].loc[cars.index[cars["weight"] > 3500]].mean()

    some = AUTO[AUTO["origin"] != 2]
    one, other = (h.bootstrap(d, heavy_mean, 30, rng=0) for d in (some, some.reset_index()))
    assert one.se == other.se
    with pytest.raises(ValueError, match="outside its argument"):
        h.bootstrap(AUTO["mpg"], lambda mpg: mpg.corr(AUTO["weight"]))


def test_a_failure_is_quoted_and_an_infinite_replicate_keeps_its_rank():
    rare = pd.DataFrame({"x": [1.0, 2, 3, 4], "g": list("aaab")})
    with pytest.warns(UserWarning, match="KeyError"):
        h.bootstrap(rare, lambda s: s.groupby("g")["x"].mean()["b"], 30, rng=0)
    with pytest.warns(UserWarning, match="undefined"), np.errstate(divide="ignore"):
        odds = h.bootstrap(np.arange(10) < 8, lambda s: s.sum() / (~s).sum(), 500, rng=0)
    wins = (np.random.default_rng(0).integers(10, size=(500, 10)) < 8).sum(axis=1)
    for level in [0.5, 0.95]:
        low, high = np.quantile(wins, [0.5 - level / 2, 0.5 + level / 2])
        expected = [low / (10 - low), high / (10 - high) if high < 10 else np.inf]
        assert_allclose(odds.interval("percentile", level), expected)
    assert odds.interval() == odds.interval("percentile")
    assert repr(odds.interval("normal")) == "Interval(low=-inf, high=inf)"


def test_a_narrow_interval_shows_its_width():
    ends = h.bootstrap(SKEWED + 1e5, np.mean, 400, rng=0).interval("basic")
    assert repr(ends) == f"Interval(low={ends.low:.2f}, high={ends.high:.2f})"


def test_values_are_matched_by_name():
    data = pd.Series(list("ab") * 20)
    counted = h.bootstrap(data, lambda s: s.value_counts(), 300, rng=0)
    direct = h.bootstrap(data, lambda s: {"a": (s == "a").sum()}, 300, rng=0)
    assert (counted.replicates["a"] == direct.replicates["a"]).all()
    assert counted.interval("basic").index.tolist() == ["a", "b"]


def test_standard_errors_are_matched_by_name():
    data = AUTO[["mpg", "weight"]].head(30)
    one, other = (
        h.bootstrap(data, pd.DataFrame.mean, 200, rng=0, se=se).interval("studentized")
        for se in (pd.DataFrame.sem, lambda s: s.sem().iloc[::-1])
    )
    pd.testing.assert_frame_equal(one, other)


@pytest.mark.parametrize("make", [np.random.default_rng, h.RRandom])
def test_batch_size_and_vectorising_change_nothing(make, monkeypatch):
    def replicates():
        yield h.bootstrap(SKEWED[:7], np.mean, 51, rng=make(1)).replicates
        yield h.bootstrap(
            SKEWED[:7], row_means, 51, rng=make(1), vectorized=True
        ).replicates
        for method in ["pairs", "residual", "wild"]:
            options = {"method": method, "rng": make(1)}
            yield h.bootstrap_coefficients(
                "mpg ~ weight", AUTO[:33], 51, **options
            ).replicates

    before = list(replicates())
    assert_allclose(before[0], before[1])
    monkeypatch.setattr(pace, "BATCH_NUMBERS", 21)
    for one, other in zip(before, replicates()):
        assert_allclose(one, other, rtol=1e-11)


def test_memory_is_bounded():
    data = np.random.default_rng(0).normal(size=200_000)
    tracemalloc.start()
    h.bootstrap(data, row_means, 100, rng=0, vectorized=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * data.nbytes


def test_the_grouped_jackknife_gives_nearly_the_same_interval(monkeypatch):
    data = np.sort(np.random.default_rng(0).lognormal(size=5501, sigma=2))
    calls = []

    def counted_means(x):
        calls.append(len(x))
        return x.mean(axis=1)

    grouped = h.bootstrap(data, counted_means, 3000, rng=0, vectorized=True)
    calls.clear()
    ends = grouped.interval(level=0.8)
    assert sum(calls) <= 1001
    monkeypatch.setattr(schemes, "JACKKNIFE_UNITS", 10_000)
    exact = h.bootstrap(data, row_means, 3000, rng=0, vectorized=True).interval(level=0.8)
    assert_allclose(ends, exact, atol=0.03 * grouped.se)


@pytest.mark.parametrize("divide", [lambda a, b: a / b, lambda a, b: int(a) / int(b)])
def test_undefined_replicates_are_counted(divide):
    data = np.array([0, 0, 0, 1])
    zeros = (np.random.default_rng(0).integers(4, size=(500, 4)) < 3).all(axis=1).sum()
    with pytest.warns(UserWarning, match=f"undefined in {zeros} of 500"):
        result = h.bootstrap(data, lambda s: divide(1, s.sum()), 500, rng=0)
    assert result.n_undefined == np.isnan(result.replicates).sum() == zeros
    assert f"{zeros} undefined" in repr(result)
    assert result.se == pytest.approx(np.nanstd(result.replicates, ddof=1))


def test_too_few_resamples():
    with pytest.warns(UserWarning, match="at least 1,000"):
        h.bootstrap(SKEWED, np.mean, 100, rng=0).interval("percentile", 0.99)


def test_bca_refuses_a_statistic_that_has_changed():
    results = [h.bootstrap(SKEWED, lambda s: np.mean(s**p), 10) for p in [1, 2]]  # noqa: B023
    with pytest.raises(ValueError, match="no longer gives the same value"):
        results[0].interval()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.bootstrap([0.1] * 7, np.mean, 300).interval(), "no width"),
        (
            lambda: h.bootstrap([1, 1, 2], np.mean, 300, se=np.std).interval("studentized"),
            "zero",
        ),
        (lambda: h.bootstrap(SKEWED, np.mean, 9).interval("studentized"), "se="),
        (lambda: h.bootstrap(SKEWED, np.mean, 9).interval("percentiles"), "'percentile'"),
        (lambda: h.bootstrap(SKEWED, np.mean, 9).interval(level=95), "like 0.95"),
        (lambda: h.bootstrap(SKEWED, np.mean, 1), "n_resamples"),
        (lambda: h.bootstrap([1], np.mean), "at least 2 rows"),
        (lambda: h.bootstrap([1, np.nan], np.mean), "missing values"),
        (lambda: h.bootstrap((SKEWED, SKEWED), np.mean), "not a tuple"),
        (lambda: h.bootstrap(SKEWED, SKEWED.mean()), "must be a function"),
        (lambda: h.bootstrap(SKEWED, lambda s: "a"), "must return numbers"),
        (lambda: h.bootstrap(SKEWED, np.unique), "as many values"),
        (lambda: h.bootstrap(SKEWED, np.mean, vectorized=True), "axis=1"),
        (
            lambda: h.bootstrap(SKEWED, lambda x: x.mean(1) / x.std(), vectorized=True),
            "by itself",
        ),
        (lambda: h.bootstrap_coefficients("mpg ~ year + I(2 * year)", AUTO), "collinear"),
        (lambda: h.bootstrap_coefficients("mpg ~ year", AUTO, method="Wild"), "'wild'"),
        (
            lambda: h.bootstrap_coefficients("mpg ~ year", AUTO, 9, method="wild").interval(
                "bca"
            ),
            "studentized",
        ),
        (
            lambda: h.bootstrap_coefficients("mpg ~ I(weight > 5000)", AUTO, method="wild"),
            "rests on row",
        ),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("method", ["pairs", "residual", "wild"])
@pytest.mark.parametrize(
    "terms", ["poly(horsepower, 3)", "0 + weight", "weight * C(origin)"]
)
def test_coefficients_equal_a_loop_of_statsmodels(method, terms):
    y, x = (np.asarray(m) for m in model_matrix(f"mpg ~ {terms}", AUTO))
    full, rng = sm.OLS(y.ravel(), x).fit(), np.random.default_rng(0)
    noise = full.resid / np.sqrt(1 - full.get_influence().hat_matrix_diag)
    fits = []
    for _ in range(100):
        drawn = rng.integers(2 if method == "wild" else 392, size=392)
        if method == "pairs":
            fits.append(sm.OLS(y[drawn], x[drawn]).fit())
        else:
            added = (
                noise * (2 * drawn - 1) if method == "wild" else noise[drawn] - noise.mean()
            )
            fits.append(sm.OLS(full.fittedvalues + added, x).fit())
    ours = h.bootstrap_coefficients(f"mpg ~ {terms}", AUTO, 100, method=method, rng=0)
    assert_allclose(ours.replicates, [fit.params for fit in fits], rtol=1e-8)
    t = [(fit.params - full.params) / fit.HC0_se for fit in fits]
    ends = full.params - np.quantile(t, [0.9, 0.1], axis=0) * full.HC0_se
    assert_allclose(ours.interval("studentized", 0.8), ends.T, rtol=1e-8)


def test_bca_for_coefficients_equals_scipys():
    x, y = sm.add_constant(AUTO["horsepower"].to_numpy(float)), AUTO["mpg"].to_numpy()
    theirs = stats.bootstrap(
        (np.arange(392),), lambda i: np.linalg.lstsq(x[i], y[i])[0], n_resamples=999, rng=0
    )
    ours = h.bootstrap_coefficients("mpg ~ horsepower", AUTO, 999, rng=0).interval()
    assert_allclose(ours.T, theirs.confidence_interval, rtol=1e-8)


def test_resamples_that_miss_an_outlier_are_refitted_and_a_level_counted():
    data = AUTO.head(40).astype({"weight": float})
    data.loc[0, "weight"] = 1e11
    rows = np.random.default_rng(0).integers(40, size=(50, 40))
    slopes = [stats.linregress(data["weight"][i], data["mpg"][i]).slope for i in rows]
    ours = h.bootstrap_coefficients("mpg ~ weight", data, 50, rng=0)
    assert_allclose(ours.replicates["weight"], slopes, rtol=1e-8)
    data.loc[1, "weight"] = 1e11
    with pytest.warns(UserWarning, match="rare level"):
        ours = h.bootstrap_coefficients("mpg ~ I(weight > 1e9)", data, 50, rng=0)
    assert ours.n_undefined == (rows > 1).all(axis=1).sum()


def test_the_plot_shows_every_replicate():
    ax = h.bootstrap_coefficients("mpg ~ weight", AUTO, 200, rng=0).plot()
    assert (sum(bar.get_height() for bar in ax.patches), ax.get_xlabel()) == (200, "weight")
