"""What the aligner sees and what the excuses cover, through the project's own SQL on made-up pairs."""

import random
import re
import textwrap

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiled import Models
from neardup_udfs import functions
from neardup_udfs.text import prose as prose_lines
from neardup_udfs.text.alignment import Text
from neardup_udfs.text.differences import compare
from pairs import COPIES, DIFFERENT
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


SHARED_MENU, SHARED_FOOTER = "Home > Guides > Leave", "© 2024 Quay Ltd. Write to us."
EXCUSED = {
    "typography": [
        inside("“quoted” – it’s ﬁne…", '"quoted" - it\'s fine...'),
        inside("x ≤ 5 &amp; more", "x <= 5 & more"),
        inside("Acme® glue and Apex™ tape", "Acme glue and Apex tape"),
        inside("co\u00adoperate", "cooperate"),
    ],
    "markup": [
        inside("**bold** and `code`", "<b>bold</b> and `code`"),
        apart("* **Lift** the lid\n* _Now_ stir", "- Lift the lid\n- Now stir"),
        apart("* _Lift_ the lid\n* _Now_ stir", "- *Lift* the lid\n- *Now* stir"),
        apart("1. one\n2. two\n\nOr:\n\n1. six\n2. ten", "- one\n- two\n\nOr:\n\n- six\n- ten"),
        inside("**Note:** it is **$5**, 这是**重要**的", "Note: it is $5, 这是重要的"),
        apart("## Tools", "Tools\n-----"),
        (*apart("> Mind the wide gap.", "Mind the wide gap."), "md", "txt"),
        (*apart("```sh\nmake all\n```", "make all"), "md", "pdf"),
        (*apart("## Tools\n\n### Saws", "# Tools\n\n**Saws**"), "md", "pdf"),
        (*inside("**accept** or refuse", "accept or refuse"), "md", "txt"),
    ],
    "spacing": [
        inside("p < 0.05", "p<0.05"),
        inside("5mg", "5 mg"),
        inside("tea ,milk", "tea, milk"),
        (apart("Tools\nsaw\nfile", "")[0], " ".join(apart("Tools\nsaw\nfile", "")[0].split())),
    ],
    "line_end": [
        inside("the govern-\nment says", "the government says"),
        inside("at https://a.example/long/\npath-12 now", "at https://a.example/long/path-12 now"),
    ],
    "heading_case": [
        above("Care of the boiler", "CARE OF THE BOILER"),
        above("# Care of the boiler", "# Care Of The Boiler"),
        inside("METHODS: We asked. RESULTS: Few came.", "Methods: We asked. Results: Few came."),
    ],
    "closing_punctuation": [inside("Aims: We asked. Results: Few came.", "Aims We asked. Results Few came.")],
    "respelt_figure": [
        inside("1,000", "1000"),
        inside("March 3rd, 2024", "2024-03-03"),
        inside("25/12/2024", "25 Dec 2024"),
        (*apart("1. first\n1. second", "1. first\n2. second"), "md", "html"),
    ],
    "raised_text": [
        (*inside("HbA<sub>1c</sub>", "HbA1c"), "html", "txt"),
        inside("H<sub>2</sub>O<sub>2</sub>", "H2O2"),
        inside("ApoE<sup>-/-</sup> mice", "ApoE(-/-) mice"),
        inside("free Ca(2+) ions", "free Ca2+ ions"),
        inside("10(6) or 10(7) cells", "10<sup>6</sup> or 10<sup>7</sup> cells"),
        inside("the 4^{th} day", "the 4th day"),
    ],
    "contraction": [inside("don't", "do not"), inside("can’t", "cannot"), inside("won't", "will not")],
    "link_target": [
        inside("https://a.example/p?id=1&utm_source=mail", "https://a.example/p?id=1"),
        inside("https://a.example/p?utm_source=a,b#top", "https://a.example/p#top"),
        (*inside("[guide](/guide.md#top)", "[guide](/guide.html#top)"), "md", "html"),
        inside("[guide](https://a.example) or [map](https://b.example)", "guide or map"),
        (*inside("[guide](https://a.example)", "guide"), "md", "txt"),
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
        above("Home | About us | Contact", ""),
        above(SHARED_MENU, ""),
    ],
    "copyright_notice": [
        below("© 2024 Acme Ltd. All rights reserved.", ""),
        below("Copyright © 2015 The Authors. Published by Quay Press B.V.", ""),
        printed("ACME CORPORATION\nPage {}", ""),
    ],
    "not_in_format": [
        (*above("---\nweight: 3\n---", ""), "md", "html"),
        (*apart("<!-- more -->", ""), "md", "pdf"),
        (*apart("```\nname \tport\n```", "```\nname    port\n```"), "md", "html"),
        (*below("", "\n![colours of code](highlighted:1f)"), "md", "pdf"),
        (*inside("a \\! sign", "a ! sign"), "md", "html"),
        (*apart("```\nget north-quay\n```", "get north-\nquay"), "md", "pdf"),
    ],
    "site_footer": [(*below("", f"\n<footer>\n\n{SHARED_FOOTER}"), "md", "html")],
    "built_from_source": [
        (*inside("see [](ref:set_up) now", "see [First steps](start.html#set-up) now"), "rst", "html"),
        (*apart("## Fares\n\n## Tolls", "## 2.1. Fares\n\n## 2.2. Tolls"), "rst", "html"),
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
    above("# convert mb to gb now", "# Convert Mb to Gb now"),
    above("DRAFT", ""),
    above("Soy | Milk | Egg", ""),
    above("---\nweight: 3\n---", ""),
    (*above("---\ndraft: true\n---", ""), "md", "html"),
    (*above("---\nweight: 3\nexpires: soon\n---", ""), "md", "html"),
    below("May contain sesame.", ""),
    (*below("", "\n<footer>\n\nMay contain sesame."), "md", "html"),
    (*below("", "\n<footer>\n\n© 2024 Quay Ltd. Draft."), "md", "html"),
    (*below("", f"\n<footer>\n\n{SHARED_FOOTER}"), "html", "html"),
    (*below("", "\n<footer>\n\n© 2024 Quay Ltd. Write to Ann."), "md", "html"),
    (*below("", "\nBring cash.\n\n<footer>\n\n© 2024 Quay Ltd."), "md", "html"),
    (*inside("see [](ref:set-up) now", "see [Last steps](start.html#tear-down) now"), "rst", "html"),
    (*apart("## 2.2. Fares", "## 2.1. Fares"), "rst", "html"),
    (*inside("[guide](g.md)", "[guide](https://a.example/big.md)"), "md", "pdf"),
    (*apart("![colours of code](highlighted:1f)", "![colours of code](highlighted:2e)"), "pdf", "pdf"),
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
    printed("Page {} of 3", "Page {} of 4"),
    printed("Recalled\n{}", ""),
    printed("Contains Peanuts | Page {}", ""),
    printed("DRAFT | Page {}", ""),
    printed("Superseded\n{}", ""),
    printed("Acme | Page {}", "Apex | Page {}"),
    printed("Keep away from water\n{}", ""),
    printed("Staff Handbook | Page {}", ""),
    above("Home > Guides > Recalls", ""),
]
# Held pairs, by the kind of difference of which one yes settles them all. A yes to no kind covers those under None.
SETTLED = {
    "a word is misspelt on one side": [inside("we recieve it", "we receive it"), inside("it ocurred", "it occurred")],
    "one side joins words that the other parts by a hyphen or a space": [
        inside("fructosefed", "fructose-fed"),
        inside("after 5-weeks", "after 5 weeks"),
        inside("the mousemodel", "the mouse model"),
    ],
    'only one side has the label of a section, such as "Methods:"': [inside("Results: Few came.", "Few came.")],
    "a Greek letter is spelt out on one side": [inside("the betaGAL gene", "the bGAL gene")],
    'only one side ends in the copyright of an author "et al", and then "Free to share."': [
        below("© 2015 Quay et al. Free to share.", ""),
    ],
    "the prefix micro is written another way": [inside("5 microg", "5 mug")],
    "raised or lowered text is written another way": [inside("HbA<sub>1c</sub>", "HbA1c")],
    "only one side has a link": [inside("[guide](https://a.example)", "guide")],
    "only one side marks some text as code": [inside("press `go`", "press go")],
    "only one side has a line break": [apart("Tools\nsaw\nfile", "Tools saw\nfile")],
    "only one side has some emphasis": [inside("**very** safe", "very safe")],
    "only one side has some punctuation": [inside("red, and", "red and"), below("That is all.", "That is all")],
    "only one side has some spacing": [inside("dose- dependent", "dose-dependent")],
    "the sides differ in case": [inside("of Diabetes in", "of diabetes in")],
    "one side is in capitals": [(LEAVE, LEAVE.upper())],
    None: [
        *(inside("add the alkene", "add the alkyne"), inside("the silicone seal", "the silicon seal")),
        *(inside("un-ionized", "unionized"), inside("a typical", "atypical"), inside("is now here", "is nowhere")),
        *(inside("Warning: Few came.", "Few came."), inside("5 microg", "5 microm"), inside("USD(450)", "USD450")),
        *(inside("10<sup>2</sup>", "102"), inside("at - 20 C", "at -20 C"), inside("rated BBB- now", "rated BBB now")),
        *(
            inside("of CO in", "of Co in"),
            inside("safe?", "safe."),
            inside("`a, b`", "`a b`"),
            inside("x < y", "x > y"),
        ),
        *(inside("**$40** or $60", "$40 or $60"), apart("fever no\ncough", "fever\nno cough")),
        *(below("© 2024 Acme Recalled", ""), above("A 5 MW PLANT FOR THE TOWN", "A 5 mW plant for the town")),
        inside("OF 5 MM AND", "OF 5 mm AND"),
        *(inside("the alphaGAL gene", "the bGAL gene"), inside("is alpha blocker", "is a blocker")),
        inside("take 5-10 now", "take 510 now"),
    ],
}

TOKENS = ["BBB", "X200", "20 °C", "$40", "5 mW", "max_size", "14-22-1087", "ann@a.example", "v2.4", "/etc/hosts"]
# One edit of each kind that some excuse covers. {} is a protected token.
EDITS = [
    *[("{}-", "{}"), ("{}.", "{}"), ("{}!", "{}."), ("{}:", "{}"), ("– {}", "–{}"), ("- {}", "-{}"), ("**{}**", "{}")],
    *[
        ("`{}`", "{}"),
        ("{}®", "{}"),
        ("{}(2)", "{}2"),
        ("{}-\nfree", "{}free"),
        ("[{}](/a)", "{}"),
        ("{}\nno", "{} no"),
    ],
]
SETTINGS = {
    "prose": "Ask for {}",
    "list": "- Sign the book.\n- Ask for {}\n- Shut the gate.",
    "code": "import os\nvalue = read({})\nprint(value)",
    "fence": "```\nask for {}\n```",
}
CONVERSIONS = {
    "re-wrap": lambda text, draw: rewrapped(text, draw.randint(30, 110)),
    "smart quotes": lambda text, draw: re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’"),
    "bullets": lambda text, draw: text.replace("\n- ", draw.choice(["\n* ", "\n• "])),
    "strip emphasis": lambda text, draw: text.replace("*", ""),
}


def rewrapped(text, width):
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent="  " * line.startswith("- ")) for line in text.split("\n")
    )


