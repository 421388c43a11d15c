"""Hard inputs: each has its right value or a message with the cause."""

import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers as h

matplotlib.use("agg")
AUTO, IRIS = h.load("auto"), h.load("iris")
FOLDS = h.k_fold(392, 8, rng=0)
separation_expected = pytest.mark.filterwarnings("ignore::helpers.SeparationWarning")


def loocv(formula, data, **options):
    data = pd.DataFrame(data)
    return h.cross_validate(formula, data, h.leave_one_out(len(data)), **options)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("mpg ~ weight + weight^2", r"I\(weight\*\*2\)"),
        ("mpg ~ weight + weight**3", r"poly\(weight, 3\)"),
        ("mpg ~ np.log(weight)**2", "makes interactions"),
        ("mpg ~ (weight + 1)**2", "makes interactions"),
        ("mpg ~ weight * weight", "makes interactions"),
        ("mpg ~ weight:weight", "makes interactions"),
        ("mpg ~ weight:year:year", "makes interactions"),
        ("mpg ~ 1/weight", r"I\(a / b\)"),
        ("mpg ~ horsepower/weight", r"I\(a / b\)"),
        ("mpg ~ (weight - 5)", r"I\(a - b\)"),
        ("mpg - 1 ~ weight", "one response"),
        ("mpg ~ I((weight > 3000) + (year < 76))", r"1 \*"),
        ("mpg ~ factor(origin)", "write C for factor"),
        ("mpg ~ poly(year, 2, raw=TRUE)", "write True"),
        ("mpg ~ `horse power`", "Did you mean 'horsepower'"),
        ("mpg ~ weight - year", r"I\(a - b\)"),
        ("mpg ~ I(weight^2)", r"Write I\(weight\*\*2\)"),
        ("mpg ~ I(weight - weight.mean())", "other rows"),
        ("mpg ~ I(weight / np.max(weight))", "other rows"),
        ("mpg ~ np.cumsum(weight)", "other rows"),
        ("mpg ~ np.add.accumulate(weight)", "other rows"),
        ("mpg ~ I(weight - weight[0])", "other rows"),
        ("mpg ~ lag(weight)", "other rows"),
        ("mpg ~ horsepower.isin(displacement)", "other rows"),
        ("mpg ~ np.digitize(weight, bins=weight)", "other rows"),
        ("mpg ~ C(center(weight) > 0)", "other levels"),
        ("mpg ~ Horsepower", "Did you mean 'horsepower'"),
        ("mpg ~ poly(hosepower, 2)", "Did you mean 'horsepower'"),
        ("mpg ~ . - nmae", "Did you mean 'name'"),
        ("mpg ~ poly(weight, degree)", "f-string"),
        ("mpg ~ poly(origin, 3)", "the 3 distinct values"),
        ("mpg ~ np.log(year - 70)", "infinite or undefined in 29 rows"),
        ("mpg ~ C(origin, levels=[1, 2])", "outside of the nominated levels"),
        ("mpg ~ name", r"in split 0, 'name' has the level '.*' in test row \d+"),
        ("mpg ~ weight + np.log(mpg)", "its own predictors"),
        ("scale(mpg) ~ weight", "another scale"),
        ("mpg + year ~ weight", "one response"),
        ("name ~ weight", "binomial"),
        ("weight", "with a response"),
        ("mpg ~ weight | year", r"no \|"),
        ("mpg ~ (weight", "cannot read"),
        ("mpg ~ horse power", "cannot read"),
    ],
)
def test_bad_formulas(formula, message):
    with pytest.raises(ValueError, match=message):
        h.cross_validate(formula, AUTO, FOLDS)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("(weight + year)**2", "weight * year"),
        ("weight * year - weight:year", "weight + year"),
        ("weight + I(2 * weight) + I(weight + 1)", "weight"),
        ("year + I(2020 - year) + constant + zero", "year"),
        ("I(horsepower**9)", "I((horsepower / 100)**9)"),
        ("poly(horsepower, 9, raw=True)", "poly(horsepower, 9)"),
        ("poly(`peso año`, 2)", "poly(Q('peso año'), 2)"),
        ("origin.isin([1, 2])", "np.digitize(origin, [2.5, np.inf])"),
        ("C(origin)/weight", "C(origin) * weight"),
        ("horsepower + I(0.7457 * horsepower)", "horsepower"),
        ("year + poly(year, 2, raw=True)", "poly(year, 2)"),
        ("poly(I(horsepower * 1e30), 10)", "poly(horsepower, 10)"),
        ("C(origin) + I(origin == 1)", "C(origin)"),
        ("I(old + heavy)", "I(1 * (year < 76) + 1 * (weight > 3000))"),
        ("I(old & ~heavy)", "I((year < 76) & (weight <= 3000))"),
        ("name.str.startswith('ford')", "np.where(name.str.startswith('ford'), 2, 5)"),
    ],
)
def test_two_spellings_of_one_model(one, other):
    data = AUTO.assign(constant=0.1, zero=0, old=AUTO.year < 76, heavy=AUTO.weight > 3000)
    data["peso año"] = data["weight"]
    errors = h.compare([f"mpg ~ {one}", f"mpg ~ {other}"], data, FOLDS).errors
    assert errors.iloc[0] == pytest.approx(errors.iloc[1], rel=1e-7)


