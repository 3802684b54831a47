"""Reads a column of dates. The order of day and month is settled from the whole column, and never guessed."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pyarrow as pa

from neardup_udfs.inputs.values import BadValueError, by_distinct, present

TIMESTAMP = pa.timestamp("us")

_NUMERIC = re.compile(r"(\d{1,2})([./\- ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)\.?(.*)")
_EAST_ASIAN = re.compile(r"(\d{4})\s*[年년.]\s*(\d{1,2})\s*[月월.]\s*(\d{1,2})[日일.]?")
_ORDERS = ("dmy", "mdy", "ymd")
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "JST": 9}
_REMEDY = "Write dates as 2024-01-31 or 2024-01-31T09:30:00Z"


def as_timestamps(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """In UTC. A time without a zone is taken to be in UTC already."""
    strings = present(strings)
    for kind in (TIMESTAMP, pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            return strings.cast(kind).cast(TIMESTAMP)
    return by_distinct(strings, _parse_all)


def _parse_all(texts: list[str]) -> pa.Array:
    orders = list(_ORDERS)
    readings = []
    for index, text in enumerate(texts):
        reading = _readings(text)
        if not reading:
            raise BadValueError(index, f"is not a date. {_REMEDY}")
        orders = [order for order in orders if order in reading]
        if not orders:
            raise BadValueError(index, f"has its day and month in another order than the rows before it. {_REMEDY}")
        readings.append(reading)
    # Two-digit years come last wherever the column allows it.
    orders = [order for order in orders if order != "ymd"] or orders
    for index, reading in enumerate(readings):
        if len({reading[order] for order in orders}) > 1:
            raise BadValueError(index, f"may have the day or the month first, and no other row says which. {_REMEDY}")
    return pa.array([reading[orders[0]] for reading in readings], TIMESTAMP)


def _readings(text: str) -> dict[str, datetime]:
    """The moment that a text names, under each order of day, month and year that fits it."""
    numeric = _NUMERIC.fullmatch(text)
    if numeric is None:
        moment = _parse(_EAST_ASIAN.sub(r"\1-\2-\3", text))
        return dict.fromkeys(_ORDERS, moment) if moment else {}
    readings = {}
    for order in _ORDERS:
        parts = dict(zip(order, numeric.group(1, 3, 4), strict=True))
        year, month, day = (int(parts[letter]) for letter in "ymd")
        if year < 100:
            year += 2000 if year < 69 else 1900
        if month <= 12 and day <= 31 and (moment := _parse(f"{year:04}-{month:02}-{day:02}{numeric[5]}")):
            readings[order] = moment
    return readings


def _parse(text: str) -> datetime | None:
    try:
        if re.fullmatch(r"\d+(?:[.,]\d+)?(?:e\+\d+)?", text):
            return _from_number(text.replace(",", "."))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _from_words(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError, Warning):
        return None


def _from_number(text: str) -> datetime | None:
    """A year, a spreadsheet's day number, digits without separators, or Unix time in any unit."""
    number, digits = float(text), len(str(int(float(text))))
    if digits == 4 and text.isdigit():
        return datetime(int(text), 1, 1)
    if digits == 5:
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    if digits == 8 or (digits == 14 and text.startswith(("19", "20"))):
        return datetime.strptime(text, "%Y%m%d" if digits == 8 else "%Y%m%d%H%M%S")
    if digits >= 9 or number == 0:
        return datetime(1970, 1, 1) + timedelta(seconds=number / 1000 ** max((digits - 9) // 3, 0))
    return None


def _from_words(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads GMT+2 as POSIX does, two hours behind, where people and JavaScript mean two hours ahead.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", re.sub(r"\s*\(.*\)$", "", text))
    if not re.match(r"\d{4}\D", text) and not re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        if month := re.fullmatch(r"(\d{1,2})[./-](\d{4})", text):
            return datetime(int(month[2]), int(month[1]), 1)
        raise ValueError(text)
    zones = {name: hours * 3600 for name, hours in _ZONES.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Two defaults show whether the text has a year of its own.
        first, second = (parser.parse(text, default=datetime(year, 1, 1), tzinfos=zones) for year in (2000, 2004))
    if first != second:
        raise ValueError(text)
    return first
