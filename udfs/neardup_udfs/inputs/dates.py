"""Reads a column of dates with dateutil. The order of day and month is settled from the column, and never guessed."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import pyarrow as pa
from dateutil import parser

from neardup_udfs.inputs.values import BadValueError, by_distinct, present

TIMESTAMP = pa.timestamp("us")

_NUMERIC = re.compile(r"(\d{1,2})([./\- ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)\.?(.*)")
_EAST_ASIAN = re.compile(r"(\d{4})\s*[年년.]\s*(\d{1,2})\s*[月월.]\s*(\d{1,2})[日일.]?")
# A remark in brackets, and the name in GMT+2, which dateutil would read as POSIX does: two hours behind.
_MISLEADING = re.compile(r"\s*\(.*\)$|(?:GMT|UTC)(?=[+-]\d)")
_UNAMBIGUOUS = re.compile(r"(?i)^\d{4}|^\d\d?[./-]\d{4}$|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "JST": 9}
_ZONES = {name: hours * 3600 for name, hours in _HOURS.items()}
_REMEDY = "Write dates as 2024-01-31 or 2024-01-31T09:30:00Z"


def as_timestamps(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """In UTC. A time without a zone is taken to be in UTC already."""
    strings = present(strings)
    for kind in (TIMESTAMP, pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            return strings.cast(kind).cast(TIMESTAMP)
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        return by_distinct(strings, _parse_all)


def _parse_all(texts: list[str]) -> pa.Array:
    readings: dict[str, list[datetime]] = {"dmy": [], "mdy": [], "ymd": []}
    for index, text in enumerate(texts):
        moments = {order: moment for order in readings if (moment := _parse(text, order))}
        if not moments:
            is_date = any(_parse(text, order) for order in ("dmy", "mdy"))
            problem = "has its day and month in another order than the rows before it" if is_date else "is not a date"
            raise BadValueError(index, f"{problem}. {_REMEDY}")
        readings = {order: readings[order] for order in moments}
        for order, moment in moments.items():
            readings[order].append(moment)
    # Two-digit years come last wherever the column allows it.
    columns = [column for order, column in readings.items() if order != "ymd" or len(readings) == 1]
    for index, (first, second) in enumerate(zip(columns[0], columns[-1], strict=True)):
        if first != second:
            raise BadValueError(index, f"may have the day or the month first, and no other row says which. {_REMEDY}")
    return pa.array(columns[0], TIMESTAMP)


def _parse(text: str, order: str) -> datetime | None:
    if numeric := _NUMERIC.fullmatch(text):
        year, month, day = (int(numeric.group(1, 3, 4)[order.index(letter)]) for letter in "ymd")
        if month > 12 or day > 31:
            return None
        text = f"{year + (0 if year > 99 else 2000 if year < 69 else 1900):04}-{month:02}-{day:02}{numeric[5]}"
    return _moment(_MISLEADING.sub("", _EAST_ASIAN.sub(r"\1-\2-\3", text)))


@lru_cache(maxsize=4)
def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError, Warning):
        if re.fullmatch(r"\d+(?:[.,]\d+)?(?:e\+\d+)?", text) and (moment := _from_number(text.replace(",", "."))):
            return moment
        # Without a year of its own, a text gets the default's.
        is_week = re.match(r"\d{4}-?W", text)
        moment = parser.isoparse(text) if is_week else parser.parse(text, default=datetime(4, 1, 1), tzinfos=_ZONES)
        if moment.year != 4 and _UNAMBIGUOUS.search(text):
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return None


def _from_number(text: str) -> datetime | None:
    """A spreadsheet's day number, or Unix time in any unit. Years and dates without separators are dateutil's."""
    number, digits = float(text), len(str(int(float(text))))
    if digits == 5:
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    if number == 0 or (digits >= 9 and not (digits == 14 and text.startswith(("19", "20")))):
        return datetime(1970, 1, 1) + timedelta(seconds=number / 1000 ** max((digits - 9) // 3, 0))
    if not text.isdigit() or digits not in (4, 8, 14):
        raise ValueError(text)
    return None