def marked_page(draw):
    """Paragraphs and a list, with protected tokens, and with quotes and emphasis around any words."""
    blocks = []
    for text in draw.sample([RUNBOOK, NOTICE, LEAVE], 3):
        parts = text.split(" ")
        parts.insert(draw.randrange(1, 9), draw.choice(TOKENS))
        places = [at for at, part in enumerate(parts) if part.isalnum()]
        for at, mark in zip(draw.sample(places, 3), ['"', "**", "*"], strict=True):
            parts[at] = mark + parts[at] + mark
        blocks.append(" ".join(parts))
    items = "\n".join(f"- Bring the driver's {draw.choice(TOKENS)} form along" for _ in range(draw.randint(2, 5)))
    blocks.insert(draw.randint(1, 3), items)
    return "# Notes for the depot\n\n" + "\n\n".join(blocks)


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
    """For each pair of texts, with their formats or none, its rows of `judged_differences`."""
    models = Models(demo)
    functions.register(models.connection)
    models.fill("boilerplate_lines", pa.table({"line": [SHARED_MENU, SHARED_FOOTER]}))

    def rows_of(pairs):
        rows = [dict(zip(["a", "b", "a_format", "b_format"], [*pair, "", ""], strict=False)) for pair in pairs]
        models.connection.register("made_up", pa.Table.from_pylist([row | {"n": n} for n, row in enumerate(rows)]))
        for table, query in {
            "compared_pairs": "select n::varchar as a_chunk, '' as b_chunk, n::ubigint as diff_key, "
            "'a.' || a_format as a_doc_id, 'b.' || b_format as b_doc_id from made_up",
            "alignments": "select n::ubigint as diff_key, neardup_align(a, b) as alignment from made_up",
            "ranked_documents": "select distinct 'b.' || b_format doc_id, 'parental leave' as title_key from made_up "
            "union all by name from (values ('a.first', 1), ('b.first', 2)) as given (doc_id, keeper_rank)",
        }.items():
            models.fill(table, models.connection.sql(query).to_arrow_table())
        found = [[] for _ in pairs]
        for row in models.build("differences", "judged_differences"):
            assert (row["excuse"] is None) == bool(row["cause"]) == (row["ground"] is None)
            assert not (row["ground"] == "systematic" and row["protected_token"])
            found[int(row["a_chunk"])].append(row)
        return found

    return rows_of


