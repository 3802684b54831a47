"""Chunks and shingles."""

from hypothesis import given, settings
from hypothesis import strategies as st

from neardup_udfs.embedding import load_model
from neardup_udfs.text import chunking, shingles, tokens
from writing import RUNBOOK, prose

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PIECES = ["word ", "Title. ", "\n", "\n\n", "\n# Head\n", "。", "字", "x" * 40, ", ", "🎉", "\r\n", "-1.5 ", "\u200b"]
texts = st.lists(st.sampled_from(PIECES), max_size=400).map("".join) | st.text()


def chunks(text, limit=254, overlap=0, tokenizer=None):
    spans = chunking.split(text, tokens.token_starts([text], tokenizer)[0], limit, overlap)
    return [text[span.start : span.end] for span in spans]


@seeded
@given(texts, st.integers(16, 100), st.booleans())
def test_chunks_fit_and_lose_nothing(text, limit, has_model):
    tokenizer = load_model("all-MiniLM-L6-v2").tokenizer if has_model else None
    pieces = chunks(text, limit, tokenizer=tokenizer)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(starts) <= limit for starts in tokens.token_starts(pieces, tokenizer))


@seeded
@given(st.integers(0, 10_000))
def test_a_paragraph_at_the_top_moves_few_boundaries(seed):
    body = "\n\n".join(prose((seed, number), 30 + 10 * (number * seed % 7)) for number in range(40))
    before = chunks(body)
    assert set(before[3:]) <= set(chunks(f"{prose('top', 60)}\n\n{body}"))


def test_headings_open_chunks_and_fragments_join_a_neighbour():
    pieces = chunks(f"Short.\n\n# One\n\n{prose(1, 150)}\n\n# Two\n\n{prose(2, 150)}\n\nThe end.")
    assert [piece.split("\n")[0] for piece in pieces] == ["Short.", "# Two"]


def test_a_long_line_without_any_boundary_is_cut():
    assert max(map(len, chunks("字" * 100_000))) <= 254


@seeded
@given(texts, texts)
def test_jaccard_takes_any_text(a, b):
    forward, backward, same = shingles.jaccard([a, b, a], [b, a, a])
    assert 0 <= forward == backward <= 1
    assert same == bool(shingles.band_hashes([a])[0].as_py())


def test_jaccard_counts_word_pairs():
    assert shingles.jaccard(["a b c d", "A, b  c!"], ["a b c e", "a b c"]) == [0.5, 1]


def test_every_letter_of_a_long_word_counts():
    edited = ["a" * place + "b" + "a" * (29 - place) for place in range(30)]
    assert shingles.jaccard(["a" * 30] * 30, edited) == [0] * 30


def test_a_search_sees_through_broken_words_and_contractions():
    assert shingles.jaccard(["We don't recom-\nmend it."], ["We do not recommend it."]) == [1]


def test_a_signature_does_not_depend_on_its_batch():
    assert shingles.band_hashes(["", "x", RUNBOOK, "y"])[2] == shingles.band_hashes([RUNBOOK])[0]
