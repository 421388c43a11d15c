"""What a formula needs from a table."""

import pandas as pd

from helpers._internal.formulas.table import Table
from helpers._internal.formulas.terms import Parsed


def formula_columns(formula: str, data: pd.DataFrame) -> list[str]:
    """List the columns that a formula uses, as for ``data.dropna(subset=...)``.

    >>> from helpers import load
    >>> formula_columns("sales ~ . - radio", load("advertising"))
    ['TV', 'newspaper', 'sales']
    """
    table = Table(data)
    parsed = Parsed(formula, table)
    used = parsed.columns | parsed.response.columns
    return [name for name, safe in zip(data.columns, table.names) if safe in used]
