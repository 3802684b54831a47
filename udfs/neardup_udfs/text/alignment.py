"""Lines two texts up: first sentence by sentence, then token by token within the sentences that differ."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock

from neardup_udfs.text import spelling
from neardup_udfs.text.layout import CODE, Layout
from neardup_udfs.text.marks import ROLES
from neardup_udfs.text.words import WORD_KINDS, Token, tokenise

# The best alignment takes memory for every two items. Longer lists get a banded one.
_MAX_CELLS = 200_000_000
_OPENING_CHARACTERS = 300
_BULLET = ROLES.index("bullet")

Span = tuple[int, int]


class Text(Layout):
    """A text with its sentences. Only those that differ from another text's are ever cut into tokens."""

    @cached_property
    def sentences(self) -> list[Span]:
        """A line break that says something ends none, so that it is always inside one."""
        inside = {self.next_visible(at) for at in self.breaks}
        return list(pairwise(at for at in self.sentence_starts() if at not in inside or at == len(self.text)))

    @cached_property
    def sentence_keys(self) -> list[str]:
        """Two sentences have one key when they differ at most in their wrapping."""
        nested = sorted((start for start, depth in self.depths.items() if depth), reverse=True)
        breaks = sorted(self.breaks)
        keys: list[str] = []
        for start, end in self.sentences:
            written, depths = self.text[start:end], []
            while nested and nested[-1] < end:
                depths.append((nested[-1] - start, self.depths[nested.pop()]))
            is_laid_out = depths or "\t" in written or CODE in self.contexts[start:end] or self.has_columns(start, end)
            is_broken = bisect_left(breaks, start) < bisect_left(breaks, end) or self.standing(start).kind == "code"
            keys.append(f"{written}\0{depths}" if is_laid_out or is_broken else " ".join(written.split()))
        return keys

    @cached_property
    def all_tokens(self) -> list[Token]:
        return tokenise(self, 0, len(self.text))

    @cached_property
    def opening_words(self) -> str:
        """The first words in one string, in which a title can be looked for however it is wrapped."""
        tokens = tokenise(self, 0, min(len(self.text), _OPENING_CHARACTERS))
        return f" {' '.join(token.key for token in tokens if not token.role and token.kind in WORD_KINDS)} "

    @cached_property
    def negations(self) -> list[str]:
        return spelling.negations(self.text)

    def tokens(self, span: Span) -> list[Token]:
        return self.all_tokens if span == (0, len(self.text)) else tokenise(self, *span)


def matching_blocks(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[MatchingBlock]:
    """The runs of a longest sequence that both have, and last an empty one at their ends."""
    is_small = len(a) * len(b) <= _MAX_CELLS
    operations = Indel.editops(a, b) if is_small else Levenshtein.editops(a, b, score_hint=64)
    return operations.as_matching_blocks()


def _common(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[Span]:
    """The indexes of a longest sequence that both have."""
    blocks = matching_blocks(a, b)
    found = [(a_start + at, b_start + at) for a_start, b_start, size in blocks for at in range(size)]
    # The library compares hashes.
    return [(a_at, b_at) for a_at, b_at in found if a[a_at] == b[b_at]]


def _differing(a: Text, b: Text) -> Iterator[tuple[Span, Span]]:
    """The runs of sentences between those that both texts have."""
    a_done = b_done = 0
    for a_at, b_at in _common(a.sentence_keys, b.sentence_keys):
        (a_start, a_end), (b_start, b_end) = a.sentences[a_at], b.sentences[b_at]
        # A sentence of a word or two recurs by chance, and would pull the texts out of line.
        if a_end - a_start > 24:
            if a_start > a_done or b_start > b_done:
                yield (a_done, a_start), (b_done, b_start)
            a_done, b_done = a_end, b_end
    if a_done < len(a.text) or b_done < len(b.text):
        yield (a_done, len(a.text)), (b_done, len(b.text))


def _keys(tokens: Sequence[Token], span: Span, step: int) -> dict[int, Hashable]:
    """What each pass lines up: words, the rest of the content, marks that are equal, and marks of one role."""
    placed = enumerate(tokens[span[0] : span[1]], span[0])
    if step == 0:
        return {at: token.key for at, token in placed if not token.role and token.kind in WORD_KINDS}
    if step == 1:
        return {at: token.key for at, token in placed if not token.role}
    return {at: token.key if step == 2 else token.role for at, token in placed if step == 2 or token.role}


def _lined_up(a: Sequence[Token], b: Sequence[Token], a_span: Span, b_span: Span, step: int) -> list[Span]:
    a_keys, b_keys = _keys(a, a_span, step), _keys(b, b_span, step)
    if step == 2:
        a_bullets, b_bullets = (
            [at for at in keys if side[at].role == _BULLET] for keys, side in [(a_keys, a), (b_keys, b)]
        )
        # Where both sides have a bullet, the star of one is not the star that opens the other's emphasis.
        if a_bullets and b_bullets:
            a_keys |= dict.fromkeys(a_bullets, _BULLET)
            b_keys |= dict.fromkeys(b_bullets, _BULLET)
    a_values, b_values = list(a_keys.values()), list(b_keys.values())
    if set(a_values).isdisjoint(b_values):
        return []
    a_places, b_places = list(a_keys), list(b_keys)
    return [(a_places[a_index], b_places[b_index]) for a_index, b_index in _common(a_values, b_values)]


def _filled(a: Sequence[Token], b: Sequence[Token], found: list[Span], step: int) -> list[Span]:
    """With what one more pass lines up between the matches, so that no mark draws a word out of its place."""
    filled: list[Span] = []
    a_done = b_done = 0
    for match in [*found, (len(a), len(b))]:
        a_at, b_at = match
        if a_at > a_done and b_at > b_done:
            if a_at - a_done == b_at - b_done == 1 and a[a_done].key == b[b_done].key:
                filled.append((a_done, b_done))
            else:
                filled += _lined_up(a, b, (a_done, a_at), (b_done, b_at), step)
        filled.append(match)
        a_done, b_done = a_at + 1, b_at + 1
    return filled[:-1]


class Stretch(NamedTuple):
    """Sentences that differ: where they are, their tokens, and the indexes of the words that line up."""

    a_span: Span
    b_span: Span
    a_tokens: list[Token]
    b_tokens: list[Token]
    word_matches: list[Span]

    def matches(self) -> list[Span]:
        """The indexes of all the tokens that line up, in order."""
        has_marks = any(token.role for token in (*self.a_tokens, *self.b_tokens))
        found = self.word_matches
        for step in range(1, 4 if has_marks else 2):
            found = _filled(self.a_tokens, self.b_tokens, found, step)
        return found


def align(a: Text, b: Text) -> Iterator[Stretch]:
    """The stretches in which two texts differ, in order."""
    for a_span, b_span in _differing(a, b):
        a_tokens, b_tokens = a.tokens(a_span), b.tokens(b_span)
        found = _lined_up(a_tokens, b_tokens, (0, len(a_tokens)), (0, len(b_tokens)), 0)
        yield Stretch(a_span, b_span, a_tokens, b_tokens, found)
