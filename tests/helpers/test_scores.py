"""Scores from stored predictions, losses, and the learners that make the predictions."""

import pickle
import re
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn import model_selection as selection
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    LogisticRegression,
    PoissonRegressor,
    Ridge,
    RidgeClassifier,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

import helpers as h

AUTO, IRIS, HEART = h.load("auto"), h.load("iris"), h.load("heart")
AUTO["thrifty"] = np.where(AUTO["mpg"] > 25, "yes", "no")
FOLDS = h.k_fold(392, 4, rng=0, strata=AUTO["thrifty"])
LDA = LinearDiscriminantAnalysis()


def pooled(result, metric, column="predicted"):
    return metric(result.predictions["observed"], result.predictions[column])


def test_scores_are_pooled_in_each_repeat_and_then_averaged():
    splitter = selection.RepeatedKFold(n_splits=5, n_repeats=3, random_state=0)
    result = h.cross_validate("mpg ~ weight", AUTO, splitter.split(AUTO))
    runs = [run for _, run in result.predictions.groupby(lambda line: line // 392)]
    for name, metric in {
        "rmse": metrics.root_mean_squared_error,
        "r2": metrics.r2_score,
        "mae": metrics.mean_absolute_error,
        "calibration_slope": lambda y, p: np.polyfit(p, y, 1)[0],
        "explained_variance": metrics.explained_variance_score,
    }.items():
        each = [metric(run["observed"], run["predicted"]) for run in runs]
        assert result.score(name) == pytest.approx(np.mean(each))
    assert len(result.repeat_errors) == 3


@pytest.mark.parametrize(
    ("splitter", "repeats"),
    [
        (selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=4, random_state=0), 4),
        (selection.ShuffleSplit(6, test_size=0.5, random_state=0), 6),
        (selection.TimeSeriesSplit(4), 1),
    ],
)
def test_repeats_are_recognised(splitter, repeats):
    result = h.cross_validate("mpg ~ weight", AUTO, splitter.split(AUTO, AUTO["thrifty"]))
    assert len(result.repeat_errors) == repeats


def test_splits_of_fewer_rows_are_refused_unless_they_could_be_meant():
    for splitter in [selection.KFold(), selection.ShuffleSplit(3)]:
        with pytest.raises(ValueError, match="made for 180 rows"):
            h.cross_validate("mpg ~ weight", AUTO, splitter.split(AUTO[:180]))
    for meant in [[*selection.TimeSeriesSplit().split(AUTO[:180])], [*h.k_fold(180)][:1]]:
        whole, part = (
            h.cross_validate("mpg ~ weight", d, meant) for d in (AUTO, AUTO[:180])
        )
        assert whole.error == pytest.approx(part.error)


def test_leave_one_out_from_elsewhere_takes_linear_memory():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 2)), columns=["x", "y"])
    tracemalloc.start()
    theirs = h.cross_validate("y ~ x", data, selection.LeaveOneOut().split(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(data)  # the training parts alone would take 24,000 a row
    assert theirs.error == h.cross_validate("y ~ x", data, h.leave_one_out(3000)).error


@pytest.mark.parametrize("estimator", [None, LDA, RidgeClassifier()])
def test_auc_is_the_mean_over_splits(estimator):
    family = "gaussian" if estimator else "binomial"
    result = h.cross_validate(
        "thrifty ~ cylinders", AUTO, FOLDS, family=family, estimator=estimator
    )
    theirs = selection.cross_val_score(
        estimator or LogisticRegression(),
        AUTO[["cylinders"]],
        AUTO["thrifty"],
        cv=FOLDS,
        scoring="roc_auc",
    )
    assert_allclose(result.score(["auc", "roc_auc"]), theirs.mean())


def test_scores_for_two_classes():
    result = h.cross_validate("thrifty ~ weight", AUTO, FOLDS, family="binomial")
    table = result.predictions
    y, p = table["observed"] == "yes", table["probability"]
    slope = sm.Logit(y, sm.add_constant(np.log(p / (1 - p)))).fit(disp=False).params.iloc[1]
    assert result.score("calibration_slope") == pytest.approx(slope)
    assert result.score("deviance") == pytest.approx(2 * metrics.log_loss(y, p))
    assert result.score("f1") == pooled(result, partial(metrics.f1_score, pos_label="yes"))
    scorer = metrics.make_scorer(metrics.recall_score, pos_label="no")
    assert result.score(scorer) == pooled(
        result, partial(metrics.recall_score, pos_label="no")
    )


@pytest.mark.parametrize("order", [1, -1])
def test_scores_for_three_classes(order):
    species = pd.Categorical(IRIS["species"], IRIS["species"].unique()[::order])
    data, x, y = IRIS.assign(species=species), IRIS[["sepal_width"]], IRIS["species"]
    folds = h.k_fold(150, 5, rng=0, strata=y)
    result = h.cross_validate(
        "species ~ sepal_width", data, folds, estimator=LDA, loss=metrics.log_loss
    )
    p = selection.cross_val_predict(LDA, x, y, cv=folds, method="predict_proba")
    assert_allclose([result.error, result.score("log_loss")], metrics.log_loss(y, p))
    assert_allclose(
        result.score("brier"), ((pd.get_dummies(y) - p) ** 2).sum(axis=1).mean()
    )
    auc = selection.cross_val_score(LDA, x, y, cv=folds, scoring="roc_auc_ovr").mean()
    assert_allclose(result.score(["auc", "roc_auc_ovr"]), auc)
    assert_allclose(result.predictions.sort_values("row")["probability_setosa"], p[:, 0])


@pytest.mark.parametrize("response", ["cylinders", "I(2 + 5 * (mpg > 25))"])
def test_a_distance_between_classes_uses_their_values(response):
    result = h.cross_validate(f"{response} ~ weight", AUTO, FOLDS, estimator=LDA)
    names = [name for name in metrics.get_scorer_names() if "neg_" in name]
    names = [name for name in names if not re.search("brier|log_loss|likelihood", name)]
    for name in [*names, "explained_variance", "d2_absolute_error_score"]:
        assert result.score(name) == result.score(metrics.get_scorer(name))
    assert -result.score("neg_mean_squared_error") == pooled(result, h.mse)


@pytest.mark.parametrize("estimator", [LDA, RidgeClassifier()])
@pytest.mark.parametrize("edges", [[0, 25, 50], [0, 18, 28, 50]])
def test_a_scorer_object_takes_categories_in_any_order(estimator, edges):
    names = ["poor", "fair", "good"][: len(edges) - 1]
    data = AUTO.assign(y=pd.cut(AUTO["mpg"], edges, labels=names))
    wanted = ["accuracy", "roc_auc"] if len(names) == 2 else ["f1_macro"]
    wanted += ["neg_log_loss"] * (estimator is LDA)
    one, other = (
        h.cross_validate("y ~ weight", table, FOLDS, estimator=estimator).score(
            [metrics.get_scorer(name) for name in wanted]
        )
        for table in (data, data.astype({"y": str}))
    )
    assert_allclose(one, other)


@pytest.mark.parametrize("terms", ["weight + C(origin)", "bs(weight, df=4)"])
def test_poisson_equals_statsmodels(terms):
    from formulaic import model_matrix

    result = h.cross_validate(f"horsepower ~ {terms}", AUTO, FOLDS, family="poisson")
    expected = []
    for train, test in FOLDS:
        x = model_matrix(
            terms.replace("df=4", "df=4, extrapolation='extend'"), AUTO.iloc[train]
        )
        fit = sm.GLM(AUTO["horsepower"].iloc[train], x, sm.families.Poisson()).fit(
            tol=1e-12
        )
        expected += list(fit.predict(x.model_spec.get_model_matrix(AUTO.iloc[test])))
    assert_allclose(result.predictions["predicted"], expected, rtol=1e-8)
    assert result.error == pytest.approx(pooled(result, metrics.mean_poisson_deviance))


@pytest.mark.parametrize("size", [0.3, 1e3, 1e7])
def test_a_level_whose_counts_are_all_zero(size):
    counts = np.random.default_rng(0).poisson(size, 90) * (np.arange(90) % 3 > 0)
    data = pd.DataFrame({"y": counts, "g": list("abc") * 30})
    with pytest.warns(h.SeparationWarning):
        result = h.cross_validate("y ~ g", data, h.leave_one_out(90), family="poisson")
    others = (data.groupby("g")["y"].transform("sum") - counts) / 29
    assert_allclose(result.predictions["predicted"], others, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "terms",
    [
        "I(origin == 1) + I(weight > 3000):horsepower",
        "0 + old + weight",
        "old:weight",
        "old * weight",
    ],
)
def test_true_and_false_are_levels(terms):
    data, formula = AUTO.assign(old=AUTO["year"] < 76), f"mpg ~ {terms}"
    theirs = [smf.ols(formula, data.iloc[a]).fit().predict(data.iloc[b]) for a, b in FOLDS]
    assert_allclose(
        h.cross_validate(formula, data, FOLDS).predictions["predicted"],
        np.concatenate(theirs),
    )


@pytest.mark.parametrize(
    ("columns", "first_step"),
    [
        (["age", "vessels"], SimpleImputer()),
        (["age", "vessels"], FunctionTransformer(lambda table: table[["age"]])),
        (["age", "thallium"], FunctionTransformer(lambda table: table[["age"]])),
        (
            ["chest_pain", "vessels"],
            make_column_transformer(
                (OneHotEncoder(), ["chest_pain"]), (SimpleImputer(), ["vessels"])
            ),
        ),
        (
            ["age", "sex"],
            make_column_transformer(
                (OneHotEncoder(), make_column_selector(dtype_exclude="number"))
            ),
        ),
        (
            ["chest_pain", "age"],
            make_column_transformer((OneHotEncoder(), [0]), ("passthrough", [1])),
        ),
        (["thallium"], OneHotEncoder(handle_unknown="ignore")),
    ],
)
def test_pipelines_work_as_in_scikit_learn(columns, first_step):
    model, folds = make_pipeline(first_step, Ridge()), h.k_fold(303, 4, rng=0)
    ours = h.cross_validate(
        f"cholesterol ~ {' + '.join(columns)}", HEART, folds, estimator=model
    )
    theirs = selection.cross_val_predict(
        model, HEART[columns], HEART["cholesterol"], cv=folds
    )
    assert_allclose(ours.predictions.sort_values("row")["predicted"], theirs)


@pytest.mark.parametrize("step", [SimpleImputer(), FunctionTransformer(lambda x: x[:, :1])])
def test_a_pipeline_that_refuses_a_table_gets_coded_levels(step):
    first_alone = make_column_transformer((step, [0]), remainder="passthrough")
    one, other = (
        h.cross_validate(
            "cholesterol ~ age + sex", HEART, h.k_fold(303, rng=0), estimator=e
        )
        for e in (make_pipeline(first_alone, Ridge()), Ridge())
    )
    assert one.error == pytest.approx(other.error)


def test_a_search_may_pick_columns_by_name():
    model = make_pipeline(FunctionTransformer(lambda table: table[["year"]]), Ridge())
    search = selection.GridSearchCV(model, {"ridge__alpha": [1]})
    ours = h.cross_validate("mpg ~ weight + year", AUTO, FOLDS, estimator=search)
    plain = h.cross_validate("mpg ~ year", AUTO, FOLDS, estimator=Ridge())
    assert ours.error == pytest.approx(plain.error)


@pytest.mark.parametrize(
    ("term", "message"),
    [("vessels", "NaN"), ("thallium", "missing"), ("I(vessels > 1)", "missing")],
)
def test_gaps_that_nothing_fills_are_refused(term, message):
    with pytest.raises(ValueError, match=message):
        h.cross_validate(f"age ~ {term}", HEART, h.k_fold(303), estimator=Ridge())


def test_learners_are_compared_as_in_a_grid_search():
    penalties, x = [1e8, 1e7, 1e4, 1e2], AUTO[["weight", "year"]]
    ridges = {penalty: Ridge(penalty) for penalty in penalties}
    comparison = h.compare("mpg ~ weight + year", AUTO, FOLDS, estimator=ridges)
    search = selection.GridSearchCV(
        Ridge(), {"alpha": penalties}, scoring="neg_mean_squared_error", cv=FOLDS
    )
    found = search.fit(x, AUTO["mpg"]).cv_results_
    assert_allclose(comparison.score("mse"), -found["mean_test_score"])
    assert comparison.best() == search.best_params_["alpha"]
    assert comparison.score(["mae", "r2"]).shape == (4, 2)


@pytest.mark.parametrize("repeats", [1, 30])
def test_the_one_standard_error_rule(repeats):
    formulas = {d: f"mpg ~ poly(horsepower, {d})" for d in range(1, 8)}
    comparison = h.compare(formulas, AUTO, h.k_fold(392, repeats=repeats, rng=0))
    errors, winner = comparison.errors, comparison.best()
    limit = errors[winner] + comparison.to_frame()[winner].std() / 10**0.5
    assert comparison.best("one_se") == errors.index[errors <= limit][0] < winner


@pytest.mark.parametrize(
    ("response", "options", "loss"),
    [
        ("mpg", {}, metrics.root_mean_squared_error),
        ("mpg", {}, metrics.r2_score),
        ("mpg", {}, metrics.median_absolute_error),
        ("mpg", {}, metrics.get_scorer("neg_mean_squared_error")),
        ("mpg", {}, lambda y, p: 1 - metrics.r2_score(y, p)),
        ("mpg", {}, lambda y, p: -np.mean((y - p) ** 2)),
        ("mpg", {}, lambda y, p: np.mean(p - y)),
        ("mpg", {}, lambda y, p: np.sum((y - p) ** 2)),
        ("mpg", {}, "rmse"),
        ("I(1 * (mpg > 25))", {"estimator": LDA}, metrics.roc_auc_score),
        ("thrifty", {"estimator": LDA}, metrics.accuracy_score),
        (
            "thrifty",
            {"estimator": LDA},
            lambda y, p: 1 - metrics.balanced_accuracy_score(y, p),
        ),
        ("thrifty", {"family": "binomial"}, lambda y, p: 1 - metrics.roc_auc_score(y, p)),
        ("thrifty", {"family": "binomial"}, lambda y, p: np.mean(y != p)),
        ("thrifty", {"family": "binomial"}, metrics.zero_one_loss),
        *(
            ("thrifty", {"family": "binomial"}, lambda y, p, f=f: 1 - f(y, p > 0.5))
            for f in [
                metrics.f1_score,
                metrics.jaccard_score,
                metrics.precision_score,
                metrics.recall_score,
                metrics.cohen_kappa_score,
                metrics.matthews_corrcoef,
            ]
        ),
    ],
)
def test_what_is_not_a_loss_points_to_score(response, options, loss):
    with pytest.raises((TypeError, ValueError), match=r'\.score\("auc"\)'):
        h.cross_validate(f"{response} ~ weight", AUTO, FOLDS, loss=loss, **options)


@pytest.mark.parametrize(
    ("response", "options", "loss"),
    [
        ("mpg", {}, metrics.mean_absolute_percentage_error),
        ("mpg", {}, partial(metrics.mean_pinball_loss, alpha=0.9)),
        ("mpg", {}, lambda y, p: np.mean(abs(y - p) > 50)),
        ("mpg", {}, lambda y, p: np.mean((y > 30) != (p > 30))),
        ("mpg", {}, lambda y, p: np.mean(np.maximum(y - p, 0))),
        ("thrifty", {"estimator": LDA}, metrics.zero_one_loss),
        (
            "I(1 * (mpg > 25))",
            {"estimator": LDA},
            lambda y, p: np.mean((y != p) * (1 + 4 * y)),
        ),
        (
            "I(mpg > 25)",
            {"family": "binomial"},
            lambda y, p: np.mean(np.where(y, 19 * (p < 0.05), p >= 0.05)),
        ),
    ],
)
def test_any_mean_over_rows_is_a_loss(response, options, loss):
    result = h.cross_validate(f"{response} ~ weight", AUTO, FOLDS, loss=loss, **options)
    column = "probability" if "family" in options else "predicted"
    assert result.error == pytest.approx(pooled(result, loss, column))


def classify(splits=FOLDS, **options):
    return h.cross_validate("thrifty ~ weight", AUTO, splits, family="binomial", **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classify(h.leave_one_out(392)).score("auc"), "strata="),
        (lambda: classify(h.leave_one_out(392)).score("average_precision"), "strata="),
        (lambda: classify().score(metrics.roc_auc_score), "bare function"),
        (
            lambda: classify().score(metrics.make_scorer(metrics.roc_auc_score)),
            "hard labels",
        ),
        (lambda: classify().score("AUC"), "Did you mean 'auc'"),
        (
            lambda: h.cross_validate("origin ~ year", AUTO, FOLDS, estimator=LDA).score(
                "f1"
            ),
            "f1_macro",
        ),
        (
            lambda: h.compare(
                ["mpg ~ year"],
                AUTO,
                FOLDS,
                loss=lambda y, p: np.where(
                    (y == 18) & (abs(y - p) < 9) & (abs(y - p) > 0.1), np.inf, (y - p) ** 2
                ).mean(),
            ).best(),
            "infinite",
        ),
        (lambda: classify().score("rmse"), "predicts classes"),
        (
            lambda: h.cross_validate("mpg ~ year", AUTO, FOLDS).score("roc_auc"),
            "predicts numbers",
        ),
        (lambda: classify(estimator=RidgeClassifier()).score("brier"), "gives none"),
        (lambda: classify(estimator={"a": LDA}), "compare"),
        (
            lambda: h.cross_validate("I(mpg - 20) ~ year", AUTO, FOLDS, family="poisson"),
            "negative",
        ),
        (
            lambda: h.compare(
                "origin ~ year", AUTO, FOLDS, estimator={1: LDA, 2: PoissonRegressor()}
            ),
            "ranked",
        ),
        (lambda: h.compare("mpg ~ year", AUTO, FOLDS), "a list or a dict"),
        (
            lambda: h.cross_validate("mpg ~ 1B", AUTO.assign(**{"1B": 1}), FOLDS),
            "in backticks: `1B`",
        ),
        (lambda: h.k_fold(392, strata="origin"), "one label for each"),
        (lambda: h.k_fold(392, strata=AUTO["weight"]), "qcut"),
        (lambda: h.k_fold(392, groups=AUTO["origin"]), "from 2 to 3"),
        (lambda: h.k_fold(303, strata=HEART["thallium"]), "missing at row"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("seed", range(3))
def test_strata_are_spread_and_groups_kept_whole(seed):
    strata, groups = AUTO["origin"], AUTO["name"]
    for options in [
        {"strata": strata},
        {"groups": groups},
        {"strata": strata, "groups": groups},
    ]:
        folds = h.k_fold(392, 5, repeats=2, rng=seed, **options)
        assert (np.bincount(np.concatenate(folds.test)) == 2).all()
        assert set(folds.test[0]) != set(folds.test[5])
        for train, test in folds:
            assert "groups" not in options or not set(groups[train]) & set(groups[test])
            gaps = strata[test].value_counts() - strata.value_counts() / 5
            assert "strata" not in options or abs(gaps).max() < 2


def test_results_can_be_pickled():
    comparison = h.compare(
        ["mpg ~ bs(year, df=4)"], AUTO, FOLDS, loss=lambda y, p: abs(y - p).mean()
    )
    assert pickle.loads(pickle.dumps(comparison)).score("r2").equals(comparison.score("r2"))
