"""Strata, groups, blocks, other families, optimism, and statistics that would mislead."""

import pickle
import warnings
from collections import Counter

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import helpers as h
from helpers._internal import pace
from helpers._internal.draws import schemes
from tests.benchmarks import coverage

AUTO, MOUSE, SLEEP = h.load("auto"), h.load("mouse"), h.load("sleepstudy")
RNG = np.random.default_rng(0)
A, B = RNG.exponential(size=8), RNG.exponential(size=25)
G = np.repeat(np.arange(14), RNG.integers(3, 15, 14))  # clusters of unequal sizes
DATA = pd.DataFrame({"g": G, "x": RNG.normal(size=len(G))}).assign(
    gaussian=lambda d: d["x"] + RNG.normal(size=14)[G] + RNG.normal(size=len(G)),
    binomial=lambda d: 1 * (d["x"] > RNG.logistic(size=len(G))),
    poisson=lambda d: RNG.poisson(np.exp(2 + d["x"] / 2)),
)
FAMILIES = {
    "gaussian": None,
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
}


def gap(x):
    return x[:, :8].mean(axis=1) - x[:, 8:].mean(axis=1)


def test_two_samples_equal_scipys_bca_and_welchs_t():
    options = {"rng": 0, "vectorized": True, "strata": [0] * 8 + [1] * 25}
    ours = h.bootstrap(np.append(A, B), gap, 60_000, **options)
    theirs = stats.bootstrap(
        (A, B), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=60_000, rng=0
    )
    assert_allclose(ours.interval("bca"), theirs.confidence_interval, atol=0.08 * ours.se)
    shifted = h.bootstrap(np.append(A, B + 100), gap, 60_000, **options)
    assert_allclose(np.add(shifted.interval("bca"), 100), ours.interval("bca"))
    welch = stats.ttest_ind(A, B, equal_var=False).confidence_interval()
    assert_allclose(ours.interval(), welch, atol=0.02 * ours.se)


def test_blocks_equal_archs():
    arch = pytest.importorskip("arch.bootstrap")
    theirs = arch.CircularBlockBootstrap(4, B, seed=np.random.default_rng(1)).apply(
        np.std, 50
    )
    assert_allclose(h.bootstrap(B, np.std, 50, block=4, rng=1).replicates, theirs.ravel())


@pytest.mark.parametrize("groups", ["g", DATA["g"], list(G)])
def test_a_group_drawn_twice_counts_as_two(groups):
    ours = h.bootstrap(
        DATA, lambda d: d.groupby("g")["x"].mean().std(), 60, groups=groups, rng=0
    )
    means = DATA.groupby("g")["x"].mean().to_numpy()
    assert_allclose(
        ours.replicates, h.bootstrap(means, lambda m: m.std(ddof=1), 60, rng=0).replicates
    )


def test_groups_equal_scipy_on_whole_clusters_and_a_list_of_them():
    clusters = [rows["x"].to_numpy() for _, rows in DATA.groupby("g")]

    def mean(drawn):
        return np.concatenate([clusters[i] for i in drawn]).mean()

    theirs = stats.bootstrap(
        (np.arange(14),), mean, n_resamples=999, rng=0
    ).confidence_interval
    for ours in [
        h.bootstrap(DATA["x"].to_numpy(), np.mean, 999, groups=G, rng=0),
        h.bootstrap(
            DATA["x"], lambda x: x.mean(axis=1), 999, groups=G, rng=0, vectorized=True
        ),
        h.bootstrap(clusters, lambda drawn: np.concatenate(drawn).mean(), 999, rng=0),
    ]:
        assert_allclose(ours.interval("bca"), theirs)