@pytest.mark.parametrize("offset", 10.0 ** np.arange(1, 13))
@pytest.mark.parametrize("degree", [2, 3, 6, 10])
def test_raw_powers_with_an_offset_are_right_or_refused(offset, degree):
    data = AUTO.assign(x=AUTO["horsepower"] + offset)
    right = loocv(f"mpg ~ poly(horsepower, {degree})", AUTO).error
    assert loocv(f"mpg ~ poly(x, {degree})", data).error == pytest.approx(right, rel=1e-8)
    try:
        outcome = loocv(f"mpg ~ poly(x, {degree}, raw=True)", data).error
    except ValueError as error:
        assert "poly(x, degree)" in str(error)
    else:
        assert outcome == pytest.approx(right, rel=1e-5)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1, np.nan, 3, np.nan, 5], r"'x' has 2 missing values \(first at row 1\)"),
        (pd.array([1, 2, None, 4, 5]), "'x' has 1 missing value "),
        ([1, 2, np.inf, 4, 5], "'x' is infinite"),
        (["1", "2", "?", "4", "5"], r"'\?' at row 2"),
        (pd.date_range("2020", periods=5), "days since"),
        ([0, 0, 0, 0, 1], "row 4 cannot be predicted"),
        ([0, 0, 0, 0, 1e-20], "row 4 cannot be predicted"),
        ([1e6, 1e6, 1e6, 1e6, 1e6 + 1], "row 4 cannot be predicted"),
        (1e15 + np.arange(5), "large offset"),
        (pd.Categorical(list("aabbc")), "in split 4, 'x' has the level 'c'"),
    ],
)
def test_bad_columns(x, message):
    with pytest.raises(ValueError, match=message):
        loocv("y ~ x", {"x": x, "y": [1, 3, 2, 5, 4]})


@pytest.mark.parametrize(
    "names",
    [
        [0, 1],
        ["size (%)", "size (#)"],
        ["área (m²)", "Nº"],
        ["class", "Sepal.Length"],
        ["bs", "center"],
    ],
)
def test_any_column_names_serve(names):
    plain = AUTO[["horsepower", "weight", "mpg"]].set_axis(["a", "b", "y"], axis=1)
    awkward, (a, b) = plain.set_axis([*names, "y"], axis=1), names
    for formula in ["y ~ .", "y ~ bs({}, 4) + bs({}, 4)", "y ~ center({}):center({})"]:
        ours = h.cross_validate(formula.format(f"`{a}`", f"`{b}`"), awkward, FOLDS).error
        assert ours == h.cross_validate(formula.format("a", "b"), plain, FOLDS).error
    fit = h.bootstrap_coefficients(f"y ~ `{a}` + np.log(`{b}`)", awkward, 2)
    assert fit.estimate.index.tolist() == ["Intercept", str(a), f"np.log(`{b}`)"]
    with pytest.raises(ValueError, match=re.escape(f"dropna(subset=['{a}'])")):
        h.cross_validate("y ~ .", awkward.mask(awkward == 130), FOLDS)


@pytest.mark.parametrize(("origin", "degree"), [(2000, 6), (2_460_000, 3)])
def test_powers_stored_as_columns_are_never_dropped_as_redundant(origin, degree):
    t = np.arange(60.0) % 21
    powers = {f"t{k}": (t + origin) ** k for k in range(1, degree + 1)}
    with pytest.raises(ValueError, match="poly"):
        loocv("y ~ .", powers | {"y": np.cos(t / 2)})


def test_losses_that_would_mislead():
    with pytest.raises(ValueError, match="not a mean over rows"):
        loocv("mpg ~ weight", AUTO, loss=lambda y, yp: h.mse(y, yp) ** 0.5)
    formula = "I(mpg > 23) ~ weight"
    with pytest.raises(ValueError, match='family="binomial"'):
        loocv(formula, AUTO, estimator=LogisticRegression(), loss=lambda y, p: h.mse(y, p))
    result = loocv(formula, AUTO[::4], family="binomial", loss=log_loss)
    table = result.predictions
    assert result.error == pytest.approx(log_loss(table["observed"], table["probability"]))


