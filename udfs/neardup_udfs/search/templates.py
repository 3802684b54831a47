"""Tells the uses of one template from the versions of one piece."""

import numpy as np

from neardup_udfs.search.profiles import Profile, common
from neardup_udfs.text import spelling

_SHARE_OF_TEMPLATE = 0.8
# A month or a weekday has a capital, but is a figure, which a version may correct.
_DATE_WORDS = {*spelling.MONTHS, *spelling.FIGURE_WORDS}


def are_siblings(a: Profile, b: Profile, third: Profile, shared: np.ndarray) -> bool:
    """Whether a third text has the word pairs that two share, and all three fill in the rest in their own way.

    A version hands its edits on to the next, so two of any three have much that the other lacks, and the middle one has
    little of its own. Among uses of a template it is the other way round.
    """
    in_all = len(common(shared, third.word_pairs))
    if in_all < _SHARE_OF_TEMPLATE * len(shared):
        return False
    only_ab = len(shared) - in_all
    only_a_third, only_b_third = (len(common(each.word_pairs, third.word_pairs)) - in_all for each in (a, b))
    least_own = min(
        len(a.word_pairs) - only_ab - only_a_third,
        len(b.word_pairs) - only_ab - only_b_third,
        len(third.word_pairs) - only_a_third - only_b_third,
    )
    return least_own - in_all > max(only_ab, only_a_third, only_b_third)


def name_others(a: Profile, b: Profile) -> bool:
    """Whether each has a name that the other lacks, and names and figures are most of the words that they differ in."""
    a_own, b_own = set(a.distinct_words).difference(b.words), set(b.distinct_words).difference(a.words)
    if not (a_own and b_own and (a_own & a.names) - _DATE_WORDS and (b_own & b.names) - _DATE_WORDS):
        return False
    fields = (a_own | b_own) & {*a.names, *a.codes, *b.names, *b.codes}
    return 2 * len(fields) >= len(a_own | b_own)
