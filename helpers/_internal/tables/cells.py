"""Turn whole columns of cells, as people write them, into numbers, dates or text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers._internal.tables.files import Stored

MISSING = r"|\?|NA|N/A|n/a|#N/A|NaN|nan|NULL"
# Among numbers and dates these are missing too; among words they may be meant.
NO_VALUE = r"(?i)[-–—.:*?]*|#?n[./]?[ad]\.?|s/d|nan|nat|null|none|#\S+[!?]"
IDENTIFIER = r"0\d[\d ]*|\d{16,}|\+\d[\d ]{9,}"
_DIGITS = r"([1-9][0-9]{,2}([T' ][0-9]{3})+|(?!0\d+$)[0-9]+|(?=P\d))(P[0-9]*)?"
_NUMBER = rf"([$€£₫] ?)?[-−+]?[$€£₫]?({_DIGITS}([eE][-+]?[0-9]+)?|[iI]nf) ?[%$€£₫đ]?"
NUMBER = {p: _NUMBER.replace("T", t).replace("P", f"[{p}]") for p, t in (".,", ",.")}
NUMERAL = "|".join([*NUMBER.values(), r"[(+]?[$€£]?\d[\d ,]*(\.\d*)?[-)]?"])
TO_ONES = bytes.maketrans(b"23456789", b"11111111")
_MONTHS = """january february march april may june july august september october november
december enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
diciembre"""
# Each name, and each abbreviation of three letters or more.
MONTH = {m[:k]: i % 12 + 1 for i, m in enumerate(_MONTHS.split()) for k in range(3, 11)}
_PART, _GAP = rf"\d\d?|{'|'.join(MONTH)}", r"(?: de |[-/., ]+)"
DATE = (
    rf"(?i)^(?!\d+[ ,]+\d)(\d{{4}}|{_PART}){_GAP}({_PART}){_GAP}(\d{{4}}|\d\d?)"
    r"(?:,?[ T]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)(?: ?([ap])\.? ?m\.?)?"
    r" ?(Z|GMT|UTC)?([-+][\d:]+)?)?$"
)
Readings = dict[str, pd.Series]  # values, by the argument that gives them; NaN for a misfit


class Doubt(Exception):
    """Holds the cells that stop a column, the reason, and arguments that settle it."""


def is_value(cell: str) -> bool:
    return bool(re.fullmatch(NUMERAL, cell) or re.fullmatch(DATE, cell))


def convert(
    cells: pd.DataFrame, sep: str, text: list[str], missing: list[str], **given: Any
) -> pd.DataFrame:
    """Give each column its type. `given` holds the arguments decimal and dayfirst."""
    columns: dict[Any, Readings] = {}
    evidence, table = set(), {}
    for name, column in cells.items():
        column = column[~column.isin(missing)] if missing else column
        if name in text:
            columns[name] = {"": column[column != ""].astype(str)}
            continue
        stored = not sep and Stored in map(type, column)
        readings = _readings(column, "." if stored else given["decimal"], given["dayfirst"])
        fits = columns[name] = _fitting(readings)
        if not fits:
            best = max(readings.values(), key=pd.Series.count)
            kind = "date" if best.dtype.kind == "M" else "number"
            strays = column[best.index[best.isna()]]
            way = f"missing={[*missing, *strays.unique()[:20]]}"
            raise Doubt(strays, f"is not a {kind} like the rest", way)
        evidence |= {*fits} if len(fits) == 1 < len(readings) else set()
    for name, fits in columns.items():
        read, *other = fits.values()
        if other and (differ := read != other[0]).any():
            plain = sep == "," and not re.search("[,€₫đ]", "".join(cells[name]))
            if len(settled := {*fits} & (evidence | {"decimal='.'" * plain})) != 1:
                raise Doubt(cells[name][differ.index[differ]], "has two readings", *fits)
            read = fits[settled.pop()]
        if missing and read.dtype.kind in "if":  # -999 is also -999.0
            read = read[~read.isin(pd.to_numeric(missing, errors="coerce"))]
        table[name] = read
    return pd.DataFrame(table, cells.index)


def _fitting(readings: Readings) -> Readings:
    return {way: read for way, read in readings.items() if not read.hasnans}


def _readings(column: pd.Series, decimal: str | None, dayfirst: bool | None) -> Readings:
    # With 1 for each digit but 0, a million numbers have few shapes to be matched.
    ones = "\0".join(column.tolist()).encode().translate(TO_ONES).decode().split("\0")
    codes, shapes = pd.factorize(np.array(ones[: len(column)], object))

    def like(pattern: str) -> Any:
        return np.array([*map(re.compile(pattern).fullmatch, shapes)], bool)[codes]

    def mostly(fit: Any) -> bool:  # half of the cells, or of the different ones
        half = 2 * fit.sum() >= len(cells)
        return bool(fit.any() and (half or 2 * len({*column[fit]}) >= len({*cells})))

    cells = column[~like(NO_VALUE)]
    if mostly(like(DATE)) and (dates := _dates(cells, dayfirst)):
        return dates
    marked = like(r"(?=.*\d).*[.,].*").any()
    if mostly(like(NUMERAL)) and (marked or not like(IDENTIFIER).any()):
        points = (decimal or ".,") if marked else "."
        numbers = {f"decimal={p!r}": _numbers(column[like(NUMBER[p])], p) for p in points}
        return {way: read.reindex(cells.index) for way, read in numbers.items()}
    if "NA" in shapes and mostly(like("(?!NA)[A-Z]{2}")):
        raise Doubt(column[column == "NA"], "may be a code (Namibia)", "missing=['NA']")
    words = column[~like(MISSING)]
    if like(f"{MISSING}|(?i:true|false)").all():
        return {"": (words.map(str.lower) == "true").astype(bool if len(words) else float)}
    return {"": words.astype(str)}


def _numbers(cells: pd.Series, point: str) -> pd.Series:
    written = "\n".join(cells.tolist()).replace("−", "-").replace("đ", "₫")
    signs = [sign for sign in "%$€£₫" if sign in written]
    if (signs[1:] or "%" in signs) and written.count(signs[0]) < len(cells):
        lacking = [signs[0] not in cell for cell in written.split("\n")]
        raise Doubt(cells[lacking], f"lacks its {signs[0]}")
    ignored = b"$%' ," if point == "." else b"$%' ."
    digits = written.encode("ascii", "ignore").translate(None, ignored).replace(b",", b".")
    values = np.fromstring(digits, sep="\n") / (100 if "%" in signs else 1)
    whole = point not in written and (abs(values) < 2**53).all() and not (values % 1).any()
    return pd.Series(values, cells.index, np.int64 if whole else float)


def _dates(cells: pd.Series, dayfirst: bool | None) -> Readings:
    """Empty if the cells only look like dates, as 18.00.00 and 12-34-56 do."""
    distinct, readings = cells.drop_duplicates(), {}
    parts = distinct.str.extract(DATE).fillna("")
    zoned = any(parts[6] + parts[7])
    for order in [True, False] if dayfirst is None else [dayfirst]:
        iso = [_iso(order, zoned, *row) for row in parts.to_numpy().tolist()]
        dates = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=zoned)
        readings[f"dayfirst={order}"] = cells.map(pd.Series(dates, distinct))
    clock = all(re.fullmatch(r"([01]?\d|2[0-3])(\.[0-5]\d){2}", cell) for cell in distinct)
    if clock or 2 * max(read.count() for read in readings.values()) < len(cells):
        return {}
    short = parts[(parts[2].str.len() == 2) & ~parts[0].str.fullmatch(r"\d{4}")]
    if len(far := short.index[short[2].between("40", "68")]):
        raise Doubt(cells[far], "may be in either century: use four digits")
    # Years vary less than days, so 24-01-30, 24-01-31 probably start with theirs.
    turned = (short[0] + short[1]).str.fullmatch(r"\d\d(0\d|1[0-2])") & (short[2] <= "31")
    if dayfirst is None and turned.all() and 0 < short[0].nunique() <= short[2].nunique():
        raise Doubt(cells, "may start with its year: use four digits", *_fitting(readings))
    return readings


def _iso(dayfirst: bool, zoned: bool, *parts: str) -> str:
    month, day, year, hour, minutes, half, zone, offset = parts
    if month.isdigit() and len(month) == 4:
        year, month, day = month, day, year
    elif day.isalpha() or (dayfirst and month.isdigit()):
        month, day = day, month
    if len(year) == 2:
        year = ("20" if year < "69" else "19") + year
    if half and int(hour) <= 12:
        hour = str(int(hour) % 12 + 12 * (half in "pP"))
    elif half.lower() == "a":
        return ""
    time = f"{hour:0>2}{minutes or ':00'}{offset or ('Z' if zone else '')}"
    date = f"{year}-{MONTH.get(month.lower(), month):0>2}-{day:0>2}"
    return f"{date} {time}" if zoned == bool(zone or offset) else ""