def test_unused_columns_and_duplicate_rows_are_left_alone():
    result = loocv("y ~ 1", {"y": [0, 0, 0, 4], "junk": [None, "a", np.inf, 1]})
    assert_allclose(result.predictions["predicted"], [4 / 3, 4 / 3, 4 / 3, 0], atol=1e-12)


def test_a_repeated_column_name_is_refused():
    with pytest.raises(ValueError, match="2 columns named 'weight'"):
        loocv("mpg ~ weight", AUTO[["mpg", "weight", "weight"]])


def test_a_column_does_not_hide_the_function_of_its_name():
    one, other = (loocv("mpg ~ round(weight, -2)", d) for d in (AUTO, AUTO.assign(round=1)))
    assert one.error == other.error


def test_a_spline_continues_past_its_training_rows():
    x = np.arange(1.0, 13)
    assert loocv("y ~ bs(x, df=4)", {"x": x, "y": x**3}).error == pytest.approx(
        0, abs=1e-12
    )


def test_error_is_pooled_over_rows():
    data = pd.DataFrame({"y": [0, 0, 0, 0, 0, 6, 6]})
    splits = [([0, 1], [2, 3, 4]), ([0, 1], [5, 6])]
    result = h.cross_validate("y ~ 1", data, splits, loss=lambda y, yp: abs(y - yp).mean())
    assert_allclose([*result.split_errors, result.error], [0, 6, 2.4], atol=1e-12)


def test_repeat_errors_pool_each_run():
    rng = np.random.default_rng(0)
    apart = [
        h.cross_validate("mpg ~ year", AUTO, h.k_fold(392, rng=rng)).error for _ in "abc"
    ]
    together = h.compare(["mpg ~ year"], AUTO, h.k_fold(392, repeats=3, rng=0))
    assert_allclose(together.to_frame("repeat")["mpg ~ year"], apart)


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ([([0, 1, 2], [392])], "position 392"),
        ([([0, 1, 2], [-1])], "position -1"),
        ([([0, 1, 2], [2, 3])], "row 2 is in both parts of split 0"),
        ([([0, 1, 2], [])], "test part of split 0 is empty"),
        ([([0.0, 1.0], [2])], "whole numbers"),
        (([0, 1, 2], [3, 4, 5]), "not a .train, test. pair"),
        (iter([]), "only once"),
        (h.k_fold(200), "made for 200 rows"),
        (KFold(), r"\.split\(data\)"),
    ],
)
def test_bad_splits(splits, message):
    with pytest.raises((ValueError, TypeError), match=message):
        h.cross_validate("mpg ~ weight", AUTO, splits)


def test_masks_are_read_as_masks():
    old = AUTO["year"] < 76
    masks, positions = [(old, ~old)], [(np.flatnonzero(old), np.flatnonzero(~old))]
    one, other = (
        h.cross_validate("mpg ~ weight", AUTO, s).error for s in (masks, positions)
    )
    assert one == other


def test_compare_shares_a_generator_and_refuses_two_responses():
    formulas = {"a": "mpg ~ weight", "b": "mpg ~ center(weight)"}
    errors = h.compare(
        formulas, AUTO, KFold(shuffle=True, random_state=0).split(AUTO)
    ).errors
    assert errors["a"] == pytest.approx(errors["b"])
    with pytest.raises(ValueError, match="cannot be ranked"):
        h.compare(["mpg ~ weight", "np.log(mpg) ~ weight"], AUTO, FOLDS)


@separation_expected
def test_every_coding_of_two_classes_gives_one_fit():
    won = np.array([0, 0, 1, 0, 1, 1])
    words = np.array(["No", "Yes"])[won]
    codings = [(won, 1), (won == 1, True), (words, "Yes"), (pd.Categorical(words), "Yes")]
    first = loocv("y ~ x", {"x": range(6), "y": won}, family="binomial").predictions
    for y, positive in codings:
        result = loocv("y ~ x", {"x": range(6), "y": y}, family="binomial")
        assert repr(result.positive_class) == repr(positive)
        assert_allclose(result.predictions["probability"], first["probability"])
        assert result.predictions["observed"].tolist() == list(y)


