"""What fitting hands to scoring: the response, and the predictions of it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from helpers._internal.checks import Floats, Positions, check_memory
from helpers._internal.draws.splits import Splits
from helpers._internal.pace import batches

# A model's outputs by kind: "value" (a number, or a class's code), "probability" and
# "decision". The last axis runs over rows. With three or more classes, probabilities
# gain a first axis over the classes; with two, they are those of the last class.
Outputs = dict[str, Floats]
Predicted = tuple[Outputs, int]  # and how many of the fits behind them were separated


class Response(NamedTuple):
    """The column to predict. If there are ``classes``, ``y`` holds places among them."""

    name: str
    y: Floats
    family: str
    classes: Any

    def as_written(self, values: Floats) -> Any:
        return values if self.classes is None else self.classes[values.astype(int)]


class Predictions(NamedTuple):
    """Sets of predictions, each to be scored by itself, shaped (n_sets, n_rows)."""

    response: Response
    observed: Floats
    outputs: Outputs

    @property
    def predicted(self) -> Floats:
        if "value" in self.outputs:
            return self.outputs["value"]
        # A probability of exactly one half is negative, whichever way it happens to round.
        return (self.probability > 0.5 + 1e-9).astype(float)

    @property
    def probability(self) -> Floats:
        if "probability" not in self.outputs:
            raise ValueError("this score needs probabilities, and the model gives none.")
        return self.outputs["probability"]


class HeldOut:
    """The predictions for every test row of some splits, in the order of the splits."""

    def __init__(self, response: Response, splits: Splits) -> None:
        width = 2 if response.classes is None else len(response.classes) + 1
        check_memory(width * len(splits.tested), f"{len(splits.tested):,} predictions")
        self.response, self.splits, self.n_separated = response, splits, 0
        self.outputs: Outputs = {}
        self.waiting, self.failure = np.ones(len(splits), dtype=bool), ""

    def store(self, places: Positions | slice, outputs: Outputs, n_separated: int) -> None:
        """Keep the outputs for these places in ``splits.tested``."""
        self.n_separated += n_separated
        for kind, values in outputs.items():
            if kind not in self.outputs:
                self.outputs[kind] = np.empty((*values.shape[:-1], len(self.splits.tested)))
            self.outputs[kind][..., places] = values

    def sets(self, places: Positions | slice, count: int) -> Predictions:
        """Return the predictions at these places, cut into ``count`` equal sets."""
        observed = self.response.y.take(self.splits.tested[places]).reshape(count, -1)
        outputs = {
            kind: values[..., places].reshape(*values.shape[:-1], count, -1)
            for kind, values in self.outputs.items()
        }
        return Predictions(self.response, observed, outputs)


def alike(edges: Positions, per_row: int, per_run: int) -> Iterator[tuple[Positions, Any]]:
    """Batch the equally long runs between edges. Yield their numbers, and their places."""
    sizes = np.diff(edges)
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        same = np.flatnonzero(sizes == size)
        for numbers in (same[b] for b in batches(len(same), size * per_row + per_run)):
            if numbers[-1] - numbers[0] < len(numbers):  # neighbours need no copy
                yield numbers, slice(edges[numbers[0]], edges[numbers[-1] + 1])
            else:
                yield numbers, (edges[numbers, None] + np.arange(size)).ravel()
