"""What ``cross_validate`` and ``compare`` return."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import check_choice
from helpers._internal.predictions import HeldOut
from helpers._internal.scores.finding import find_scores
from helpers._internal.scores.named import Score


class CrossValidation:
    """The held-out predictions of one model, and their errors.

    Attributes
    ----------
    error : float
        The loss pooled over all held-out rows, so a larger fold counts for more.
    split_errors : array
        The mean loss in each split.
    repeat_errors : array
        The pooled loss in each repeat.
    positive_class
        Of two classes, the one whose probability is kept: the one that sorts last, such
        as ``"Yes"``, ``True`` or 1, or the last category of a Categorical.
    n_separated : int
        How many logistic or Poisson fits had no finite best coefficients, as when the
        predictors separate the classes. A tiny ridge settles those.
    """

    def __init__(self, formula: str, stored: HeldOut, loss_name: str, loss: Score) -> None:
        self.formula, self._held_out, self.loss_name = formula, stored, loss_name
        self.response, self.n_separated = stored.response, stored.n_separated
        classes = [] if self.response.classes is None else self.response.classes.tolist()
        self.positive_class = classes[1] if len(classes) == 2 else None
        edges, repeat_edges = stored.splits.edges, stored.splits.repeat_edges
        self.split_errors = loss.of_parts("the loss", stored, edges)
        totals = np.add.reduceat(self.split_errors * np.diff(edges), repeat_edges[:-1])
        self.repeat_errors = totals / np.diff(edges[repeat_edges])
        self.error = float(totals.sum() / edges[-1])

    def score(self, metric: Any) -> Any:
        """Score the stored predictions. A name gives a float, and a list gives a Series.

        For numbers there are ``"mse"``, ``"rmse"``, ``"mae"`` and ``"r2"``; for classes,
        ``"error_rate"``, ``"log_loss"``, ``"brier"`` and ``"auc"``; and for both,
        ``"deviance"`` and ``"calibration_slope"``. scikit-learn's scorers and their names
        work too. For numbers, deviance is the squared error unless the family is Poisson.

        A score is computed on all the predictions of each repeat, and then averaged. One
        that ranks rows, such as AUC, is averaged over the splits instead.
        """
        splits, values = self._held_out.splits, pd.Series(dtype=float)
        for name, score in find_scores(metric, self.response).items():
            edges = splits.edges if score.ranks_rows else splits.edges[splits.repeat_edges]
            sizes = None if score.ranks_rows else np.diff(edges)
            parts = score.of_parts(name, self._held_out, edges)
            values[name] = np.average(parts, weights=sizes)
        return values if isinstance(metric, list | tuple) else float(values.iloc[0])

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A line for each held-out row of each split.

        The columns are ``split``, ``row`` (a position), ``observed`` and ``predicted``.
        Two classes add ``probability``, that of the positive class. More classes add a
        column each, such as ``probability_setosa``.
        """
        splits, response = self._held_out.splits, self.response
        stored = self._held_out.sets(slice(None), 1)
        columns = {
            "split": np.repeat(np.arange(len(splits)), np.diff(splits.edges)),
            "row": splits.tested.astype(int),
            "observed": response.as_written(stored.observed[0]),
            "predicted": response.as_written(stored.predicted[0]),
        }
        if response.classes is not None and "probability" in stored.outputs:
            names = [f"probability_{label}" for label in response.classes]
            names = ["probability"] if len(names) == 2 else names
            columns |= zip(names, stored.probability.reshape(len(names), -1))
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        splits = self._held_out.splits
        lines = [
            self.formula,
            f"{self.loss_name} {self.error:#.4g}, over {len(splits.tested):,} "
            f"held-out predictions in {len(splits):,} split{'s' * (len(splits) > 1)}",
        ]
        if self.positive_class is not None:
            lines.append(f"Positive class: {self.positive_class}")
        if self.n_separated:
            lines.append(f"Separated fits: {self.n_separated:,}")
        return "\n".join(lines)


