"""What the aligner sees and what the excuses cover, through the project's own SQL on made-up pairs."""

import random
import textwrap

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiled import Models
from neardup import project
from neardup_udfs import functions
from neardup_udfs.text.alignment import Text
from neardup_udfs.text.differences import compare
from writing import LEAVE, NOTICE, RUNBOOK, article, prose

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
PIECES = [
    *[
        "word ",
        "Title. ",
        "\n",
        "\n\n",
        "\n# Head\n",
        "。",
        "字",
        ", ",
        "\r\n",
        "-1.5 ",
        "\u200b",
        "\t",
        "|",
        "**",
        "`",
    ],
    *[
        "\n```\n",
        "[a](b)",
        "![a](b)",
        "\n1. ",
        "\n  - ",
        "\f",
        "\nPage 1 of 2\n",
        "3 May 2020",
        "<!--",
        "-->",
        "²",
        "_",
    ],
]


def inside(a, b):
    return f"{RUNBOOK} {a} {LEAVE}", f"{RUNBOOK} {b} {LEAVE}"


def apart(a, b):
    return f"{RUNBOOK}\n\n{a}\n\n{LEAVE}", f"{RUNBOOK}\n\n{b}\n\n{LEAVE}"


def above(a, b):
    return f"{a}\n\n{LEAVE}", f"{b}\n\n{LEAVE}"


def below(a, b):
    return f"{LEAVE}\n{a}", f"{LEAVE}\n{b}"


def printed(*footers, between="\n"):
    """A text of three pages with each of two footers, in which {} is the page's number."""
    pages = [RUNBOOK, NOTICE, LEAVE]
    return tuple(between.join(f"{page}\n{footer.format(n)}" for n, page in enumerate(pages, 1)) for footer in footers)


