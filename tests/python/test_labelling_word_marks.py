import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from neardup.labelling.marking import marked
from neardup.word_marks import align


def changed(a, b):
    return tuple([each[side] for each in align(a, b) if each.is_changed and each[side]] for side in (0, 1))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Do restart it.", "Do not ever restart it.", ([], ["not ever"])),
        ("Use 1.2.3, then stop", "Use 1.2.4, then stop", (["1.2.3"], ["1.2.4"])),
        ("Set it to -5", "Set it to 5", (["-"], [])),
        ("You can go", "You can't go", (["can"], ["can't"])),
        ("one  two\nthree", "one two three ", ([], [])),
        ("请在周五之前提交v2报告。", "请在周一之前提交v3报告。", (["五", "v2"], ["一", "v3"])),
        ("أعد تشغيل الخادم", "أوقف تشغيل الخادم", (["أعد"], ["أوقف"])),
        ("Done 👍🏽", "Done 👍🏿", (["👍🏽"], ["👍🏿"])),
        ("", "new", ([], ["new"])),
    ],
)
def test_only_the_differing_words_are_marked(a, b, expected):
    assert changed(a, b) == expected


@seed(0)
@settings(max_examples=100, deadline=None, database=None)
@given(*[st.text(st.sampled_from("ab1.' \n重\u0301\u200d") | st.characters(codec="utf-8"), max_size=30)] * 2)
def test_stretches_join_to_the_exact_texts_and_shared_ones_differ_only_in_spacing(a, b):
    stretches = align(a, b)
    assert ["".join(each[side] for each in stretches) for side in (0, 1)] == [a, b]
    assert all("".join(each.a.split()) == "".join(each.b.split()) for each in stretches if not each.is_changed)


def test_one_word_is_found_in_a_book():
    words = [f"word{number % 997}" for number in range(30_000)]
    assert changed(" ".join(words), " ".join([*words[:9000], "not", *words[9000:]])) == ([], ["not"])


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("PS-LX350H belt drive deck", "belt drive deck in black PS-LX350H", ["in black"]),
        ("KX-55 phone, the KX-55", "phone KX-55", [", the"]),
        ("KX-55 belt drive deck", "belt drive deck KX-56", ["KX-55", "KX-56"]),
        ("Stop it and then start", "start it and then Stop", ["Stop", "start", "start", "Stop"]),
        ("Do not pull it, but turn it", "Do pull it, but not turn this", ["not", "it", "not", "this"]),
    ],
)
def test_the_page_does_not_mark_what_two_records_have_in_other_places(a, b, expected):
    [block] = marked(a, b)
    assert [text.strip() for text, kind in block["a"] + block["b"] if kind == "changed" and text] == expected
    assert ["".join(text for text, _ in block[side]) for side in "ab"] == [a, b]