class Comparison:
    """The held-out errors of several models on the same splits.

    Attributes
    ----------
    errors : Series
        The pooled error of each model.
    n_separated : Series
        How many of each model's fits were separated.
    results : dict
        Each model's own ``CrossValidation``.
    """

    def __init__(self, results: dict[Hashable, CrossValidation]) -> None:
        self.results = results
        # Among numbers, pandas would turn a name of None, as in max_depth=None, into NaN.
        names = pd.Index(list(results), dtype=object if None in results else None)
        self.errors = pd.Series([r.error for r in results.values()], names, name="error")
        self.n_separated = pd.Series([r.n_separated for r in results.values()], names)
        self._loss_name = next(iter(results.values())).loss_name

    def score(self, metric: Any) -> Any:
        """Score each model. A name gives a Series, and a list gives a DataFrame."""
        scores = [result.score(metric) for result in self.results.values()]
        if isinstance(metric, list | tuple):
            return pd.DataFrame(scores, index=self.errors.index)
        return pd.Series(scores, index=self.errors.index, name=str(metric))

    def best(self, rule: str = "lowest") -> Hashable:
        """Return the name of the model with the ``"lowest"`` error.

        With ``"one_se"``, return the first model that comes within one standard error of
        that. The standard error is that of one run of k folds: the standard deviation of
        the winner's split errors, over the root of k. Repeats do not shrink it.
        """
        check_choice("rule", rule, ["lowest", "one_se"])
        names, errors = list(self.results), self.errors.to_numpy()
        winner, allowance = self.results[names[errors.argmin()]], 0.0
        if np.isinf(winner.error):
            raise ValueError("every model's error is infinite, so none is best.")
        if rule == "one_se":
            if len(winner.split_errors) < 2:
                raise ValueError("a standard error needs at least two splits.")
            k = len(winner.split_errors) / len(winner.repeat_errors)
            allowance = winner.split_errors.std(ddof=1) / np.sqrt(k)
        return names[np.argmax(errors <= winner.error + allowance)]

    def to_frame(self, by: str = "split") -> pd.DataFrame:
        """Return a column of errors for each model, with a row by "split" or "repeat"."""
        check_choice("by", by, ["split", "repeat"])
        errors = np.transpose([getattr(r, f"{by}_errors") for r in self.results.values()])
        return pd.DataFrame(errors, columns=self.errors.index).rename_axis(index=by)

    def plot(self, ax: Any = None) -> Any:
        """Plot each model's error, over a faint line for each of the first 20 repeats."""
        import matplotlib.pyplot as plt

        from helpers.plots import TEST

        ax, errors, repeats = ax or plt.subplots()[1], self.errors, self.to_frame("repeat")
        faint = repeats.head(20 if len(repeats) > 1 else 0).T
        if errors.index.dtype.kind in "iuf":
            ax.plot(faint.sort_index(), color=TEST, alpha=0.25, linewidth=0.8)
            ax.plot(errors.sort_index(), "o-", color=TEST)
            ax.set(xlabel="Model", ylabel=self._loss_name)
            ax.locator_params("x", integer=errors.index.dtype.kind != "f")
        else:  # formulas are long, so they go down the side
            places = range(len(errors))
            ax.plot(faint.to_numpy(), places, color=TEST, alpha=0.25, linewidth=0.8)
            ax.plot(errors.to_numpy(), places, "o", color=TEST)
            ax.set_yticks(places, [str(name) for name in errors.index], parse_math=False)
            ax.set(xlabel=self._loss_name, ylim=(len(errors) - 0.5, -0.5))
        return ax

    def __repr__(self) -> str:
        table = self.errors.to_frame(self._loss_name)
        if self.n_separated.any():
            table["Separated fits"] = self.n_separated
        return table.to_string(float_format="{:#.4g}".format)
