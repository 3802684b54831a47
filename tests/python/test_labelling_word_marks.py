import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from neardup.word_marks import mark


def changed(a, b):
    return tuple([text for text, is_changed in side if is_changed] for side in mark(a, b))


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
def test_segments_join_to_the_exact_texts(a, b):
    for text, segments in zip((a, b), mark(a, b), strict=True):
        assert "".join(segment for segment, _ in segments) == text
        assert all(segment for segment, _ in segments)


def test_one_word_is_found_in_a_book():
    words = [f"word{number % 997}" for number in range(30_000)]
    assert changed(" ".join(words), " ".join([*words[:9000], "not", *words[9000:]])) == ([], ["not"])
