"""Two texts side by side for the page, where a word that only stands elsewhere is not marked as a difference."""

import re
from collections import Counter
from itertools import groupby

from neardup.explain.diffs import Block, Pieces, blocks

# Longer texts are not records. There, where a word stands is part of what it says.
_RECORD_WORDS = 150
_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d]).{3,}|.*\d{5}.*")


def marked(a: str, b: str) -> list[Block]:
    """As `blocks`, with "moved" for a changed word that both records have: a code, or a word that they have as often.

    If nothing else differs, the order is the difference, and stays marked.
    """
    found = blocks(a, b)
    a_words, b_words = (Counter(_WORD.findall(text)) for text in (a, b))
    if max(a_words.total(), b_words.total()) > _RECORD_WORDS:
        return found
    shared = {
        word
        for word in a_words & b_words
        if _CODE.fullmatch(word) or (len(word) > 3 and a_words[word] == b_words[word])
    }
    eased = [block | {"a": _eased(block["a"], shared), "b": _eased(block["b"], shared)} for block in found]
    differs = any(kind == "changed" and text for block in eased for text, kind in block["a"] + block["b"])
    return eased if differs else found


def _eased(pieces: Pieces, shared: set[str]) -> Pieces:
    text = "".join(piece for piece, _ in pieces)
    kinds = [kind for piece, kind in pieces for _ in piece]
    for word in _WORD.finditer(text):
        if word[0] in shared and "changed" in kinds[word.start() : word.end()]:
            kinds[word.start() : word.end()] = ["moved"] * len(word[0])
    eased = []
    for kind, letters in groupby(zip(text, kinds, strict=True), key=lambda each: each[1]):
        piece = "".join(letter for letter, _ in letters)
        eased.append((piece, "same" if piece.isspace() else kind))
    return eased