EXCUSED = {
    "typography": [
        inside("“quoted” – it’s ﬁne…", '"quoted" - it\'s fine...'),
        inside("x ≤ 5 &amp; more", "x <= 5 & more"),
        inside("Acme® glue", "Acme glue"),
        inside("co\u00adoperate", "cooperate"),
    ],
    "markup": [
        inside("**bold** and `code`", "<b>bold</b> and code"),
        apart("* **Lift** the lid\n* _Now_ stir", "- Lift the lid\n- Now stir"),
        apart("1. first\n2. second", "- first\n- second"),
        inside("**Note:** it is **$5**, 这是**重要**的", "Note: it is $5, 这是重要的"),
        apart("## Tools", "Tools\n-----"),
        apart("> Mind the wide gap.", "Mind the wide gap."),
        apart("```sh\nmake all\n```", "make all"),
    ],
    "spacing": [inside("p < 0.05", "p<0.05"), inside("5mg", "5 mg"), inside("9-5", "9 - 5"), inside("a ,b", "a, b")],
    "line_end": [
        inside("the govern-\nment says", "the government says"),
        inside("at https://a.example/long/\npath-12 now", "at https://a.example/long/path-12 now"),
    ],
    "heading_case": [
        above("Care of the boiler", "CARE OF THE BOILER"),
        above("# Care of the boiler", "# Care Of The Boiler"),
        inside("METHODS: We asked.", "Methods: We asked."),
    ],
    "closing_punctuation": [above("Methods:", "Methods"), below("That is all.", "That is all")],
    "respelt_figure": [
        inside("1,000", "1000"),
        inside("March 3rd, 2024", "2024-03-03"),
        inside("25/12/2024", "25 Dec 2024"),
        apart("1. first\n1. second", "1. first\n2. second"),
    ],
    "raised_text": [
        inside("HbA<sub>1c</sub>", "HbA1c"),
        inside("ApoE<sup>-/-</sup> mice", "ApoE(-/-) mice"),
        inside("free Ca(2+) ions", "free Ca2+ ions"),
        inside("10(6) cells", "10<sup>6</sup> cells"),
        inside("the 4^{th} day", "the 4th day"),
    ],
    "contraction": [inside("don't", "do not"), inside("can’t", "cannot"), inside("won't", "will not")],
    "typo": [
        inside("we recieve it", "we receive it"),
        inside("it ocurred", "it occurred"),
        inside("fructosefed", "fructose-fed"),
    ],
    "link_target": [
        inside("https://a.example/p?id=1&utm_source=mail", "https://a.example/p?id=1"),
        inside("https://a.example/p?utm_source=a,b#top", "https://a.example/p#top"),
        inside("[guide](/guide.md#top)", "[guide](/guide.html#top)"),
        inside("[guide](https://a.example)", "guide"),
        (*inside("[guide](../g.md)", "[guide](https://a.example/docs/g.md)"), "md", "pdf"),
        (*inside("[a](b) `src/g.py`", "[a](b) [src/g.py](https://a.example/src/g.py)"), "rst", "html"),
        below("See [guide][1].\n\n[1]: https://a.example/g", "See [guide](https://a.example/g)."),
    ],
    "table_notation": [
        apart("| size | price |\n|---|---|\n| S | 4 |", "size\tprice\nS\t4"),
        apart("size    price\nS       4", "size price\nS 4"),
        apart("| size | price |\n| S | 4 |", "size price\nS 4"),
    ],
    "page_furniture": [
        printed("Page {} of 3", ""),
        printed("- {} -", ""),
        printed("{}", "", between="\n\f"),
        printed("Staff Handbook | Page {}", ""),
        printed("Staff Handbook\n{}", ""),
        apart("Acme | Page 2 of 9", "Acme | Page 2 of 7"),
        printed("ACME CORPORATION\nPage {}", ""),
        printed("Owner's Manual 2024 | Page {}", ""),
        above("Home > Guides > Leave", ""),
    ],
    "copyright_notice": [
        below("© 2024 Acme Ltd. All rights reserved.", ""),
        below("Copyright © 2015 The Authors. Published by Quay Press B.V.", ""),
    ],
    "not_in_format": [
        (*above("---\nweight: 3\n---", ""), "md", "html"),
        (*apart("<!-- todo -->", ""), "md", "pdf"),
        (*apart("```\nname \tport\n```", "```\nname    port\n```"), "md", "html"),
        (*inside("a \\! sign", "a ! sign"), "md", "html"),
        (*apart("```\nget north-quay\n```", "get north-\nquay"), "md", "pdf"),
    ],
    "site_footer": [(*below("", "\n<footer>\n\n© 2024 Quay Ltd. Write to us."), "md", "html")],
    "built_from_source": [
        (*inside("see [](ref:set_up) now", "see [First steps](start.html#set-up) now"), "rst", "html"),
        (*apart("## Fares", "## 2.1. Fares"), "rst", "html"),
    ],
    "title_line": [above("# Parental leave", "")],
}
HELD = [
    *(
        inside(a, b)
        for a, b in [
            ("x < 5", "x > 5"),
            ("write to ann-\nlee@x.org now", "write to annlee@x.org now"),
            ("at my-\nbank.com now", "at mybank.com now"),
            ("part AB-\nC fits", "part ABC fits"),
            ("x == y", "x != y"),
            ("-5", "5"),
            ("from - 5", "from -5"),
            ("5 %", "5"),
            ("$5", "€5"),
            ("5 MB", "5 Mb"),
            ("5 mM", "5 mm"),
            ("NO in the air", "No in the air"),
            ("the Polish line", "the polish line"),
            ("1.5", "15"),
            ("1 5", "15"),
            (".5", "5"),
            ("2,250 kg", "2.250 kg"),
            ("10³", "103"),
            ("10<sup>3</sup>", "103"),
            ("10(3)", "103"),
            ("10<sup>-3</sup>", "10-3"),
            ("2<sup>n</sup>", "2n"),
            ("2(x+1)", "2x+1"),
            ("log(x)+1", "log(x+1)"),
            ("12 -4", "12-4"),
            ("in [1,100]", "in [1100]"),
            ("**Yes** or No", "Yes or **No**"),
            ("<u>Yes</u> or No", "Yes or No"),
            ("to pay@partnner.example", "to pay@partner.example"),
            ('split at ", " there', 'split at "," there'),
            ('[dose](d.md "adults")', '[dose](d.md "infants")'),
            ("is\n> ULN\n", "is\nULN\n"),
            ("sales\n- costs\n", "sales\ncosts\n"),
            ("it is\n250. They", "it is\nThey"),
            ("x² here", "x₂ here"),
            ("1½", "11/2"),
            ("ls -r", "ls -R"),
            ("rm -r /tmp/ x", "rm -r /tmp/x"),
            ("C#", "C"),
            ("✅", "❌"),
            ("not able", "notable"),
            ("a typical", "atypical"),
            ("re-cover it", "recover it"),
            ("Stop, signals first", "Stop signals first"),
            ("It is safe?", "It is safe."),
            ("the ~~old~~ fee", "the old fee"),
            ("<name>", "<path>"),
            ("<s>free</s>", "free"),
            ("03/04/2024", "04/03/2024"),
            ("see page 12 now", "see page 14 now"),
            ("go to\npage 2\n", "go to\npage 6\n"),
            ("go to\npage 2\n", "go to\n"),
            ("limit\n5\nend", "limit\nend"),
            ("[guide](/old)", "[guide](/new)"),
            ("[a](https://a.example) [b](https://b.example)", "[a](https://a.example) b"),
            ("![map](unread:1)", "![map](unread:2)"),
            ("![map](unread:1)", ""),
            ("▲ 5%", "▼ 5%"),
            ("(1,200)", "1,200"),
            ("AA-", "AA"),
            ("3-7", "3, 7"),
            ("5'", '5"'),
            ("./build", "/build"),
            ("*.example.com", "example.com"),
            ("`<ol>`", "`<ul>`"),
            ("`a, b`", "`a,b`"),
            ("__init__", "init"),
            ("[x] tea [ ] milk", "[ ] tea [x] milk"),
            ("(*) tea ( ) milk", "( ) tea (*) milk"),
            ("add the alkene", "add the alkyne"),
            ("the ilium heals", "the ileum heals"),
        ]
    ),
    above("# CO levels", "# Co levels"),
    above("A 5 MW PLANT", "A 5 mW plant"),
    above("DRAFT", ""),
    above("Soy | Milk | Egg", ""),
    above("---\nweight: 3\n---", ""),
    (*above("---\ndraft: true\n---", ""), "md", "html"),
    below("May contain sesame.", ""),
    (*below("", "\n<footer>\n\nMay contain sesame."), "md", "html"),
    (*below("", "\n<footer>\n\n© 2024 Quay Ltd. Draft."), "md", "html"),
    (*below("", "\n<footer>\n\n© 2024 Quay Ltd. Write to us."), "html", "html"),
    (*below("", "\nBring cash.\n\n<footer>\n\n© 2024 Quay Ltd."), "md", "html"),
    (*inside("see [](ref:set-up) now", "see [Last steps](start.html#tear-down) now"), "rst", "html"),
    (*apart("## 2.2. Fares", "## 2.1. Fares"), "rst", "html"),
    (*inside("[guide](g.md)", "[guide](https://a.example/big.md)"), "md", "pdf"),
    (*inside("the x^{2} term", "the x2 term"), "pdf", "pdf"),
    below("© 2024 Acme Ltd.", "© 2024 Apex Ltd."),
    below("© 2024 Acme Ltd. Expires after 30 days.", ""),
    below("© 2024 Acme Ltd. Destroy After Reading.", ""),
    apart("Total due: $400 | Page 1 of 1", "Total due: $900 | Page 1 of 1"),
    apart("Invoice 1041 Page 1 of 2", "Invoice 2077 Page 1 of 2"),
    apart("| Guest | yes | |", "| Guest | | yes |"),
    apart("| Guest | yes | |", "Guest yes"),
    apart("name\tam\tpm\nJo\t\tx", "name\tam\tpm\nJo\tx\t"),
    apart("> $500", "$500"),
    apart("+ fast\n- dear", "- fast\n+ dear"),
    apart("3. Drain it\n4. Fill it", "4. Drain it\n5. Fill it"),
    apart("- fruit\n  - lime\n- salt", "- fruit\n  - lime\n  - salt"),
    apart("```\n# Permit yes\n```", "```\nPermit yes\n```"),
    apart("```\nif a:\n    b()\n    c()\n```", "```\nif a:\n    b()\nc()\n```"),
    apart("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    apart("```\nrm a\nb\n```", "```\nrm a b\n```"),
    apart("● Yes\n○ No", "○ Yes\n● No"),
    apart("● Yes\n○ No", "○ Yes\n○ No"),
    apart("item   in    out\nrent   500", "item   in    out\nrent         500"),
    apart('```\nsplit("  ")\n```', '```\nsplit(" ")\n```'),
    apart("```\nall:\n\tmake\n```", "```\nall:\n    make\n```"),
    apart("# PermitRootLogin yes", "PermitRootLogin yes"),
    apart("Port 22\n# Banner none", "Port 22\nBanner none"),
    apart("Change:\n\n- 500 EUR", "Change:\n\n500 EUR"),
    apart("Password: Tiger", "Password: tiger"),
    apart("Then run git add .", "Then run git add"),
    apart("It fails on Page 3 of 10", "It fails on Page 7 of 10"),
    apart("> I approve the payment.\n\nThanks for all that", "I approve the payment.\n\n> Thanks for all that"),
    apart(
        "Zweimal täglich nehmen Sie bitte 1,250 mg vom Wirkstoff einzeln ein",
        "Zweimal täglich nehmen Sie bitte 1250 mg vom Wirkstoff einzeln ein",
    ),
    below("Home / Auto / Life", ""),
    below("© 2024 Acme Ltd, CC BY-NC", ""),
    printed("Recalled\n{}", ""),
    printed("Contains Peanuts | Page {}", ""),
    printed("DRAFT | Page {}", ""),
    printed("Superseded\n{}", ""),
    printed("Acme | Page {}", "Apex | Page {}"),
    printed("Keep away from water\n{}", ""),
]


def edited(text, seed):
    """The text with one visible character or one word changed, added or removed."""
    draw = random.Random(seed)
    if draw.random() < 0.3:
        parts, new = text.split(" "), draw.choice(["not", "7", "lamp", "X"])
    else:
        parts, new = list(text), draw.choice("aZ9.,-*#|_`>()!²$")
    at = draw.choice([at for at, part in enumerate(parts) if part.strip() and part != new])
    parts[at : at + draw.randint(0, 1)] = [new] * draw.randint(0, 1)
    return (" " if len(parts) < len(text) / 2 else "").join(parts)


@pytest.fixture(scope="module")
def judge(demo):
    """For each pair of texts, with their formats or none, the excuse of each difference."""
    models = Models(demo)
    functions.register(models.connection)

    def excuses(pairs):
        rows = [dict(zip(["a", "b", "a_format", "b_format"], [*pair, "", ""], strict=False)) for pair in pairs]
        models.connection.register("made_up", pa.Table.from_pylist([row | {"n": n} for n, row in enumerate(rows)]))
        for table, query in {
            "compared_pairs": "select n::varchar as a_chunk, '' as b_chunk, n::ubigint as diff_key, "
            "'a.' || a_format as a_doc_id, 'b.' || b_format as b_doc_id from made_up",
            "alignments": "select n::ubigint as diff_key, neardup_align(a, b) as alignment from made_up",
            "ranked_documents": "select distinct 'b.' || b_format as doc_id, 'parental leave' title_key from made_up",
        }.items():
            models.fill(table, models.connection.sql(query).to_arrow_table())
        found = [[] for _ in pairs]
        for row in models.build("differences", *project.defaults()["excuses"], "judged_differences"):
            assert (row["excuse"] is None) == bool(row["cause"])
            found[int(row["a_chunk"])].append(row["excuse"])
        return found

    return excuses


def test_each_excuse_covers_its_kind(judge):
    cases = [(excuse, pair) for excuse, pairs in EXCUSED.items() for pair in pairs]
    for order in (lambda pair: pair, lambda pair: (pair[1], pair[0], *pair[:1:-1])):
        chosen = [case for case in cases if case[0] != "title_line" or order(case[1]) == case[1]]
        found = judge([order(pair) for _, pair in chosen])
        assert [case for case, used in zip(chosen, found, strict=True) if None in used or case[0] not in used] == []


def test_nothing_excuses_a_real_difference(judge):
    assert [pair for pair, used in zip(HELD, judge(HELD), strict=True) if None not in used] == []


def test_wrapping_is_no_difference_but_for_a_line_end(judge):
    text = f"{RUNBOOK} It is due on 3 March 2024. Steps 1 to 4. More well-known words - 17 in all - follow here."
    found = judge([(text, textwrap.fill(text, width)) for width in range(20, 90)])
    assert {excuse for used in found for excuse in used} <= {"spacing"}


def test_any_one_edit_is_held_or_has_a_named_excuse(judge):
    marks = "- **Bring** a [map](/map.md)\n\n| a | b |\n| 1 | 2 |\n\n```\nx = y\n```"
    page = f"# Field notes\n\n{NOTICE}\n\n{marks}\n\n{LEAVE}"
    edits = [text for seed in range(1500) if (text := edited(page, seed)).split() != page.split()]
    found = judge([(page, text) for text in edits])
    assert all(found)
    assert sum(None in used for used in found) > 0.95 * len(found)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.lists(st.sampled_from(PIECES), max_size=30), st.text())
