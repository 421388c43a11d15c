"""A table as a formula sees it: columns that are checked, under names that are safe."""

import keyword
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.checks import NUMBERS, check_count, nearest
from helpers._internal.formulas.transforms import FUNCTIONS

# Q("name") as in statsmodels, other quoted text, `name`, or a bare name or call.
PIECE = re.compile(r"""\bQ\((['"])(.*?)\1\)|(['"]).*?\3|`([^`]*)`|([^\W\d][\w.]*\(?)""")
TAKEN = {*keyword.kwlist, *FUNCTIONS, "Intercept"}


class Table:
    """``data`` has a stand-in for each name that Python or formulaic would misread."""

    def __init__(self, data: pd.DataFrame) -> None:
        if not isinstance(data, pd.DataFrame):
            raise TypeError(f"data must be a pandas DataFrame, not {type(data).__name__}.")
        check_count("the number of rows", len(data), 2)
        self.real = [str(name) for name in data.columns.tolist()]
        self.safe = {name: f"_column{place}_" for place, name in enumerate(self.real)}
        for name in filter(str.isidentifier, self.safe.keys() - TAKEN):
            if unicodedata.is_normalized("NFKC", name):  # Python would respell any other
                self.safe[name] = name
        self.names = [self.safe[name] for name in self.real]
        self.data = data.set_axis(pd.Index(self.names, dtype="object"), axis=1)
        self.data.index = pd.RangeIndex(len(data))
        self.latest: dict[Any, Any] = {}  # see design_of

    def unknown(self, name: str) -> ValueError:
        if name in self.safe:
            return ValueError(f"in a formula, put the name {name!r} in backticks: `{name}`")
        return ValueError(
            f"the table has no column {name!r}. {nearest(name, self.real)}\n"
            'A Python variable goes in through an f-string: f"y ~ poly(x, {degree})"'
        )

    def hide(self, formula: str) -> str:
        """Put the stand-ins into a formula."""

        def replace(piece: re.Match[str]) -> str:
            if (quoted := piece[2] or piece[4]) and quoted not in self.safe:
                raise self.unknown(quoted)
            return self.safe.get(quoted or piece[5], piece[0])

        return PIECE.sub(replace, formula)

    def restore(self, text: str) -> str:
        """Put the real names back into a message, or into the name of a term."""

        def replace(found: re.Match[str]) -> str:
            name, before = self.real[int(found[1])], text[: found.start()]
            in_call = before.count("(") > before.count(")") and not before.endswith("'")
            return f"`{name}`" if in_call else name

        return re.sub(r"\b_column(\d+)_\b", replace, text)

    def column(self, name: str, uses: list[str], gaps_allowed: bool) -> pd.Series:
        """Return a column as floats or categories, if it suits the factors that use it."""
        column = self.data[name]
        if column.dtype == np.float64 and np.isfinite(column.to_numpy()).all():
            return column
        if count := int(np.sum(missing := pd.isna(column.array))):
            if gaps_allowed and column.dtype.kind in "biuf":
                return column.astype(float)
            raise ValueError(
                f"column {name!r} has {count:,} missing value{'s' * (count > 1)} "
                f"(first at row {missing.argmax()}).\n"
                f"Drop them before making the splits: data.dropna(subset=[{name!r}])"
            )
        kind = pd.api.types.infer_dtype(column)
        if kind == "categorical" or all(re.match(rf"C\({name}[,)]", use) for use in uses):
            return column  # levels keep their own spelling
        if kind == "boolean" and all(u == name or re.search("[&|~]", u) for u in uses):
            return column.astype(bool)
        if kind in NUMBERS:  # as floats, because integers would overflow in a power
            numbers = column.to_numpy(float)
            check_finite(f"column {name!r}", numbers, column.index)
            return pd.Series(numbers, column.index, copy=False)
        if kind in ("string", "mixed", "mixed-integer"):
            column = column.astype(str).astype("category")
            if name in uses:
                _check_labels(name, column)
        elif name in uses:
            raise ValueError(
                f"column {name!r} holds {kind} values. Make a column of numbers from it, "
                "such as the days since the first date."
            )
        return column


def _check_labels(name: str, column: pd.Series) -> None:
    words = column.cat.categories.str.replace(",", "")
    numeric = pd.notna(pd.to_numeric(words.to_numpy(), errors="coerce"))
    if numeric.sum() > 2 and numeric.mean() > 0.5:
        row = int(np.argmin(numeric[column.cat.codes]))
        raise ValueError(
            f"column {name!r} holds numbers as text, such as {column[row]!r} at row "
            f"{row}. Convert it with pd.to_numeric, or write C({name}) for labels."
        )


def check_finite(name: str, values: Any, rows: Any) -> None:
    fine = np.isfinite(values) if values.dtype.kind == "f" else pd.notna(values)
    if not fine.all():
        raise ValueError(
            f"{name} is infinite or undefined in {(~fine).sum():,} rows (first at row "
            f"{rows[fine.argmin()]}). Mend or drop those rows, or change the formula."
        )
