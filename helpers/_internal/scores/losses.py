"""The ``loss`` of a cross-validation: a mean over rows, where lower is better."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from helpers._internal.predictions import Predictions, Response
from helpers._internal.scores.named import Score, named_scores

Loss = Callable[[Any, Any], float]
TITLES = {"mse": "Mean squared error", "error_rate": "Error rate", "<lambda>": "Loss"}
# Functions whose needs are known, by package and name, and the scores that they are.
KNOWN = {("helpers", "mse"): "mse", ("helpers", "error_rate"): "error_rate"}
KNOWN |= {("sklearn", "log_loss"): "log_loss", ("sklearn", "brier_score_loss"): "brier"}


def as_score(loss: Any, response: Response) -> tuple[str, Score]:
    """Return the title of a loss, and the score that computes it."""
    ours = named_scores(response)
    if loss is None and response.family == "poisson":
        return "Mean deviance", ours["deviance"]
    name = next(iter(ours)) if loss is None else getattr(loss, "__name__", "loss")
    package = str(getattr(loss, "__module__", "helpers")).split(".")[0]
    if (known := KNOWN.get((package, name))) in ours:
        return TITLES.get(name, name), ours[known]
    try:
        with warnings.catch_warnings(action="ignore"):
            fault = _fault(loss, response)
    except Exception as error:
        fault = f"failed on a few made-up predictions ({error})"
    if fault:
        raise ValueError(
            f"loss must be a function like mse, but this one {fault}.\n"
            'Leave it out, and use .score("auc") for classes, say, or .score("rmse").'
        )

    def compute(sets: Predictions) -> Any:
        if response.family == "binomial":
            return [*map(loss, sets.observed.astype(int), sets.probability)]
        return [*map(loss, *map(response.as_written, [sets.observed, sets.predicted]))]

    return TITLES.get(name, name), Score(compute, "a loss that is defined for every row")


def _fault(loss: Loss, response: Response) -> str:
    """Try the loss on right and wrong predictions, and say how it breaks its promise."""
    binomial = response.family == "binomial"
    labelled = response.classes is not None and not binomial
    values: Any = np.arange(2) if binomial else response.classes
    if values is None:
        values = np.unique(np.quantile(response.y, np.linspace(0, 1, 6), method="nearest"))

    def on(y: Any, guess: Any) -> float:
        # Not quite certain, so that logarithms are finite and probabilities are no labels.
        guess = guess if labelled else guess + 1e-6 * (values.mean() - guess)
        if np.ndim(result := loss(y.copy(), guess.copy())):
            raise ValueError("it must return one number, its mean over the rows")
        return float(result)

    if labelled and values.tolist() == [0, 1]:
        with suppress(IndexError, TypeError, ValueError):
            sure, unsure = (loss(np.arange(2), np.array([p, 1 - p])) for p in (0.1, 0.3))
            if sure != unsure:
                return 'can score probabilities: pass family="binomial", or compare with !='
    tells_apart = len(values) == 1
    for y in (values, values[::-1]):
        # Each set has its own uneven mix of rows, which a mean over rows cannot notice.
        few, many = np.append(y, y[:1]), np.append(y, [y[0], y[0]])
        mistakes = np.append(np.roll(y, 1), [y[-1], y[-1]])
        right, wrong = on(few, few), on(many, mistakes)
        both = on(np.append(few, many), np.append(few, mistakes))
        if wrong < right:
            return "is higher for better predictions, and lower must be better"
        mean = np.average([right, wrong], weights=[len(few), len(many)])
        if not np.isclose(both, mean, rtol=1e-5, atol=0):
            return "is not a mean over rows, so it would change with the size of the folds"
        # Numbers in the trial may all be too close for a loss to count a miss.
        tells_apart |= wrong > right or (wrong == 0 and response.classes is None)
    gets = "probabilities" if binomial else "labels" if labelled else "numbers"
    return "" if tells_apart else f"gets {gets}, and cannot tell right ones from wrong"