def test_the_rows_turn_one_text_into_the_other(a_pieces, b_pieces, noise):
    a, b = (f"{''.join(pieces)} {LEAVE} {''.join(pieces[::-1])}" for pieces in (a_pieces, [*b_pieces, noise]))
    made, done = "", 0
    for row in compare(Text(a), Text(b))["differences"]:
        assert (a[row["a_start"] :].startswith(row["a_text"]), b[row["b_start"] :].startswith(row["b_text"])) == (1, 1)
        made += a[done : row["a_start"]] + row["b_text"]
        done = row["a_start"] + len(row["a_text"])
    assert "".join((made + a[done:]).split()) == "".join(b.split())


def test_a_rewrite_with_another_unit_has_another_figure():
    found = compare(Text("We keep logs for 30 days."), Text("Logs are kept 30 months."))
    assert (found["a_only_figures"], found["b_only_figures"]) == (["30 days"], ["30 months"])


def test_ordinary_words_in_capitals_are_one_row_up_to_a_word_whose_case_may_matter():
    text = "Clean the lens with a dry cloth before you set the laser to 5 mW and close the lid of the housing."
    assert [row["a_text"] for row in compare(Text(text), Text(text.upper()))["differences"]] == [
        "Clean the lens with a dry cloth before you set the laser to",
        "mW",
        "and close the lid of the housing",
    ]


def test_long_texts_are_aligned():
    text = article("long", 100)
    found = compare(Text(f"{text} 5 {text}"), Text(f"{text} 6 {text}"))["differences"]
    assert [(row["a_text"], row["b_text"], row["context"]) for row in found] == [("5", "6", "prose")]


def test_texts_that_do_not_line_up_differ_as_wholes():
    assert [row["kind"] for row in compare(Text(prose(1)), Text(prose(2)))["differences"]] == ["rewritten"]
