"""The bootstrap: draw from the sample as if it were the population, and recompute."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import (
    Floats,
    Positions,
    check_choice,
    check_count,
    check_memory,
)
from helpers._internal.draws.generators import Generator, Seed, generator
from helpers._internal.draws.schemes import Scheme
from helpers._internal.draws.splits import Split, Splits
from helpers._internal.models.coefficients import Regression, counts
from helpers._internal.models.model import Model
from helpers._internal.models.shortcuts import predict_all
from helpers._internal.pace import Later, batches, progress, share
from helpers._internal.predictions import HeldOut
from helpers._internal.scores.finding import find_scores
from helpers._internal.statistics import trials
from helpers._internal.statistics.sample import Sample, check_data
from helpers._internal.statistics.statistic import Statistic
from helpers.resampling_results import Bootstrap, optimism_table
from helpers.validation import warn_of_separation


def bootstrap(
    data: Any,
    statistic: Callable[[Any], Any],
    n_resamples: int = 10_000,
    *,
    rng: Seed = None,
    vectorized: bool = False,
    se: Callable[[Any], Any] | None = None,
    strata: Any = None,
    groups: Any = None,
    block: int | None = None,
    n_jobs: int = 1,
) -> Bootstrap:
    """Recompute a statistic on resamples of n rows, drawn by position with replacement.

    Parameters
    ----------
    data
        A DataFrame, Series, array or list.
    statistic
        A function of a sample, which is the same kind of object as ``data`` with its index
        renumbered. It returns a number, or several as an array, dict or Series.
    n_resamples
        How many resamples to draw.
    rng
        A seed, a NumPy ``Generator`` or an ``RRandom``.
    vectorized
        If true, the statistic gets many resamples at once, as an array shaped
        (n_resamples, n, ...). That is much faster.
    se
        A function like ``statistic`` that returns its standard error. The studentized
        interval needs it.
    strata
        A column's name, or a label for each row. Rows are drawn within each level, so the
        levels keep their sizes. This is also the bootstrap for two samples.
    groups
        A column's name, or a label for each row. Whole groups are drawn. Columns that
        only identify a group, or something in it, are renumbered, so a group that is drawn
        twice counts as two.
    block
        For rows in time order, the length of the runs to draw. They wrap round at the end.
    n_jobs
        How many processes share the resamples; -1 uses every core.

    Examples
    --------
    >>> from helpers import load, portfolio_alpha
    >>> alpha = bootstrap(load("portfolio"), portfolio_alpha, rng=1, vectorized=True)
    >>> round(alpha.estimate, 2), round(alpha.se, 2)
    (0.58, 0.09)
    """
    check_data(data)
    scheme = Scheme(data, strata, groups, block)  # it knows how to draw
    sample, source = Sample(data, scheme, vectorized), generator(rng)
    main = Statistic(statistic, sample, "statistic")
    trials.find_identifiers(main)
    trials.check_before(main)

    def recompute(function: Statistic, draws: Iterator[Positions]) -> Floats:
        def loop(resamples: Iterator[Positions]) -> Iterator[Floats]:
            for rows in resamples:
                resample = sample.take(rows)
                yield function(resample)

        # Positions come in batches, which only a vectorised statistic takes whole.
        resamples = draws if sample.stacked else (rows for batch in draws for rows in batch)
        return np.concatenate(list(share(loop, n_jobs, resamples)))

    def draw(source: Generator) -> Iterator[Positions]:
        for size in _batch_sizes(n_resamples, sample.width, len(main.estimate)):
            yield scheme.draw(size, source)

    def jackknife() -> Any:  # it runs when an interval first needs it
        if not trials.repeatable(main):
            raise ValueError(
                "the statistic no longer gives the same value. If it is random, seed it. "
                "If it reads a loop's variable, fix its value, as in lambda s, q=q: ..."
            )
        return scheme.jackknife(recompute(main, scheme.jackknife_samples(sample.width)))

    errors = Later("the studentized interval needs bootstrap(..., se=...).")
    if se is not None:
        spread = Statistic(se, sample, "se", main.names)
        named_alike = not (main.names and spread.names) or main.names == spread.names
        if not named_alike or len(spread.estimate) != len(main.estimate):
            raise ValueError("se must return one value for each of the statistic's.")
        trials.check_before(spread)
        found = spread.estimate, recompute(spread, draw(copy.deepcopy(source)))
        errors = Later(lambda: found)
    replicates = recompute(main, draw(source))
    trials.check_after(main, replicates)
    return Bootstrap(main, replicates, scheme.default_interval, Later(jackknife), errors)


def bootstrap_coefficients(
    formula: str,
    data: pd.DataFrame,
    n_resamples: int = 10_000,
    *,
    method: str = "pairs",
    rng: Seed = None,
    family: str = "gaussian",
    strata: Any = None,
    groups: Any = None,
    block: int | None = None,
) -> Bootstrap:
    """Bootstrap the coefficients of a least-squares, logistic or Poisson regression.

    The formula's columns are built once, from all the rows, so that a coefficient of
    ``poly()`` means the same in every resample. Studentized intervals use sandwich errors.

    Parameters
    ----------
    method
        ``"pairs"`` resamples whole rows. The other two, for least squares only, keep the
        predictors and add noise to the fitted values. The noise comes from the residuals,
        each divided by the root of one minus its leverage: ``"residual"`` centres and
        resamples them, and ``"wild"`` leaves each on its own row with a random sign.
    family
        ``"gaussian"``, ``"binomial"`` or ``"poisson"``.
    strata, groups, block
        As in ``bootstrap``. ``"wild"`` takes only groups, and gives each group one sign.

    Examples
    --------
    >>> from helpers import load
    >>> line = bootstrap_coefficients("mpg ~ horsepower", load("auto"), rng=1)
    >>> line.se.round(3).to_dict()["horsepower"]
    0.007
    """
    check_choice("method", method, ["pairs", "residual", "wild"])
    model, scheme = Model(formula, data, family), Scheme(data, strata, groups, block)
    suited = scheme.independent or (method == "wild" and strata is None and block is None)
    if method != "pairs" and not (family == "gaussian" and suited):
        raise ValueError(
            'the residual and wild bootstraps are for least squares, and "wild" alone '
            'takes groups. For other families, strata or blocks, use method="pairs".'
        )
    if model.n <= len(model.design.matrix.names):
        raise ValueError(f"{model.n} rows are too few for so many coefficients.")
    fit = Regression(model.design.matrix, model.response.y, family, scheme.clusters)
    fit.check_support()

    def refit(count: int, source: Generator, errors: bool) -> Floats:
        if method == "wild":
            signs = 2.0 * source.integers(2, size=(count, scheme.n_units)) - 1
            return fit.with_noise(fit.noise * fit.for_rows(signs), errors)
        drawn = scheme.draw(count, source)
        if method == "residual":
            return fit.with_noise(fit.noise[drawn] - fit.noise.mean(), errors)
        return fit.with_weights(counts(drawn, scheme.n_units), errors)

    def run(source: Generator, errors: bool) -> Floats:
        width = fit.width if method == "pairs" and not errors else model.n
        sizes = _batch_sizes(n_resamples, width, len(fit.estimate))
        return np.concatenate([refit(size, source, errors) for size in sizes])

    source = generator(rng)
    start = copy.deepcopy(source)  # to draw the same resamples again, if errors are needed
    errors = Later(lambda: (fit.standard_errors(), run(copy.deepcopy(start), errors=True)))
    if block is not None:
        errors = Later('sandwich errors do not allow for blocks. Use .interval("t").')
    default = scheme.default_interval if method == "pairs" else "studentized"
    jackknife = Later(lambda: scheme.jackknife(fit.jackknife(scheme)))
    return Bootstrap(fit, run(source, errors=False), default, jackknife, errors)


def optimism(
    formula: str,
    data: pd.DataFrame,
    metrics: Any,
    n_resamples: int = 1000,
    *,
    family: str = "gaussian",
    estimator: Any = None,
    rng: Seed = None,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """Correct a model's scores on its own training rows, by Harrell's bootstrap.

    The model is refitted to each resample, and scored on that resample and on the data.
    The mean gap between the two is the optimism. For a model that can memorise its rows,
    such as a forest or nearest neighbours, that is too little: cross-validate those.

    ``metrics`` are the scores that ``CrossValidation.score`` takes, and the other
    arguments are those of ``cross_validate``. The result has a row for each metric, and
    the columns ``apparent``, ``optimism`` and ``corrected``, which is their difference.

    Examples
    --------
    >>> from helpers import load
    >>> optimism("mpg ~ horsepower", load("auto"), "r2", rng=1).round(2)
        apparent  optimism  corrected
    r2      0.61       0.0        0.6
    """
    model = Model(formula, data, family, estimator)
    scores, n, source = find_scores(metrics, model.response), model.n, generator(rng)

    def loop(splits: Iterator[Split], numbers: Iterator[int]) -> Iterator[Any]:
        for resample, every_row in splits:
            try:
                yield model.fit(resample, next(numbers))(every_row)
            except ValueError as error:  # as when it misses a class or a rare level
                yield error

    @np.errstate(all="ignore")
    def score(refits: HeldOut, rows: Positions) -> pd.DataFrame:
        """Score each refit on its own line of rows."""
        done = np.flatnonzero(~refits.waiting)  # each of these has predicted all n rows
        sets = refits.sets((n * done[:, None] + rows[done]).ravel(), len(done))
        return pd.DataFrame({name: one.compute(sets) for name, one in scores.items()})

    everyone = np.arange(n)
    fitted = HeldOut(model.response, Splits(everyone, edges=[0, n]))
    fitted.store(everyone, *model.fit(everyone, 0)(everyone))
    apparent = {name: one.of_parts(name, fitted, [0, n])[0] for name, one in scores.items()}
    gaps, n_separated, failure = [], 0, ""
    for size in _batch_sizes(n_resamples, n // 4, len(scores)):
        resamples = source.integers(n, size=(size, n))
        all_rows = np.tile(everyone, (size, 1))
        splits = Splits(all_rows, edges=[0, n], trains=resamples)
        splits.trains_on_the_rest = False
        refits = predict_all(model, splits, loop, n_jobs)
        n_separated += refits.n_separated
        failure = failure or refits.failure
        if not refits.waiting.all():
            gaps.append(score(refits, resamples) - score(refits, all_rows))
    warn_of_separation(n_separated)
    return optimism_table(pd.Series(apparent), gaps, n_resamples, failure)


def _batch_sizes(n_resamples: int, width: int, n_values: int) -> Iterator[int]:
    """Cut the resamples, of ``width`` numbers each, into batches that keep memory small."""
    check_count("n_resamples", n_resamples, 2)
    check_memory(4 * int(n_resamples) * n_values, f"{n_resamples:,} resamples")
    return progress([b.stop - b.start for b in batches(n_resamples, width)], "Resampling")
