"""Pairs each sentence of one text with the sentences of another that could support it."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from neardup_udfs.text.layout import Layout

_WORD = re.compile(r"\w+")
# Entailment models take "at least 8" for "more than 8", "a third" for "half" and "could" for "will". So a sentence with
# one of the first words of a pair needs a premise with one of the first or the second.
_QUALIFIERS = [
    (re.compile(rf"(?i)\b({words})\b"), re.compile(rf"(?i)\b({words}|{others})\b"))
    for words, others in [
        ("at least|or (more|over|above|older|longer|later)", "minimum|not? (less|fewer) than"),
        ("at most|or (less|fewer|under|below|younger)|up to", "maximum|not? more than|until|within|limit\\w*"),
        ("might|could|perhaps|possibly", "may|can|possible|able|risk"),
        ("may", "might|could|can|allowed|permitted|possible|able"),
        ("must", "ha(ve|s) to|needs?|required?s?|shall|obliged|forbidden"),
        ("half", "halve[ds]?|equally|six months|thirty minutes"),
        ("thirds?", "three|3(rd)?"),
        ("quarters?", "quarterly|three months"),
        ("twice", "doubled?s?|two times"),
    ]
]
_STEM_LENGTH = 5
_MOST_SENTENCES = 3
# A source this short is the premise as a whole, which lets the model follow its pronouns.
_SHORT_SOURCE = 400
# A rewording of at least this share of a sentence's length has left nothing out.
_FULL_LENGTH = 0.75


class Claim(NamedTuple):
    premise: str
    sentence: str

    @property
    def adds_a_qualifier(self) -> bool:
        return any(used.search(self.sentence) and not needed.search(self.premise) for used, needed in _QUALIFIERS)


def claims(text: str, source: str) -> list[Claim]:
    """For the sentences that the source lacks, with those that have most words of their own first."""
    known = _sentences(source)
    verbatim, stems = set(known), [_stems(sentence) for sentence in known]
    found = []
    for sentence in dict.fromkeys(_sentences(text)):
        if sentence not in verbatim:
            chosen, missing = _covering(_stems(sentence), stems)
            premise = known if len(source) <= _SHORT_SOURCE else [known[at] for at in chosen]
            found.append((-len(missing), Claim(" ".join(premise), sentence)))
    return [claim for _, claim in sorted(found)]


def reworded_claims(text: str, source: str) -> list[Claim]:
    """Those claims that the source puts in words of its own, at about their full length.

    One way, a model takes a related word for an implied one, as "profit" for "revenue". It seldom does so both ways.
    """
    known = _sentences(text)
    stems = [_stems(sentence) for sentence in known]
    shares: dict[str, float] = defaultdict(float)
    reworded = set()
    for sentence in dict.fromkeys(_sentences(source)):
        chosen, own_words = _covering(_stems(sentence), stems)
        for at in chosen:
            shares[known[at]] += len(sentence) / sum(len(known[each]) for each in chosen)
            if own_words:
                reworded.add(known[at])
    wanted = {sentence for sentence in reworded if shares[sentence] >= _FULL_LENGTH}
    return [claim for claim in claims(text, source) if claim.sentence in wanted]


def _sentences(text: str) -> list[str]:
    spans = pairwise(Layout(text).sentence_starts())
    return [sentence for start, end in spans if (sentence := " ".join(text[start:end].split()))]


def _stems(sentence: str) -> set[str]:
    return {word[:_STEM_LENGTH] for word in _WORD.findall(sentence.casefold())}


def _covering(wanted: set[str], sentences: list[set[str]]) -> tuple[list[int], set[str]]:
    """Rewrites split and join sentences, so a few are taken, each for the words that it adds. Long words count more."""
    chosen: list[int] = []
    while sentences and len(chosen) < _MOST_SENTENCES:
        gains = [sum(map(len, wanted & stems)) for stems in sentences]
        if chosen and max(gains) < _STEM_LENGTH:
            break
        chosen.append(gains.index(max(gains)))
        wanted = wanted - sentences[chosen[-1]]
    return sorted(chosen), wanted
