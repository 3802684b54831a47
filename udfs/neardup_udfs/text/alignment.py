"""Lines two texts up: first sentence by sentence, then token by token within the sentences that differ."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from neardup_udfs.text import spelling
from neardup_udfs.text.layout import CODE, Layout
from neardup_udfs.text.words import WORD_KINDS, Token, tokenise

# The best alignment takes memory for every two items. Longer lists get a banded one.
_MAX_CELLS = 200_000_000

# Each pass lines up what the earlier ones left, so that no mark or furniture draws a word out of its place.
_PASSES: list[Callable[[Token], Hashable | None]] = [
    lambda token: token.key if not token.role and token.kind in WORD_KINDS else None,
    lambda token: None if token.role else token.key,
    lambda token: token.key,
    lambda token: token.role or None,
]

Span = tuple[int, int]


class Text(Layout):
    """A text with its sentences. Only those that differ from another text's are ever cut into tokens."""

    @cached_property
    def sentences(self) -> list[Span]:
        return list(pairwise(self.sentence_starts()))

    @cached_property
    def sentence_keys(self) -> list[Hashable]:
        """Two sentences have one key when they differ at most in their wrapping."""
        nested = sorted((start for start, depth in self.depths.items() if depth), reverse=True)
        keys: list[Hashable] = []
        for start, end in self.sentences:
            written, depths = self.text[start:end], []
            while nested and nested[-1] < end:
                depths.append((nested[-1] - start, self.depths[nested.pop()]))
            is_laid_out = depths or "\t" in written or CODE in self.contexts[start:end]
            keys.append((written, *depths) if is_laid_out else " ".join(written.split()))
        return keys

    @cached_property
    def all_tokens(self) -> list[Token]:
        return tokenise(self, 0, len(self.text))

    @cached_property
    def word_stream(self) -> str:
        """The content's words in one string, in which a phrase can be looked for however it is wrapped."""
        return f" {' '.join(token.key for token in self.all_tokens if not token.role and token.kind in WORD_KINDS)} "

    @cached_property
    def negations(self) -> list[str]:
        return spelling.NEGATION.findall(self.text)

    def tokens(self, span: Span) -> list[Token]:
        return self.all_tokens if span == (0, len(self.text)) else tokenise(self, *span)


def _common(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The indexes of a longest sequence that both have."""
    numbers: dict[Hashable, int] = {}
    a_items, b_items = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (a, b))
    is_small = len(a) * len(b) <= _MAX_CELLS
    operations = Indel.editops(a_items, b_items) if is_small else Levenshtein.editops(a_items, b_items, score_hint=64)
    for a_start, b_start, size in operations.as_matching_blocks():
        yield from zip(range(a_start, a_start + size), range(b_start, b_start + size), strict=True)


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


def _matches(a: Sequence[Token], b: Sequence[Token], a_span: Span, b_span: Span, step: int = 0) -> Iterator[Span]:
    """The indexes of the tokens that line up within two spans of indexes, in order."""
    (a_done, a_end), (b_done, b_end) = a_span, b_span
    if a_done == a_end or b_done == b_end or step == len(_PASSES):
        return
    if a_end - a_done == b_end - b_done == 1 and a[a_done].key == b[b_done].key:
        yield a_done, b_done
        return
    a_keys, b_keys = (
        {at: key for at in range(*span) if (key := _PASSES[step](side[at])) is not None}
        for side, span in ((a, a_span), (b, b_span))
    )
    a_places, b_places = list(a_keys), list(b_keys)
    for a_index, b_index in _common(list(a_keys.values()), list(b_keys.values())) if a_keys and b_keys else ():
        a_at, b_at = a_places[a_index], b_places[b_index]
        if a_at > a_done and b_at > b_done:
            yield from _matches(a, b, (a_done, a_at), (b_done, b_at), step + 1)
        yield a_at, b_at
        a_done, b_done = a_at + 1, b_at + 1
    yield from _matches(a, b, (a_done, a_end), (b_done, b_end), step + 1)


class Stretch(NamedTuple):
    """Sentences that differ: where they are, their tokens, and the indexes of the tokens that line up."""

    a_span: Span
    b_span: Span
    a_tokens: list[Token]
    b_tokens: list[Token]
    matches: list[Span]


def align(a: Text, b: Text) -> Iterator[Stretch]:
    """The stretches in which two texts differ, in order."""
    for a_span, b_span in _differing(a, b):
        a_tokens, b_tokens = a.tokens(a_span), b.tokens(b_span)
        found = _matches(a_tokens, b_tokens, (0, len(a_tokens)), (0, len(b_tokens)))
        yield Stretch(a_span, b_span, a_tokens, b_tokens, list(found))
