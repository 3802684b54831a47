"""How two whole texts overlap: by word pairs, sentence by sentence, and in their codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neardup_udfs.search import revisions, templates
from neardup_udfs.search.profiles import Profile, common, hashes
from neardup_udfs.search.terms import TermIndex

# Wording that more texts than this have is taken for a template, or for the common stock of the language.
_OWN_HOLDERS = 8
# Texts that share less than this are not tested for a template, and their edits are not counted.
_TEMPLATE_JACCARD = 0.3
_LONGEST_CODE = 12
_SHORTEST_CODE = 4


class Overlap(NamedTuple):
    """See the columns of `whole_pairs`."""

    a_words: int
    b_words: int
    jaccard: float
    own_jaccard: float
    contained: float
    a_covered: float
    b_covered: float
    shared_code: int
    shared_code_rarity: float
    conflicting_code: int
    shared_heading_code: int
    conflicting_heading_code: int
    missing_heading_code: int
    negations_differ: bool
    fills_a_template: bool
    edits: dict[str, int | tuple[str, ...]] | None


def coverage(a: Profile, b: Profile) -> tuple[float, float]:
    """For each text, the share of its sentences' content words that the best matching sentence of the other has."""
    (a_stems, a_sentences), (b_stems, b_sentences) = a.sentence_stems, b.sentence_stems
    first = b_stems.searchsorted(a_stems)
    counts = b_stems.searchsorted(a_stems, "right") - first
    if not counts.any():
        return 0.0, 0.0
    places = np.arange(counts.sum()) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    width = len(b.sentence_lengths)
    pairs, shared = np.unique(np.repeat(a_sentences, counts) * width + b_sentences[places], return_counts=True)
    a_best, b_best = np.zeros(len(a.sentence_lengths), np.int64), np.zeros(width, np.int64)
    np.maximum.at(a_best, pairs // width, shared)
    np.maximum.at(b_best, pairs % width, shared)
    return a_best.sum() / len(a_stems), b_best.sum() / len(b_stems)


def _split_codes(own: Profile, other: Profile) -> tuple[set[str], set[str]]:
    """The codes of one text that the other has, and those that it lacks. A model number may be spaced or extended."""
    lacking = set(own.codes).difference(other.codes)
    if spelt := [code for code in lacking if len(code) >= _SHORTEST_CODE and code.islower()]:
        lacking.difference_update(code for code in spelt if code in other.unspaced)
    return set(own.codes) - lacking, lacking


def _longest(codes: set[str]) -> int:
    return min(_LONGEST_CODE, max(map(len, codes), default=0))


def own_pairs(pairs: np.ndarray, index: TermIndex) -> int:
    """How many of these word pairs few texts have."""
    return int(np.count_nonzero(index.holders(pairs) <= _OWN_HOLDERS))


def compare(
    a: Profile, b: Profile, own: int, words: TermIndex, word_pairs: TermIndex, corpus: Sequence[Profile]
) -> Overlap:
    """Describe two texts, which have `own` of `own_pairs` between them. The indexes are of `corpus`."""
    shared = common(a.word_pairs, b.word_pairs)
    jaccard = len(shared) / max(1, len(a.word_pairs) + len(b.word_pairs) - len(shared))
    is_close = jaccard >= _TEMPLATE_JACCARD
    others = [corpus[row] for row in word_pairs.likely_holders(shared, _OWN_HOLDERS)] if is_close else []
    shared_own = own_pairs(shared, word_pairs)
    (a_shared, a_lacking), (b_shared, b_lacking) = _split_codes(a, b), _split_codes(b, a)
    codes = a_shared | b_shared
    holders = words.holders(hashes(code for code in codes if len(code) >= _SHORTEST_CODE))
    heading_lacks = _longest(a_lacking.intersection(a.heading)), _longest(b_lacking.intersection(b.heading))
    a_covered, b_covered = coverage(a, b)

    def is_common(text: str) -> bool:
        return own_pairs(Profile.of(text, None).word_pairs, word_pairs) == 0

    return Overlap(
        a_words=len(a.words),
        b_words=len(b.words),
        jaccard=round(jaccard, 5),
        own_jaccard=round(shared_own / max(1, own - shared_own), 5),
        contained=round(len(shared) / max(1, min(len(a.word_pairs), len(b.word_pairs))), 5),
        a_covered=round(float(a_covered), 5),
        b_covered=round(float(b_covered), 5),
        shared_code=_longest(codes),
        shared_code_rarity=round(1 / max(1, int(holders.min()) - 1), 5) if len(holders) else 0.0,
        conflicting_code=min(_longest(a_lacking), _longest(b_lacking)),
        shared_heading_code=_longest(codes.intersection(a.heading + b.heading)),
        conflicting_heading_code=min(heading_lacks),
        missing_heading_code=max(heading_lacks),
        negations_differ=a.negation_count != b.negation_count,
        fills_a_template=is_close
        and (templates.name_others(a, b) or any(templates.are_siblings(a, b, other, shared) for other in others)),
        edits=revisions.count(a.wording, b.wording, is_common)._asdict() if is_close else None,
    )
