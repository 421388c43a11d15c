"""Least squares, on columns that are made safe for cross-products."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.linalg import eigvalsh

from helpers._internal.checks import Flags, Floats, Positions
from helpers._internal.formulas.design import Matrix
from helpers._internal.pace import batches

# With each column scaled to length 1, a singular value below REDUNDANT is rounding error,
# and one below IMPRECISE leaves too few digits to trust.
REDUNDANT, IMPRECISE = 1e-13, 1e-11
# Cross-products lose as many of their 16 digits as their inverse's entries have.
LARGEST_INVERSE = 1e6
Refits = tuple[Floats, Flags, Flags]  # coefficients; which are accurate; which separated


class LeastSquares:
    """A fit to well-conditioned columns ``x``, which predict as the design matrix does.

    ``rows`` is ``x`` with the response, less ``level``, as its last column, and ``gram``
    holds the cross-products of ``rows``. Redundant columns are gone.
    """

    output, separated = "value", False

    def __init__(self, matrix: Matrix, y: Floats) -> None:
        columns, n, p = [*matrix.columns, y], len(y), len(matrix.columns)
        # Any origin and scale will do if they are about right, so a few rows suffice.
        some = np.array([column[:: 1 + n // 1000] for column in columns])
        shift = np.sort(some)[:, some.shape[1] // 2] * matrix.intercept
        shift[0] = 0
        # Only a scale whose square might overflow is changed, and by a power of two.
        self._scale = 2.0 ** np.frexp(abs(some[:p]).max(axis=1))[1].round(-2)
        self._shift, self.level = shift[:p], shift[p]
        self.rows, self.gram = np.empty((n, p + 1)), np.zeros((p + 1, p + 1))
        for batch in batches(n, min(p, 16)):
            piece = np.empty((p + 1, batch.stop - batch.start))
            for j, column in enumerate(columns):
                np.subtract(column[batch], shift[j], out=piece[j])
            if (self._scale != 1).any():
                piece[:p] /= self._scale[:, None]
            self.rows[batch] = piece.T
            self.gram += piece @ piece.T
        self._turn, self.redundant = np.eye(p), list[str]()
        spread = np.sqrt(self.gram.diagonal()[:p])
        length = np.hypot(spread, np.sqrt(n) * self._shift / self._scale)
        faint = (spread <= 1e-6 * length).any()
        if faint or eigvalsh(self.gram[:p, :p] / np.outer(spread, spread))[0] <= 1e-2:
            self._orthonormalise(np.array(matrix.names), spread, length)
        self.x = self.rows[:, :-1]
        self.inverse: Floats = self.invert(self.gram[None, :-1, :-1])[0][0]
        self.coefficients = self.inverse @ self.gram[:-1, -1]

    def _orthonormalise(self, names: Any, spread: Floats, length: Floats) -> None:
        p, self._empty = len(names), length == 0
        length = np.where(self._empty, 1, length)
        pieces = batches(len(self.rows), min(p, 16))
        triangles = [np.linalg.qr(self.rows[batch, :p], mode="r") for batch in pieces]
        triangle = np.linalg.qr(np.vstack(triangles), mode="r") / length
        _, singular, directions = np.linalg.svd(triangle)
        rank = int((singular > IMPRECISE).sum())
        involved = (abs(directions[rank:]) > 1e-3).any(axis=0)
        # A truly redundant column stands well apart from the rest. Powers of a number far
        # from zero instead fade by steps into rounding error, and must not be dropped.
        related = np.linalg.svd(triangle[:, involved], compute_uv=False)
        fading = ((related > REDUNDANT) & (related < 1e-6)).any()
        blurred = (involved & (spread > 0) & (spread < IMPRECISE * length)).any()
        if (singular[rank:] > REDUNDANT).any() or fading or blurred or rank == 0:
            raise ValueError(
                f"{names[involved][-1]} differs too little from zero or from the other "
                "columns to be fitted accurately. Write powers as poly(x, degree), "
                "subtract a large offset, or drop a near copy of a column."
            )
        self.redundant = names[involved].tolist()
        self._null = directions[rank:].T / length[:, None]
        self._turn = directions[:rank].T / length[:, None] / singular[:rank]
        for batch in pieces:
            self.rows[batch, p - rank : p] = self.rows[batch, :p] @ self._turn
        self.rows = np.ascontiguousarray(self.rows[:, p - rank :])
        self.gram = self.rows.T @ self.rows

    def locate(self, matrix: Matrix, rows: Positions) -> Floats:
        """Return the ``x`` of other rows, if this fit can say anything about them."""
        centred = (np.array(matrix.columns).T - self._shift) / self._scale
        x: Floats = centred @ self._turn
        if self.redundant:
            rounding = 1e-11 * (abs(x).max(axis=1) + 1e-2)
            stray = abs(centred @ self._null).max(axis=1) > rounding
            stray |= centred[:, self._empty].any(axis=1)
            if stray.any():
                raise ValueError(
                    f"row {rows[stray][0]} cannot be predicted: the training rows do not "
                    f"determine the effect of {self.redundant[-1]}. Simplify the formula."
                )
        return x

    def to_columns(self) -> Floats:
        """Return the matrix that turns coefficients of ``x`` into the design's own."""
        back: Floats = self._turn / self._scale[:, None]
        back[0] -= self._shift @ back
        return back

    def in_columns(self, coefficients: Floats) -> Floats:
        own: Floats = coefficients @ self.to_columns().T
        own[..., 0] += self.level
        return own

    def mean(self, link: Floats) -> Floats:
        """Turn ``x @ coefficients`` into predictions."""
        return np.asarray(link + self.level)

    def refit(self, weights: Floats) -> Refits:
        """Refit under weights for the rows, shaped (n_fits, n)."""
        return self.solve(self.cross_products(weights))

    def solve(self, grams: Floats) -> Refits:
        """Refit from a stack of cross-products of ``rows``."""
        inverse, accurate = self.invert(grams[:, :-1, :-1])
        return times(inverse, grams[:, :-1, -1]), accurate, np.zeros_like(accurate)

    def invert(self, grams: Floats) -> tuple[Any, Flags]:
        """Invert a stack of cross-products of ``x``, and say which are accurate."""
        spread = np.sqrt(self.gram.diagonal()[:-1])
        sizes = spread[:, None] * spread
        scaled = grams / sizes  # or columns in unlike units would cost digits
        try:
            inverse = np.linalg.inv(scaled)
        except np.linalg.LinAlgError:  # one singular matrix fails the whole stack
            scaled[np.linalg.slogdet(scaled).sign == 0] = 1e-30 * np.eye(len(sizes))
            inverse = np.linalg.inv(scaled)
        accurate = abs(np.einsum("sii->si", inverse)).sum(axis=1) < LARGEST_INVERSE
        return inverse / sizes, accurate

    def cross_products(self, weights: Floats) -> Floats:
        """Return the cross-products of ``rows`` under each line of weights."""
        n, p = self.rows.shape
        if n * p * p < 2**22 and p <= 32:
            pairs, places = self._pairs  # one matrix product then does them all
            return np.asarray((weights @ pairs)[:, places])
        pieces = (np.sqrt(weights[:, b, None]) * self.rows[b] for b in batches(n, 16))
        return np.asarray(sum(piece.mT @ piece for piece in pieces))

    @cached_property
    def _pairs(self) -> tuple[Floats, Positions]:
        """The product of each pair of columns, and where each stands in a square."""
        first, second = np.triu_indices(len(self.gram))
        places = np.empty(self.gram.shape, dtype=int)
        places[first, second] = places[second, first] = range(len(first))
        return self.rows[:, first] * self.rows[:, second], places


def times(matrices: Floats, vectors: Floats) -> Floats:
    """Multiply each matrix of a stack by its own vector."""
    return (matrices @ vectors[..., None])[..., 0]
