"""Find the dates in a table of prices, check them, and sort by them."""

import re

import pandas as pd

_DATE_NAME = re.compile(
    r"(?i:(\b|_)(date|time|datetime|timestamp|day|month|year|fecha|ngày|ngay)(\b|_))"
    r"|Date|YYYY"
)


def in_time_order(table: pd.DataFrame) -> pd.DataFrame:
    """The table indexed by its dates, oldest first; unchanged if it has none."""
    dated = [name for name, column in table.items() if _holds_dates(column)]
    if len(dated) > 1 or table.index.nlevels > 1:
        names = dated + [name for name in table.index.names if name]
        raise ValueError(
            f"Keep one column of dates and the prices; found {names}. If one of these "
            'holds prices, give it a name without a word such as "time" or "year".'
        )
    if dated:
        table = table.set_index(dated[0])
    elif table.index.dtype.kind in "iuf" and not _holds_dates(table.index.to_series()):
        return table
    dates = written = table.index
    if not isinstance(written, pd.DatetimeIndex | pd.PeriodIndex):
        text = written.astype(str).str.strip().str.removesuffix(".0")
        text = text.where(text.str.match(r"(1[6-9]|2[01])\d\d"))  # the year comes first
        zoned = bool(text.str.contains(r":\d\d(?:Z|[+-]\d)").any())
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=zoned)
    if dates.hasnans:
        row = int(dates.isna().argmax())
        found = "missing" if pd.isna(written[row]) else repr(str(written[row]))
        raise ValueError(
            f"The date in row {row} (counting from 0) is {found}. Write dates like "
            "2024-01-31, or pass the prices alone, oldest first."
        )
    if dates.has_duplicates:
        repeated = dates[dates.duplicated()].astype(str)[0]
        raise ValueError(f"The date {repeated} is repeated. Keep one row for each date.")
    return table.set_axis(dates).sort_index()


def _holds_dates(column: pd.Series) -> bool:
    """Whether the name, the type or the spelling says dates, even unreadable ones."""
    if column.dtype.kind == "M" or _DATE_NAME.search(str(column.name)):
        return True
    present = column.dropna().head(100).astype(str)
    spelling = r"\d{4}-\d\d|\d+([/.-])\w+\1\d|(19|20)\d\d[01]\d[0-3]\d(\.0)?$"
    return bool(len(present) and present.str.match(spelling).all())