def swapped(pair):
    return (pair[1], pair[0], *pair[:1:-1])


def held(rows):
    return [row for row in rows if not row["excuse"]]


def merging(judge, pairs):
    return [pair for pair, rows in zip(pairs, judge(pairs), strict=True) if not held(rows)]


def staying(judge, pairs):
    found = zip(pairs, judge(pairs), strict=True)
    return [(pair, held(rows)[0]["exact_cause"]) for pair, rows in found if held(rows)]


def test_each_excuse_covers_its_kind(judge):
    cases = [(excuse, pair) for excuse, pairs in EXCUSED.items() for pair in pairs]
    cases += [(excuse, swapped(pair)) for excuse, pair in cases if excuse != "title_line"]
    found = zip(cases, judge([pair for _, pair in cases]), strict=True)
    assert [case for case, rows in found if held(rows) or case[0] not in [row["excuse"] for row in rows]] == []


def test_addresses_are_lost_only_from_the_side_that_is_dropped(judge):
    linked = (*inside("[pay](https://a.example) and [sign](https://b.example)", "pay and sign"), "first", "first")
    assert merging(judge, [linked, swapped(linked)]) == [linked]


def test_copies_in_any_script_are_excused(judge):
    assert staying(judge, [*COPIES, *map(swapped, COPIES)]) == []


