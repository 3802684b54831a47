"""Compares two records field by field. A plain text has the fields `heading` and `text`."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from neardup_udfs.search import spellings
from neardup_udfs.search.profiles import Profile, has_digit, words_in

_MOST_WORDS = 200
_SHORTEST_PART = 4
_MISSPELT = 80
# Among many words, some will look like any other.
_MOST_SPARE = 40
_AMOUNT = re.compile(r"\W{0,2}(\d+(?:\.\d+)?)\W{0,2}")
_FEWEST_SERIAL = 100
_REMEMBERED = 20_000


class FieldOverlap(NamedTuple):
    """See the columns of `field_overlaps`."""

    field: str
    relation: str | None
    holders: int
    identifies: bool
    words: int
    contained: float
    covered: float
    likeness: float | None
    shared_rarity: float | None
    own_rarity: float | None
    own_figures: int | None
    gap: float | None


def serial_fields(records: Sequence[Mapping[str, str]]) -> frozenset[str]:
    """The fields that only number the rows: whole numbers, with no repeat and few gaps."""
    serial = set()
    for name in {name for record in records for name in record}:
        values = [record[name] for record in records if name in record]
        numbers = {int(value) for value in values if value.isdecimal() and len(value) < 19}
        if len(numbers) == len(values) >= _FEWEST_SERIAL and max(numbers) - min(numbers) < 4 * len(numbers):
            serial.add(name)
    return frozenset(serial)


class _Value(NamedTuple):
    text: str
    weights: dict[str, float]
    """The rarity of each of its words, from 0 to 1."""
    unspaced: str
    in_order: str


class Fields:
    """How common each field's values and words are in a corpus."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._count = len(profiles)
        self._words: Counter[str] = Counter()
        self._holders: dict[str, Counter[int]] = {}
        self._values = lru_cache(_REMEMBERED)(self._read)
        for profile in profiles:
            self._words.update({word for value in profile.fields.values() for word in _words(value)})
            for name, value in profile.fields.items():
                self._holders.setdefault(name, Counter())[_key(value)] += 1
        self.identifying = sorted(name for name, held in self._holders.items() if len(held) >= held.total() / 2)
        """The fields in which most values are of one or two records."""

    def _read(self, profile: Profile) -> tuple[dict[str, _Value], set[str]]:
        """A record's values, and all of their words."""
        values = {name: self._value(value) for name, value in profile.fields.items()}
        return values, {word for value in values.values() for word in value.weights}

    def _value(self, text: str) -> _Value:
        words, most = _words(text), math.log(self._count + 2)
        weights = {word: 1 - math.log(max(self._words[word], 1)) / most for word in words}
        return _Value(text, weights, "".join(words), " ".join(sorted(weights)))

    def compare(self, a: Profile, b: Profile) -> list[FieldOverlap]:
        """Each field that either has. Where one lacks it, its words are looked for in that record's other fields."""
        (a_values, a_all), (b_values, b_all) = self._values(a), self._values(b)
        found = []
        for name in a_values | b_values:
            a_value, b_value = a_values.get(name), b_values.get(name)
            if a_value and b_value:
                found.append(self._both(name, a_value, b_value, a_all, b_all))
            else:
                own, others = (a_value, b_all) if a_value else (b_values[name], a_all)
                share, identifies = _share(own, own.weights.keys() - others), name in self.identifying
                found.append(FieldOverlap(name, None, 0, identifies, 0, share, share, None, None, None, None, None))
        return found

    def _both(self, name: str, a: _Value, b: _Value, a_all: set[str], b_all: set[str]) -> FieldOverlap:
        a_own, b_own = _lacking(a, b, b_all), _lacking(b, a, a_all)
        shares = _share(a, a_own), _share(b, b_own)
        amounts = [float(found[1]) for side in (a, b) if (found := _AMOUNT.fullmatch(side.text)) and len(found[1]) < 19]
        held = self._holders.get(name, Counter())
        return FieldOverlap(
            field=name,
            relation=spellings.relation(a.text, b.text) if len(a.text) + len(b.text) < 20_000 else "different",
            holders=max(held[_key(a.text)], held[_key(b.text)]),
            identifies=name in self.identifying,
            words=min(len(a.weights), len(b.weights)),
            contained=max(shares),
            covered=min(shares),
            likeness=round(fuzz.ratio(a.in_order, b.in_order) / 100, 5),
            shared_rarity=_rarest(a, a.weights.keys() & b.weights.keys()),
            own_rarity=min(_rarest(a, a_own), _rarest(b, b_own)),
            own_figures=any(map(has_digit, a_own)) + any(map(has_digit, b_own)),
            gap=round(min(abs(math.log((amounts[0] + 1) / (amounts[1] + 1))), 2), 5) if len(amounts) == 2 else None,
        )


def _key(value: str) -> int:
    return hash(spellings.spelling_of(value[:2000]).words)


def _words(value: str) -> list[str]:
    return words_in(spellings.folded(value[: 12 * _MOST_WORDS]))[:_MOST_WORDS]


def _rarest(value: _Value, words: set[str]) -> float:
    return round(max((value.weights[word] for word in words), default=0), 5)


def _share(value: _Value, lacking: set[str]) -> float:
    """How much of a value's words, by rarity, are not among some."""
    return round(1 - math.fsum(map(value.weights.__getitem__, lacking)) / (sum(value.weights.values()) or 1), 5)


def _lacking(own: _Value, other: _Value, whole: set[str]) -> set[str]:
    """The words of a value that the other does not have, even shortened, misspelt, run together or in another field."""
    lacking = own.weights.keys() - other.weights.keys()
    spare = tuple(word for word in other.weights if word not in own.weights and word.isalpha())
    starts = " ".join(["", *spare])
    for word in list(lacking):
        if len(word) >= _SHORTEST_PART and (word in whole or (word in other.unspaced and not word.isdecimal())):
            lacking.remove(word)
        elif len(spare) <= _MOST_SPARE and word.isalpha():
            is_short = word.startswith(spare) or f" {word}" in starts
            if is_short or process.extractOne(word, spare, scorer=fuzz.ratio, score_cutoff=_MISSPELT):
                lacking.remove(word)
    return lacking