def test_a_separated_fit_is_the_documented_ridge():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 1, 1]})
    with pytest.warns(h.SeparationWarning, match="in 2 of") as caught:
        result = loocv("y ~ x", data, family="binomial")
    assert (len(caught), result.n_separated) == (1, 2)
    x, sign = np.array([1, 2, 4, 5, 6]), np.array([-1, -1, -1, 1, 1])

    def objective(b):
        log_odds = b[0] + b[1] * x
        return np.log(np.mean(np.logaddexp(0, -sign * log_odds) + 1e-8 / 2 * log_odds**2))

    b = minimize(objective, [0, 0], method="Nelder-Mead", tol=1e-10).x
    assert result.predictions["probability"][2] == pytest.approx(
        expit(b[0] + 3 * b[1]), 1e-4, 0
    )


@separation_expected
@pytest.mark.parametrize("estimator", [None, KNeighborsClassifier(1)])
def test_classes_that_cannot_be_fitted(estimator):
    options = {"family": "binomial", "estimator": estimator}
    with pytest.raises(ValueError, match=r"in split 4, .* stratified"):
        loocv("y ~ x", {"x": [1, 2, 4, 5, 3], "y": [0, 0, 0, 0, 1]}, **options)
    with pytest.raises(ValueError, match="two classes, but it has 3"):
        loocv("species ~ sepal_width", IRIS, **options)


@pytest.mark.parametrize("estimator", [None, LogisticRegression(C=np.inf, tol=1e-10)])
def test_a_loss_of_ones_own_gets_probabilities(estimator):
    formula, folds = "I(species == 'virginica') ~ sepal_length", h.k_fold(150, 5, rng=0)
    options = {"family": "binomial", "estimator": estimator}
    model = LogisticRegression(C=np.inf, tol=1e-10)
    x, y = IRIS[["sepal_length"]], IRIS["species"] == "virginica"
    ours = h.cross_validate(formula, IRIS, folds, loss=log_loss, **options).split_errors
    assert_allclose(
        ours, -cross_val_score(model, x, y, cv=folds, scoring="neg_log_loss"), 1e-5
    )
    rate = h.cross_validate(formula, IRIS, folds, loss=h.error_rate, **options).split_errors
    assert_allclose(rate, 1 - cross_val_score(model, x, y, cv=folds))


def test_estimators_agree_with_scikit_learn():
    pipeline = make_pipeline(StandardScaler(), Ridge(50))
    ours = h.cross_validate("mpg ~ weight + year", AUTO, FOLDS, estimator=pipeline)
    theirs = cross_val_predict(pipeline, AUTO[["weight", "year"]], AUTO["mpg"], cv=FOLDS)
    assert_allclose(ours.predictions.sort_values("row")["predicted"], theirs)
    assert not hasattr(pipeline[-1], "coef_")
    folds, neighbours = h.k_fold(150, 5, rng=0), KNeighborsClassifier()
    ours = h.cross_validate("species ~ .", IRIS, folds, estimator=neighbours)
    theirs = cross_val_score(neighbours, IRIS.iloc[:, :4], IRIS["species"], cv=folds)
    assert_allclose(ours.split_errors, 1 - theirs)


def test_an_unseeded_estimator_is_repeatable_and_leaves_global_state_alone():
    state = np.random.get_state()[1].tolist(), np.random.get_state()[2]  # noqa: NPY002
    forest = RandomForestRegressor(3)
    one, other = (
        h.cross_validate("mpg ~ year", AUTO, FOLDS, estimator=forest) for _ in "ab"
    )
    assert one.error == other.error
    assert state == (np.random.get_state()[1].tolist(), np.random.get_state()[2])  # noqa: NPY002


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "binomal"}, "Did you mean 'binomial'"),
        ({"loss": "mse"}, "loss must be a function"),
        ({"loss": lambda y, yp: (y - yp) ** 2}, "one number"),
        ({"loss": lambda y, yp: np.nan}, "not a mean over rows"),
        ({"family": "binomial", "estimator": LinearRegression()}, "a classifier"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        h.cross_validate("mpg ~ weight", AUTO, FOLDS, **options)


def test_a_model_may_be_named_none():
    forests = {depth: RandomForestRegressor(2, max_depth=depth) for depth in [1, 2, None]}
    comparison = h.compare("mpg ~ year", AUTO, FOLDS, estimator=forests)
    assert list(comparison.errors.index) == list(comparison.to_frame()) == [1, 2, None]
    assert_allclose(comparison.plot().lines[-1].get_xdata(), comparison.errors)


def test_plots_show_the_errors():
    by_degree = h.compare({d: f"mpg ~ poly(year, {d})" for d in [2, 1]}, AUTO, FOLDS)
    assert_allclose(by_degree.plot().lines[-1].get_ydata(), by_degree.errors.sort_index())
    by_name = h.compare(["mpg ~ year", "mpg ~ weight"], AUTO, h.k_fold(392, repeats=3))
    assert_allclose(by_name.plot().lines[-1].get_xdata(), by_name.errors)