def test_nothing_excuses_a_real_difference(judge):
    assert merging(judge, [*HELD, *DIFFERENT, *map(swapped, DIFFERENT)]) == []


def test_a_yes_to_one_kind_settles_what_has_no_ground_and_covers_no_changed_fact(judge):
    cases = [(cause, pair) for cause, pairs in SETTLED.items() for pair in pairs]
    for (cause, pair), rows in zip(cases, judge([pair for _, pair in cases]), strict=True):
        kinds = {row["general_cause"] if row["is_plain"] else None for row in held(rows)}
        assert kinds == {cause} if cause else None in kinds, pair


def test_a_yes_to_a_mark_covers_none_in_a_figure_a_sign_or_a_word(judge):
    pairs = [("Aims-: few", "Aims: few"), ("at -20 C", "at 20 C"), ("rated BBB- now", "rated BBB now")]
    pairs += [("we re-sign it", "we resign it"), ("at -5 C", "at 5 C")]
    causes = [row["exact_cause"] for rows in judge([inside(*pair) for pair in pairs]) for row in held(rows)]
    assert len(set(causes)) == len(causes) == len(pairs), causes


def test_one_edit_beside_a_protected_token_is_held(judge):
    draw = random.Random(0)
    pairs = [
        apart(*(setting.format(side.format(token)) for side in edit))
        for setting in SETTINGS.values()
        for edit in EDITS
        for token in draw.sample(TOKENS, 5)
    ]
    assert merging(judge, pairs) == []