@pytest.mark.parametrize("groups", [G.astype(str), G // 2])
def test_other_identifiers_are_renumbered_too_and_covariates_kept(groups):
    def by_label(d):
        return d.groupby("g")["x"].sum().mean(), d["size"].var()

    def by_rows(d):
        return d["x"].sum() / d["first"].sum(), d["size"].var()

    data = DATA.assign(size=100 + G, first=~DATA["g"].duplicated())
    one, other = (
        h.bootstrap(data, f, 15, groups=groups, rng=0) for f in (by_label, by_rows)
    )
    assert_allclose(one.replicates, other.replicates)


def test_a_constant_among_other_values_has_no_width():
    ends = h.bootstrap(B, lambda s: [len(s), s.mean()], 2000, rng=0).interval()
    assert ends.iloc[0].tolist() == [25, 25]


@pytest.mark.filterwarnings("ignore")
def test_one_metric_of_optimism_changes_no_other():
    formula, iris = 'I(species == "virginica") ~ petal_length + petal_width', h.load("iris")
    one, other = (
        h.optimism(formula, iris, names, 40, family="binomial", rng=0).loc["log_loss"]
        for names in ("log_loss", ["log_loss", "calibration_slope"])
    )
    assert_allclose(one, other)


def test_groups_within_strata():
    data = DATA.assign(arm=G % 2)
    result = h.bootstrap(
        data, lambda d: d.groupby("arm")["g"].nunique(), 30, strata="arm", groups="g"
    )
    assert (result.replicates == 7).all(axis=None)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("clustered", [False, True])
def test_coefficients_equal_a_loop_of_glm(family, clustered):
    units = G if clustered else np.arange(len(G))
    x, y, count = (
        sm.add_constant(DATA["x"].to_numpy()),
        DATA[family].to_numpy(),
        units.max() + 1,
    )

    def fit(drawn):
        members = [np.flatnonzero(units == unit) for unit in drawn]
        rows, labels = (
            np.concatenate(members),
            np.repeat(range(len(drawn)), [*map(len, members)]),
        )
        errors = {"groups": labels, "use_correction": False}
        return sm.GLM(y[rows], x[rows], FAMILIES[family]).fit(
            tol=1e-12, cov_type="cluster", cov_kwds=errors
        )

    full, fits = (
        fit(range(count)),
        [*map(fit, np.random.default_rng(0).integers(count, size=(40, count)))],
    )
    options = {"family": family, "groups": "g" if clustered else None, "rng": 0}
    ours = h.bootstrap_coefficients(f"{family} ~ x", DATA, 40, **options)
    assert_allclose(ours.replicates, [f.params for f in fits], rtol=1e-6)
    t = np.quantile([(f.params - full.params) / f.bse for f in fits], [0.75, 0.25], axis=0)
    assert_allclose(
        ours.interval("studentized", 0.5), (full.params - t * full.bse).T, rtol=1e-6
    )


@pytest.mark.filterwarnings("ignore:.*too few")
@pytest.mark.parametrize("options", [{"strata": G % 2}, {"groups": G}, {"block": 7}])
@pytest.mark.parametrize("make", [np.random.default_rng, h.RRandom])
def test_both_bootstraps_follow_a_scheme_alike_in_any_batches(options, make, monkeypatch):
    ours = h.bootstrap_coefficients("gaussian ~ x", DATA, 99, rng=make(0), **options)
    monkeypatch.setattr(pace, "BATCH_NUMBERS", 21)
    table = DATA[["x", "gaussian"]].to_numpy()
    plain = h.bootstrap(
        table, lambda t: np.polyfit(*t.T, 1)[::-1], 99, rng=make(0), **options
    )
    for method in [None, "bca"]:
        assert_allclose(ours.interval(method, 0.8), plain.interval(method, 0.8), rtol=1e-7)


def test_a_separated_level_spoils_only_its_own_coefficient():
    heart, formula = h.load("heart"), "disease ~ age + resting_ecg"
    with pytest.warns(UserWarning, match="undefined"):
        ours = h.bootstrap_coefficients(formula, heart, 30, family="binomial", rng=0)
    for rows, (_, found) in zip(
        np.random.default_rng(0).integers(303, size=(30, 303)), ours.replicates.iterrows()
    ):
        with warnings.catch_warnings(action="ignore"):
            theirs = (
                sm.GLM.from_formula(formula, heart.iloc[rows], family=FAMILIES["binomial"])
                .fit()
                .params
            )
        if len(theirs) == 4:
            assert_allclose(found[theirs.index], theirs.where(abs(theirs) < 12), atol=1e-4)
    assert np.isinf(ours.interval("normal")["high"]).sum() >= 1
    assert np.isfinite(ours.interval("normal").loc["age"]).all()


@pytest.mark.filterwarnings("ignore:.*undefined")
@pytest.mark.parametrize("sign", [1, -1])
def test_separation_on_one_side_leaves_the_other_end_finite(sign):
    treated, cured = np.repeat([1, 0], 30), np.repeat([1, 0, 1, 0], [28, 2, 10, 20])
    data = pd.DataFrame({"t": sign * treated, "y": cured})
    ours = h.bootstrap_coefficients("y ~ t", data, 1000, family="binomial", rng=1)
    cells = (2 * treated + cured)[np.random.default_rng(1).integers(60, size=(1000, 60))]
    a, b, c, d = ((cells == cell).sum(axis=1) for cell in range(4))
    with np.errstate(divide="ignore"):
        low = np.quantile(np.log(a * d / (b * c)).clip(max=99), 0.025)
    for method in ["percentile", None]:
        assert_allclose(sorted(sign * ours.interval(method).loc["t"]), [low, np.inf], 1e-6)


def test_a_copy_of_the_groups_column_keeps_its_values():
    def trend(d):
        return np.polyfit(d["when"], d["mpg"], 1)[0]

    ours = h.bootstrap(AUTO.eval("when = year"), trend, 30, groups="year", rng=0)
    line = h.bootstrap_coefficients("mpg ~ year", AUTO, 30, groups="year", rng=0)
    assert_allclose(ours.replicates, line.replicates["year"])


def test_optimism_quotes_why_the_refits_failed():
    def refuse_copies(x):
        if len(np.unique(x)) < len(x):
            raise ValueError("no ties, please")
        return x

    model = make_pipeline(FunctionTransformer(refuse_copies), LinearRegression())
    with pytest.raises(ValueError, match="no ties, please"):
        h.optimism("gaussian ~ x", DATA, "mse", 4, estimator=model, rng=0)


def test_the_wild_bootstrap_gives_each_group_one_sign():
    x = sm.add_constant(DATA["x"].to_numpy())
    full = sm.OLS(DATA["gaussian"].to_numpy(), x).fit()
    noise = full.resid / np.sqrt(1 - full.get_influence().hat_matrix_diag)
    signs = 2 * np.random.default_rng(0).integers(2, size=(30, 14)) - 1
    fits = [sm.OLS(full.fittedvalues + noise * sign[G], x).fit().params for sign in signs]
    ours = h.bootstrap_coefficients(
        "gaussian ~ x", DATA, 30, method="wild", groups="g", rng=0
    )
    assert_allclose(ours.replicates, fits)


def test_a_coarse_jackknife_keeps_a_small_stratum(monkeypatch):
    values, strata = np.append(5 * A, np.tile(B, 30)), [0] * 8 + [1] * 750
    exact = h.bootstrap(values, gap, 500, rng=0, vectorized=True, strata=strata).interval()
    monkeypatch.setattr(schemes, "JACKKNIFE_UNITS", 100)
    monkeypatch.setattr(schemes, "JACKKNIFE_SETS", 50)
    coarse = h.bootstrap(values, gap, 500, rng=0, vectorized=True, strata=strata).interval()
    assert_allclose(coarse, exact, rtol=0.01)


@pytest.mark.parametrize(
    "case",
    ["Two normal samples of 5 and 100", "Slope, 5 clusters", "Mean of 100, blocks of 10"],
)
def test_default_intervals_cover_with_few_units(case):
    _, (share,) = coverage.coverage(coverage.CASES[case], 200, [None])
    assert share > 0.88  # BCa gives 78% to 87%


@pytest.mark.parametrize(
    "estimator", [None, LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)]
)
def test_optimism_equals_a_plain_loop(estimator):
    x, y, gaps = sm.add_constant(DATA["x"].to_numpy()), DATA["binomial"].to_numpy(), []
    for rows in np.random.default_rng(0).integers(len(y), size=(20, len(y))):
        p = sm.Logit(y[rows], x[rows]).fit(disp=False).predict(x)
        gaps.append(
            [f(y[rows], p[rows]) - f(y, p) for f in (roc_auc_score, brier_score_loss)]
        )
    options = {"family": "binomial", "estimator": estimator, "rng": 0}
    ours = h.optimism("binomial ~ x", DATA, ["auc", "brier"], 20, **options)
    assert_allclose(ours["optimism"], np.mean(gaps, axis=0), rtol=1e-6)
    assert_allclose(ours["corrected"], ours["apparent"] - ours["optimism"])


def test_optimism_counts_the_resamples_that_miss_a_level():
    rare = np.isin(
        np.random.default_rng(0).integers(392, size=(60, 392)),
        np.flatnonzero(AUTO["cylinders"] == 5),
    )
    with pytest.warns(UserWarning, match=f"{(~rare.any(axis=1)).sum()} of 60 resamples"):
        h.optimism("mpg ~ C(cylinders == 5)", AUTO, "mse", 60, rng=0)


def slow_work(n_jobs):
    forest, options = RandomForestRegressor(2), {"rng": 0, "n_jobs": n_jobs}
    result = h.bootstrap(
        SLEEP, lambda d: d["reaction"].median(), 20, groups="subject", **options
    )
    folds = h.k_fold(392, 4, rng=0)
    return [
        *result.replicates,
        *h.cross_validate(
            "mpg ~ year", AUTO, folds, estimator=forest, n_jobs=n_jobs
        ).split_errors,
        *h.optimism("mpg ~ bs(year, df=4)", AUTO, "mse", 4, **options).iloc[0],
    ]


def test_processes_and_a_dask_cluster_give_the_same_results():
    distributed = pytest.importorskip("distributed")
    alone = slow_work(1)
    assert slow_work(2) == alone
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(**options) as client, joblib.parallel_config("dask"):
        with distributed.get_task_stream(client) as stream:
            assert slow_work(-1) == alone
        assert len(stream.data) >= 3  # the cluster really did the work


def american_mpg(d):
    return (d.mpg[d.origin == 1] * d.weight).sum() / d.weight[d.origin == 1].sum()


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(392, name="id"),
        pd.Index([f"car {i}" for i in range(392)]),
        pd.date_range("2020", periods=392),
        pd.MultiIndex.from_product([range(49), range(8)]),
    ],
)
def test_no_index_multiplies_rows(index):
    one, other = (
        h.bootstrap(d, american_mpg, 10, rng=0) for d in (AUTO, AUTO.set_axis(index))
    )
    assert one.se == other.se


