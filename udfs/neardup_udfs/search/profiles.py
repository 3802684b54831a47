"""What the search for whole documents reads of a text: words, word pairs, character n-grams, codes and sentences."""

import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex

from neardup_udfs.common.fields import BETWEEN, by_name
from neardup_udfs.search.revisions import Wording
from neardup_udfs.text.spelling import negations
from neardup_udfs.text.tokens import UNSPACED

_HEADING_CHARACTERS = 200
_GRAM_SIZES = (3, 4, 5)
_STEM_LETTERS = 5
# A stem that is in more of a text's sentences than this does not say which of them matches.
_STEM_SENTENCES = 30
_MIX = np.uint32(0x9E3779B1)
_WORD = regex.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:(?:[-./_]|(?<=\d),(?=\d))[^\W_{UNSPACED}]+)*")
_JOINS = re.compile(r"[-./_,]")
_NAME = regex.compile(r"[^\s.!?#>|][*_]* +[*_(]*\K\p{Lu}\p{L}+")
_DECIMAL = re.compile(r"[\d.,]+")
# A single line break is wrapping, unless a list item, a heading or a table row follows.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*[-*#|])")


def hashes(terms: Iterable[str]) -> np.ndarray:
    """A number for each term."""
    return np.array([zlib.crc32(term.encode()) for term in terms], np.uint32)


def _distinct(values: np.ndarray) -> np.ndarray:
    """As np.unique, which takes several times as long on a short array."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def common(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The values that two sorted arrays of distinct values both have."""
    return a[b.take(b.searchsorted(a), mode="clip") == a] if len(b) else b


def has_digit(word: str) -> bool:
    """Whether a word is a figure or a code."""
    return not word.isalpha() and any(map(str.isdigit, word))


@lru_cache(maxsize=200_000)
def _words_of(piece: str) -> tuple[str, ...]:
    """The words between two spaces. A code loses its punctuation, so that SB-V40S meets sbv40s."""
    words: list[str] = []
    for word in _WORD.findall(unicodedata.normalize("NFKC", piece).casefold()):
        if _DECIMAL.fullmatch(word):
            words.append(word.replace(",", ""))
        else:
            words += [_JOINS.sub("", word)] if has_digit(word) else _JOINS.split(word)
    return tuple(words)


@lru_cache(maxsize=200_000)
def _grams_of(word: str) -> np.ndarray:
    padded = f" {word} "
    return hashes(padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1))


def words_in(text: str) -> list[str]:
    """A text's words, in order."""
    return [word for piece in text.split() for word in _words_of(piece)]


def grams(words: Iterable[str]) -> np.ndarray:
    """The hashes of the character n-grams of some words."""
    return np.concatenate([np.empty(0, np.uint32), *map(_grams_of, words)])


@dataclass(eq=False)
class Profile:
    """A text as words. Its heading is its title, or else the start of its first line."""

    text: str
    words: list[str]
    sentence_lengths: list[int]
    heading: list[str]
    record: dict[str, str]
    """The values of its fields. Empty for a plain text."""
    heading_text: str

    @classmethod
    def of(cls, text: str, title: str | None, without: Collection[str] = ()) -> "Profile":
        """Read a text. Of a record, only the values count, and none of the fields `without`."""
        fields = {name: value for name, value in by_name(text).items() if name not in without}
        text = BETWEEN.join(fields.values())
        sentences = [words for words in map(words_in, _SENTENCE_END.split(text)) if words]
        heading = title or text.lstrip()[:_HEADING_CHARACTERS].partition("\n")[0]
        words, lengths = [word for words in sentences for word in words], list(map(len, sentences))
        return cls(text, words, lengths, words_in(heading), {} if "" in fields else fields, heading)

    @property
    def fields(self) -> dict[str, str]:
        """What is compared field by field. In a plain text, such as a product's, the heading is often the name."""
        return self.record or {"heading": self.heading_text, "text": self.text}

    @cached_property
    def _vocabulary(self) -> tuple[list[str], np.ndarray]:
        """The distinct words, and the text as places among them."""
        places = {word: place for place, word in enumerate(dict.fromkeys(self.words))}
        return list(places), np.fromiter(map(places.__getitem__, self.words), np.int32, len(self.words))

    @property
    def distinct_words(self) -> list[str]:
        """Each word once, in order of first use."""
        return self._vocabulary[0]

    @cached_property
    def word_hashes(self) -> np.ndarray:
        """The text, word by word."""
        distinct, places = self._vocabulary
        return hashes(distinct)[places]

    @cached_property
    def word_pairs(self) -> np.ndarray:
        """The distinct pairs of neighbouring words, sorted. One word is its own pair."""
        words = self.word_hashes
        return _distinct(words[:-1] * _MIX + words[1:] if len(words) > 1 else words)

    @cached_property
    def unspaced(self) -> str:
        """The words run together."""
        return "".join(self.words)

    @cached_property
    def codes(self) -> list[str]:
        """The distinct words that have a digit: figures, dates, versions and model numbers."""
        return [word for word in self.distinct_words if has_digit(word)]

    @cached_property
    def negation_count(self) -> int:
        """How many of its words negate."""
        return len(negations(self.text))

    @cached_property
    def wording(self) -> Wording:
        """The text as its edits are counted."""
        return Wording(self.text)

    @cached_property
    def names(self) -> set[str]:
        """The words that have a capital where no sentence starts."""
        return {word for name in set(_NAME.findall(self.text)) for word in _words_of(name)}

    @cached_property
    def sentence_stems(self) -> tuple[np.ndarray, np.ndarray]:
        """The stems of each sentence's content words, sorted by stem, and the number of the sentence of each."""
        distinct, places = self._vocabulary
        has_content = np.array([len(word) > 3 or not (word.isascii() and word.isalpha()) for word in distinct], bool)
        stems = hashes(word[:_STEM_LETTERS] if word.isalpha() else word for word in distinct).astype(np.int64)
        sentences = np.repeat(np.arange(len(self.sentence_lengths)), self.sentence_lengths)
        entries = _distinct(((stems[places] << 30) + sentences)[has_content[places]])
        stems = (entries >> 30).astype(np.uint32)
        is_telling = stems.searchsorted(stems, "right") - stems.searchsorted(stems) <= _STEM_SENTENCES
        return stems[is_telling], entries[is_telling] & (2**30 - 1)