def test_one_conversion_of_a_whole_text_is_excused(judge):
    draw = random.Random(0)
    pages = [marked_page(draw) for _ in range(30)]
    pairs = [(page, convert(page, draw)) for page in pages for convert in CONVERSIONS.values()]
    assert all(a != b for a, b in pairs)
    assert staying(judge, pairs) == []


def test_wrapping_is_no_difference_but_for_a_line_end(judge):
    text = f"{RUNBOOK} It is due on 3 March 2024. Steps 1 to 4. More well-known words - 17 in all - follow here."
    found = judge([(text, textwrap.fill(text, width)) for width in range(20, 90)])
    assert {row["excuse"] for rows in found for row in rows} <= {"line_end"}


@pytest.mark.parametrize(
    "lines",
    [
        "Boat has a life raft on board: no\nflares older than three years\nCrew have signed the muster list\n"
        "The harbour master checked this form before the crossing.",
        "route,vessel,berth,seats,checked by\n14,Northern Star Isles,east,90\n20 Island Queen,Coast Co,west,75\n"
        "All of the routes were reviewed by the pilots in spring.",
        "UPDATE ferry_bookings SET fare = 0 -- staff only\nWHERE passenger_kind = 'staff' AND season = 2;\n"
        "SELECT count(*) FROM ferry_bookings; -- That is all.",
    ],
)
def test_entries_and_code_are_not_wrapped_prose_however_full_their_lines(judge, lines):
    assert merging(judge, [(lines, lines.replace("\n", " ", 1))]) == []


def test_the_quick_proof_of_rewrapping_passes_only_what_aligning_would():
    texts = [side for pair in [*HELD, *DIFFERENT] for side in pair[:2]]
    pairs = [(text, rewrapped(text, 72)) for text in texts[::7]] + [pair[:2] for pair in [*HELD, *DIFFERENT]]
    proved = [pair for pair in pairs if prose_lines.is_rewrapped(*pair)]
    assert len(proved) > 50
    assert [pair for pair in proved if compare(*map(Text, pair))["differences"]] == []


def test_any_one_edit_is_held_or_has_a_named_excuse(judge):
    marks = "- **Bring** a [map](/map.md)\n\n| a | b |\n| 1 | 2 |\n\n```\nx = y\n```"
    page = f"# Field notes\n\n{NOTICE}\n\n{marks}\n\n{LEAVE}"
    edits = [text for seed in range(600) if (text := edited(page, seed)).split() != page.split()]
    found = judge([(page, text) for text in edits])
    assert all(found)
    assert sum(bool(held(rows)) for rows in found) > 0.95 * len(found)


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
