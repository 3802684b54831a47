"""Tells which writing systems a vocabulary can read."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

MAX_UNREADABLE_SHARE = 0.3
# An English vocabulary lists the letters of many alphabets but none of their words, so entries are counted.
MIN_ENTRIES = 400
# One entry a character is normal here, and everyday text needs thousands.
MIN_ENTRIES_BY_SCRIPT = {"Chinese": 2000, "Korean": 1000}
_SCRIPT_OF_NAME = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}


@cache
def script_of(letter: str) -> str:
    """The script that starts a letter's Unicode name, once width and styling are folded away."""
    name = unicodedata.name(unicodedata.normalize("NFKD", letter)[0], "UNKNOWN")
    word = name.replace("-", " ").split()[0]
    return _SCRIPT_OF_NAME.get(word, word.title())


def readable_scripts(vocabulary: Iterable[str]) -> frozenset[str]:
    entries = Counter(
        "Latin" if letter.isascii() else script_of(letter)
        for token in vocabulary
        if (letter := next(filter(str.isalpha, token), None))
    )
    return frozenset(name for name, count in entries.items() if count >= MIN_ENTRIES_BY_SCRIPT.get(name, MIN_ENTRIES))


def script_counts(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            counts[script_of(character)] += count
    return counts


def main_unreadable(counts: Counter[str], readable: frozenset[str]) -> str | None:
    """The commonest unreadable script, when such scripts hold too many of the letters."""
    unreadable = Counter({name: count for name, count in counts.items() if name not in readable})
    if unreadable.total() <= MAX_UNREADABLE_SHARE * counts.total():
        return None
    return unreadable.most_common(1)[0][0]
