"""Chunks, shingles and the word diff."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neardup_udfs.embedding import load_model
from neardup_udfs.text import chunking, diff, reading, shingles, tokens
from writing import RUNBOOK, article, prose

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PIECES = ["word ", "Title. ", "\n", "\n\n", "\n# Head\n", "。", "字", "x" * 40, ", ", "🎉", "\r\n", "-1.5 ", "\u200b"]
texts = st.lists(st.sampled_from(PIECES), max_size=400).map("".join) | st.text()


def chunks(text, limit=254, overlap=0, tokenizer=None):
    spans = chunking.split(text, tokens.token_starts([text], tokenizer)[0], limit, overlap)
    return [text[span.start : span.end] for span in spans]


def edits(a, b, a_boilerplate=(), b_boilerplate=()):
    found = diff.compare(reading.read(a, frozenset(a_boilerplate)), reading.read(b, frozenset(b_boilerplate)))
    return [(edit["a_words"], edit["b_words"]) for edit in found["edits"]]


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
def test_jaccard_and_diff_take_any_text(a, b):
    forward, backward, same = shingles.jaccard([a, b, a], [b, a, a])
    assert 0 <= forward == backward <= 1
    assert same == bool(shingles.band_hashes([a])[0].as_py())
    assert 0 <= diff.compare(reading.read(a, frozenset()), reading.read(b, frozenset()))["aligned_share"] <= 1


def test_jaccard_counts_word_pairs():
    assert shingles.jaccard(["a b c d", "A, b  c!"], ["a b c e", "a b c"]) == [0.5, 1]


def test_a_signature_does_not_depend_on_its_batch():
    assert shingles.band_hashes(["", "x", RUNBOOK, "y"])[2] == shingles.band_hashes([RUNBOOK])[0]


@seeded
@given(st.integers(20, 90))
def test_wrapping_is_harmless(width):
    text = f"{RUNBOOK} It is due on 3 March 2024. Steps 1 to 4. More well-known words follow here."
    assert edits(text, textwrap.fill(text, width)) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("**bold** and `code`", "<b>Bold</b> and code"),
        ("“quoted” — it’s", '"quoted" - it\'s'),
        ("e-mail", "email"),
        ("5mg", "5 mg"),
        ("1,000", "1000"),
        ("don't", "do not"),
        ("March 3rd, 2024", "2024-03-03"),
        ("25/12/2024", "25 Dec 2024"),
        ("x ≤ 5", "x <= 5"),
        ("https://a.example/p?id=1&utm_source=mail", "https://a.example/p?id=1"),
        ("[guide](/guide.md#top)", "[guide](/guide.html#top)"),
        ("[guide](https://a.example)", "guide"),
        ("one\nAcme | Page 2 of 9\ntwo", "one two"),
        ("one\n17\ntwo", "one two"),
        ("https://a.example/p?utm_source=a&utm_medium=b", "https://a.example/p"),
        ("from - 5 up", "from -5 up"),
        ("9 - 5", "9 -\n5"),
        ("9-5", "9 – 5"),
        ("https://a.example/p?utm_source=a,b#top", "https://a.example/p#top"),
        ("in March\n3\nand", "in March and"),
        ("one\n3 of 10\ntwo", "one two"),
        ("one\nAcme Handbook Page 3\ntwo", "one two"),
        ("one\nAcme | Page 2 of 9\ntwo", "one\nAcme | Page 2 of 7\ntwo"),
        ("\n1. first\n2. second", "\n- first\n- second"),
    ],
)
def test_harmless_differences(a, b):
    assert edits(f"{RUNBOOK} {a} {RUNBOOK}", f"{RUNBOOK} {b} {RUNBOOK}") == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("x < 5", "x > 5"),
        ("x == y", "x != y"),
        ("-5", "5"),
        ("5 %", "5"),
        ("$5", "€5"),
        ("5 MB", "5 Mb"),
        ("5 mW", "5 MW"),
        ("1.5", "15"),
        ("1 5", "15"),
        (".5", "5"),
        ("10²", "102"),
        ("ls -r", "ls -R"),
        ("C#", "C"),
        ("✅", "❌"),
        ("not able", "notable"),
        ("~~gone~~", "gone"),
        ("<name>", "<path>"),
        ("03/04/2024", "04/03/2024"),
        ("see page 12 now", "see page 14 now"),
        ("limit\n5\nend", "limit\n7\nend"),
        ("[guide](/old)", "[guide](/new)"),
        ("\nTotal due: $400 | Page 1\n", "\nTotal due: $900 | Page 1\n"),
        ("\nInvoice 1041 Page 1 of 2\n", "\nInvoice 2077 Page 1 of 2\n"),
        ("\n| Guest | yes | |\n", "\n| Guest | | yes |\n"),
        ("\nDiscount:\n20\nShipping:", "\nDiscount:\nShipping:"),
        ("▲ 5%", "▼ 5%"),
        ("(1,200)", "1,200"),
        ("AA-", "AA"),
        ("3-7", "3, 7"),
        ("5'", '5"'),
        ("\n> $500", "\n$500"),
        ("./build", "/build"),
        ("*.example.com", "example.com"),
        ("`<ol>`", "`<ul>`"),
        ("\n```\n# Permit yes\n```\n", "\n```\nPermit yes\n```\n"),
        ("a typical", "atypical"),
        ("5 mM", "5 mm"),
    ],
)
def test_real_differences(a, b):
    assert edits(f"{RUNBOOK} {a} {RUNBOOK}", f"{RUNBOOK} {b} {RUNBOOK}") != []


def test_boilerplate_is_harmless_only_when_nothing_answers_it():
    yes, no, menu = "Status: approved", "Status: rejected", "Home About Contact"
    assert edits(f"{menu}\n{RUNBOOK}", RUNBOOK, [menu]) == []
    assert edits(f"{RUNBOOK}\n{yes}", f"{RUNBOOK}\n{no}", [yes], [no]) == [("approved", "rejected")]
    assert edits(f"{yes}\n{RUNBOOK}", f"{RUNBOOK}\n{no}", [yes], [no]) != []
    assert edits(f"{RUNBOOK}\nApproved", f"{RUNBOOK}\nRejected", ["Approved"], ["Rejected"]) != []
    assert edits(f"Approved\n{RUNBOOK}", f"{RUNBOOK}\nRejected", ["Approved"], ["Rejected"]) != []
    warning = "Do not run this in production."
    assert edits(f"{RUNBOOK}\n{warning}\n{RUNBOOK}", f"{RUNBOOK}\n{RUNBOOK}", [warning]) != []


def test_a_rewrite_with_another_unit_has_another_figure():
    texts = ("We keep logs for 30 days.", "Logs are kept 30 months.")
    found = diff.compare(*(reading.read(text, frozenset()) for text in texts))
    assert (found["a_only_figures"], found["b_only_figures"]) == (["30 days"], ["30 months"])


def test_a_closing_copyright_notice_is_furniture_when_only_one_text_has_it():
    notice = "© 2024 Acme Ltd. All rights reserved."
    assert edits(f"{RUNBOOK} {notice}", RUNBOOK) == []
    assert edits(f"{RUNBOOK} {notice}", f"{RUNBOOK} {notice.replace('Acme', 'Apex')}") == [("Acme", "Apex")]
    assert edits(f"{RUNBOOK} {notice} Expires after 30 days.", RUNBOOK) != []
    assert edits(f"{RUNBOOK} {notice} Destroy after reading.", RUNBOOK) != []


def test_long_texts_are_aligned():
    text = article("long", 100)
    assert edits(f"{text} 5 {text}", f"{text} 6 {text}") == [("5", "6")]
