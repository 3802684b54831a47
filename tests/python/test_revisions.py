"""The edits between two whole texts, by kind."""

import pytest

from neardup_udfs.search.revisions import Edits, Wording, count

TEXT = "The gate opens early. Pay $40 for 5 Mb a day. Built by spf13/cobra on 12-Jun-2026"


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        ("gate opens", "GATE\nopens", Edits()),
        ("early.", "early. Dogs wait outside.", Edits(b_passages=1, sentences=(" dogs wait outside ",))),
        ("opens", "usually opens", Edits(insertions=1, clauses=(" usually ",))),
        ("early", "late", Edits(replacements=1, clauses=(" early late ",))),
        ("opens", "never opens", Edits(facts=1)),
        ("$", "£", Edits(facts=1)),
        ("Mb", "MB", Edits(facts=1)),
        ("12-Jun", "24-Jul", Edits(stamps=1)),
    ],
)
def test_an_edit_is_counted_under_its_kind(old, new, edits):
    a, b = Wording(TEXT), Wording(TEXT.replace(old, new))
    assert count(a, b, lambda words: words.startswith("spf13/cobra on")) == edits