def test_a_tied_median_has_an_interval():
    result = h.bootstrap(AUTO["acceleration"].to_numpy(), np.median, 2000, rng=0)
    assert_allclose(result.interval(), result.interval("percentile"), atol=0.2)


@pytest.mark.parametrize(
    "tally",
    [
        lambda s: s.value_counts(normalize=True),
        lambda s: s.groupby(s).size() / 50,
        lambda s: {level: count / 50 for level, count in Counter(s).items()},
    ],
)
def test_an_absent_level_has_a_share_of_zero(tally):
    result = h.bootstrap(pd.Series(["a"] * 49 + ["b"]), tally, 400, rng=0)
    assert_allclose(result.interval("percentile").loc["b"], [0, 0.06], atol=0.021)
    assert result.replicates["b"].min() == result.n_undefined == 0


def test_a_tests_result_gives_its_values():
    result = h.bootstrap(DATA, lambda d: stats.pearsonr(d["x"], d["gaussian"]), 10)
    assert result.estimate["statistic"] == pytest.approx(DATA["x"].corr(DATA["gaussian"]))


@pytest.mark.parametrize(
    "wrap", [list, pd.Series, lambda rows: pd.DataFrame({"rows": rows})]
)
def test_inner_lists_are_fresh_in_each_resample(wrap):
    def total(sample):
        lists = sample["rows"] if isinstance(sample, pd.DataFrame) else sample
        return sum(values.pop() for values in lists)

    rows = [[0, 1], [0, 2], [0, 0, 4]]
    ours, plain = (
        h.bootstrap(wrap(rows), total, 30, rng=0),
        h.bootstrap([1, 2, 4], sum, 30, rng=0),
    )
    assert_allclose(ours.replicates, plain.replicates)
    assert rows == [[0, 1], [0, 2], [0, 0, 4]]


