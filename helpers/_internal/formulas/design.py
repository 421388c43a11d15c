"""A formula applied to a table. formulaic builds the columns."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, cast

import numpy as np
import pandas as pd
from formulaic import Formula, ModelSpec, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError

from helpers._internal.checks import Positions, check_memory, reworded
from helpers._internal.formulas.table import Table, check_finite
from helpers._internal.formulas.terms import Factor, Parsed
from helpers._internal.formulas.transforms import FUNCTIONS, OURS

# What may pass untouched in a column that is a term by itself, and in no other term.
Passing = Literal["numbers", "numbers with gaps", "all"]


class Matrix(NamedTuple):
    """A design matrix, kept as columns so that a table's own need no copy."""

    columns: list[Any]
    names: list[str]
    intercept: bool  # if so, it is the first column

    def take(self, rows: Positions) -> "Matrix":
        return self._replace(columns=[column[rows] for column in self.columns])


def design_of(formula: str, table: Table, passing: Passing) -> "Design":
    """Return a design. The latest of each kind is kept, for the next learner."""
    if passing not in table.latest or table.latest[passing][0] != formula:
        with reworded(table.restore):
            table.latest[passing] = formula, Design(Parsed(formula, table), table, passing)
    return cast(Design, table.latest[passing][1])


class Design:
    """The ``response`` of a formula, and the ``matrix`` of its predictors in all rows."""

    def __init__(self, parsed: Parsed, table: Table, passing: Passing) -> None:
        self.formula, self._table, self._n = parsed, table, len(table.data)
        uses, copies = defaultdict(list), Counter(table.names)
        for factor in [parsed.response, *(f for term in parsed.terms for f in term)]:
            for name in factor.columns:
                uses[name].append(factor.text)
        lone = {term[0].text for term in parsed.terms if len(term) == 1}
        self._columns, self._passed = {}, {}
        for name in sorted(uses):
            if copies[name] > 1:
                raise ValueError(f"{copies[name]} columns named {name!r}: keep only one.")
            alone = name in lone and len(uses[name]) == 1
            if alone and passing == "all":
                self._passed[name] = table.data[name].array
                continue
            column = table.column(name, uses[name], alone and passing != "numbers")
            self._columns[name] = column
            if alone and column.dtype == float:
                self._passed[name] = column.to_numpy()
        # Classes keep their own spelling.
        self.response = table.data.get(parsed.response.text, self._values(parsed.response))
        self._terms = self._code_levels()
        self.matrix, _ = self._build(slice(None))

    def _values(self, factor: Factor) -> pd.Series:
        """Compute a factor that learns nothing, before any coding of its levels."""
        if factor.text in self._columns:
            return self._columns[factor.text]
        known = FUNCTIONS | {"C": lambda labels, *_, **__: labels} | self._columns
        try:
            with np.errstate(all="ignore"):
                values: pd.Series = pd.Series(eval(factor.text, known))
        except Exception as error:
            raise ValueError(f"cannot compute {factor.text}: {error}") from None
        check_finite(factor.text, values.to_numpy(), range(self._n))
        return values

    def _code_levels(self) -> list[Any]:
        """Note which factors have levels, and return the terms to build."""
        parsed, spelling = self.formula, {}
        self._levels: dict[str, tuple[Positions, Any]] = {}
        for text, factor in parsed.factors.items():
            if factor.call == "C" and factor.learners:
                raise ValueError(f"{text} has other levels in each split. Add it to data.")
            if text in self._passed or factor.learners or factor.call == "poly":
                continue
            values = self._values(factor)
            # True and False are levels, as in R. Mostly, 1 and 0 give the same model.
            flag = pd.api.types.infer_dtype(self._table.data.get(text, values)) == "boolean"
            if flag and factor.call != "C" and parsed.origin_matters(factor):
                spelling[text] = f"C({text})"
            if text in spelling or factor.call == "C" or values.dtype.kind == "O":
                self._levels[text] = pd.factorize(values)
        widths = {text: len(levels) for text, (_, levels) in self._levels.items()}
        width = sum(math.prod(widths.get(f.text, 1) for f in term) for term in parsed.terms)
        check_memory(2 * (self._n + width) * width, f"fitting {width:,} columns")
        spelt = [":".join(spelling.get(f.text, f.text) for f in t) for t in parsed.terms]
        return [Formula([term])[0] for term in spelt] if spelling else [*parsed.predictors]

    def learn(self, train: Positions) -> tuple[Matrix, Callable[[Positions], Matrix]]:
        """Return the training rows' matrix, and a function that treats other rows alike."""
        seen = {
            text: np.bincount(codes[train], minlength=len(levels)) > 0
            for text, (codes, levels) in self._levels.items()
        }
        learns = any(factor.learners for factor in self.formula.factors.values())
        afresh = learns or not all(map(np.all, seen.values()))
        x, learnt = self._build(train) if afresh else (self.matrix.take(train), 0)

        def apply(test: Positions) -> Matrix:
            for text, (codes, levels) in self._levels.items():
                if len(new := test[~seen[text][codes[test]]]):
                    raise ValueError(
                        f"{self._table.restore(text)!r} has the level "
                        f"{levels.tolist()[codes[new[0]]]!r} in test row {new[0]} and in "
                        "no training row. Merge rare levels, or take it out of the formula."
                    )
            return self._build(test, learnt)[0] if afresh else self.matrix.take(test)

        return x, apply

    @np.errstate(all="ignore")
    def _build(self, rows: Positions | slice, spec: Any = None) -> tuple[Matrix, Any]:
        """Return the matrix of some rows, and the ``spec`` that holds what was learnt."""
        numbers, restore = np.arange(self._n)[rows], self._table.restore
        named = {"1": [("Intercept", np.broadcast_to(1.0, len(numbers)))]}
        named |= {name: [(name, column[rows])] for name, column in self._passed.items()}
        if needed := self.formula.columns - self._passed.keys():
            rest = (term for term in self._terms if str(term) not in self._passed)
            spec = spec or ModelSpec(
                SimpleFormula(rest), output="numpy", na_action="ignore"
            )
            # formulaic looks each name up many times, which is faster in a dict.
            known = OURS | {name: _some(self._columns[name], rows) for name in needed}
            no_columns = pd.DataFrame(index=range(len(numbers)))
            try:
                with warnings.catch_warnings(action="error", category=DataMismatchWarning):
                    built = spec.get_model_matrix(no_columns, known)
                x, spec = np.asarray(built, dtype=float), built.model_spec
            except (FormulaicError, DataMismatchWarning, TypeError, ValueError) as error:
                raise ValueError(restore(f"cannot build the columns: {error}")) from None
            for j in np.flatnonzero(~np.isfinite(x).all(axis=0)):
                check_finite(restore(spec.column_names[j]), x[:, j], numbers)
            for term, places in spec.term_indices.items():
                named[str(term)] = [(spec.column_names[j], x[:, j]) for j in places]
        names, columns = zip(*(pair for term in self._terms for pair in named[str(term)]))
        return Matrix([*columns], [*map(restore, names)], str(self._terms[0]) == "1"), spec


def _some(column: pd.Series, rows: Positions | slice) -> pd.Series:
    part = column if isinstance(rows, slice) else column.take(rows)
    return part.cat.remove_unused_categories() if hasattr(part, "cat") else part