def test_a_statistic_that_moves_a_little_with_the_order_is_allowed():
    def error(rows):
        return h.cross_validate("gaussian ~ x", rows, h.k_fold(len(rows), rng=0)).error

    assert h.bootstrap(DATA, error, 20, rng=0).se > 0


def test_results_can_be_pickled():
    for result in [
        h.bootstrap(B, lambda s: s.mean(), 999, se=lambda s: stats.sem(s), rng=0),
        h.bootstrap_coefficients("gaussian ~ x", DATA, 999, groups="g", rng=0),
    ]:
        copy = pickle.loads(pickle.dumps(result))
        for method in [None, "studentized"]:
            assert_allclose(copy.interval(method), result.interval(method))


def boot(data, statistic, **options):
    return h.bootstrap(data, statistic, 40, rng=0, **options)


def coefficients(formula="gaussian ~ x", **options):
    return h.bootstrap_coefficients(formula, DATA, 40, rng=0, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: boot([B, B + 50], lambda s: s[1].mean() - s[0].mean()), "strata="),
        (lambda: boot([A, B, B + 50], lambda s: s[2].mean() - s[0].mean()), "strata="),
        (lambda: boot({"a": A, "b": B}, len), "strata="),
        (lambda: boot(np.append(A, B), lambda s: s[:8].mean() - s[8:].mean()), "strata="),
        (lambda: boot(AUTO, lambda _: AUTO["mpg"].mean()), "does not look at"),
        (lambda: boot(B, lambda s: np.corrcoef(s, B**2)[0, 1]), "outside its argument"),
        (
            lambda: boot(B, lambda s: np.corrcoef(s, B**2)[0, 1], block=3),
            "outside its argument",
        ),
        (
            lambda: boot(AUTO["mpg"], lambda s: AUTO["year"][s.index].cov(s)),
            "outside its argument",
        ),
        (lambda: boot(AUTO.set_index("name"), american_mpg), "reset_index"),
        (
            lambda: boot(h.load("stocks").set_index("date"), lambda d: d.index.year.max()),
            "reset_index",
        ),
        (
            lambda: boot(
                SLEEP, lambda d: d["reaction"][d["subject"] > 335].mean(), groups="subject"
            ),
            "labels of the groups",
        ),
        (lambda: boot(pd.Series(np.cumsum(B)), pd.Series.autocorr), "block="),
        (
            lambda: boot(np.array([10, 20, 50], "m8[m]").astype("m8[us]"), np.mean),
            "duration",
        ),
        (lambda: boot(AUTO, lambda d: d.groupby("cylinders")["mpg"].sum()), "reindex"),
        (lambda: boot(B, lambda s: len(set(s))).interval(), "trust no interval"),
        (lambda: boot(MOUSE, len, strata="grup"), "Did you mean 'group'"),
        (lambda: boot(MOUSE, len, strata="days"), "at least 2 rows"),
        (lambda: boot(SLEEP, len, strata="days", groups="subject"), "several strata"),
        (lambda: boot(B, np.mean, block=20), "from 1 to 12"),
        (lambda: boot(B, np.mean, block=2, groups=B), "one series"),
        (
            lambda: boot(MOUSE["days"].sort_values(), np.mean, strata=MOUSE["group"]),
            "another order",
        ),
        (
            lambda: coefficients("gaussian ~ x + C(g)", groups="g", method="wild"),
            "group of row 0",
        ),
        (lambda: boot(B, np.mean, n_jobs=0), "n_jobs"),
        (lambda: coefficients(method="residual", groups="g"), "pairs"),
        (lambda: coefficients("poisson ~ x", method="wild", family="poisson"), "pairs"),
        (lambda: coefficients(block=5).interval("studentized"), "blocks"),
        (
            lambda: coefficients("I(x > 0) ~ I(2 * gaussian)", family="binomal"),
            "'binomial'",
        ),
        (
            lambda: coefficients("binomial ~ I(binomial + 0 * x)", family="binomial"),
            "own predictors",
        ),
        (
            lambda: h.bootstrap_coefficients(
                "y ~ x", DATA.eval("y = x > 0"), family="binomial"
            ),
            "separate",
        ),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
