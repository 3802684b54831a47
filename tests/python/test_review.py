"""Review and labelling from the first question to the tables, with real servers, Chromium and dbt."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pyarrow as pa
from playwright.sync_api import expect

from browser import answer, chromium, open_page
from compiled import Models
from neardup.label_uses import LABEL_COUNTS
from sheets import read, write
from sittings import logged
from writing import article, documents, prose

FOOTER, BANNER = 'only one side has "Sent from my phone"', 'only one side has "DRAFT"'
MARKUP = "<img src=x onerror='window.wasRun = true'> {{ 1 }} =1+1"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


def changed(text, place, word):
    words = text.split(" ")
    return " ".join([*words[:place], word, *words[place + 1 :]])


def pair(name, edit, **columns):
    return documents(name, [prose(name, 80), edit(prose(name, 80))], **columns)


def with_footer(text):
    return f"{text}\n\nSent from my phone"


def with_banner(text):
    return f"DRAFT\n\n{text}"


def with_aside(text):
    return text.replace(". ", ". As always. ", 1)


GUIDE = article("guide", 3)
CORPUS = [
    *(row for number in range(4) for row in pair(f"footer{number}", with_footer)),
    *(row for number in range(4) for row in pair(f"banner{number}", with_banner)),
    # The last two exclude each other, and each is held with the first.
    *documents("guide", [GUIDE, changed(GUIDE, 25, "12"), changed(GUIDE, 25, "40")]),
    *pair("chosen", lambda text: changed(text, 25, "otherwise"), title=MARKUP),
    *({"doc_id": title, "title": title, "text": prose("titled", 80)} for title in ("X200", "X200 manual", "X300")),
    *(row for number in range(24) for row in pair(f"swap{number}", lambda text: changed(text, 25, "otherwise"))),
    *(row for number in range(34) for row in pair(f"aside{number}", with_aside)),
]


def questions(neardup):
    assert neardup("review", "--to", neardup.folder / "questions.csv").status == 0
    return read(neardup.folder / "questions.csv")


def about(rows, a_id, b_id):
    [row] = [row for row in rows if (row["level"], row["a_doc_id"], row["b_doc_id"]) == ("document", a_id, b_id)]
    return row


def sampled(neardup, *options):
    assert neardup("sample", "--to", neardup.folder / "sample.csv", *options).status == 0
    return read(neardup.folder / "sample.csv")


def labelled_by_two(rows, agreements):
    """Yes would merge a pair, so they take pairs of no other interest."""
    first = [row | {"labeller": "first", "is_duplicate": number % 2} for number, row in enumerate(rows)]
    second = [
        row | {"labeller": "second", "is_duplicate": (number + (number >= agreements)) % 2}
        for number, row in enumerate(rows)
    ]
    return first + second


@contextmanager
def served(neardup, labeller):
    """The address of a `neardup review`, which is killed afterwards."""
    command = [sys.executable, "-m", "neardup", "review", "-w", neardup.root, "--labeller", labeller, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def press(page, name):
    """Reach a button with Tab, and press it."""
    button = page.get_by_role("button", name=name).first
    expect(button).to_be_enabled()
    for _ in range(40):
        page.keyboard.press("Tab")
        if button.evaluate("button => button === document.activeElement"):
            return page.keyboard.press("Enter")
    raise AssertionError(f"Tab never reaches {name}")


def answer_through_a_file(neardup):
    rows = questions(neardup)
    assert [row["level"] for row in rows] == sorted((row["level"] for row in rows), key=["cause", "document"].index)
    assert {FOOTER, BANNER} <= {row["cause"] for row in rows if row["level"] == "cause"}
    assert {row["is_duplicate"] for row in rows} == {""}
    approved = [("guide/0", "guide/1"), ("guide/0", "guide/2"), ("X200", "X200 manual"), ("banner0/0", "banner0/1")]
    given = [about(rows, *ids) | {"is_duplicate": "Y"} for ids in approved]
    given.append(about(rows, "footer0/0", "footer0/1") | {"is_duplicate": "FALSE"})

    bad = neardup("review", "--from", write(neardup.folder / "bad.csv", [*given, rows[0] | {"is_duplicate": "later"}]))
    assert (bad.status, "row 7" in bad.err, logged(neardup.root / "state", "override")) == (2, True, [])
    bare = [{name: row[name] for name in ("level", "a_doc_id", "b_doc_id", "cause", "is_duplicate")} for row in given]
    path = write(neardup.folder / "answers.csv", bare)
    assert "not stored yet" in neardup("review", "--to", path, "--labeller", "first").err
    assert "Stored 5 new answers" in neardup("review", "--from", path, "--labeller", "first").out
    assert "Stored 0 new answers" in neardup("review", "--from", path, "--labeller", "first").out
    return rows


def answer_on_two_pages(neardup, browser, rows):
    keys = {row["cause"]: row["key"] for row in rows if row["level"] == "cause"}
    with (
        served(neardup, "first") as first_url,
        served(neardup, "second") as second_url,
        open_page(f"{first_url}#mode=review&key={keys[FOOTER]}", browser, viewport=DESKTOP) as first,
        open_page(
            f"{second_url}#mode=review&key={keys[BANNER]}", browser, viewport=PHONE, color_scheme="dark"
        ) as second,
    ):
        expect(first.page.locator("#why p").first).to_have_text(f"Found in 3 pairs: {FOOTER}")
        expect(second.page.locator(".text mark").nth(1)).to_have_text("DRAFT")
        assert second.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        press(first.page, "Yes")
        second.page.get_by_role("button", name="No").click()
        for tab in (first, second):
            expect(tab.page.locator("#message")).to_contain_text("Saved")
            tab.page.reload()
            expect(tab.page.locator("#given-list")).to_contain_text(re.compile("Sent from my phone|DRAFT"))

    key = about(rows, "chosen/0", "chosen/1")["key"]
    with served(neardup, "first") as url, open_page(f"{url}#mode=review&key={key}", browser, viewport=PHONE) as tab:
        expect(tab.page.locator("h3").first).to_contain_text(MARKUP)
        tab.page.keyboard.press("k")
        expect(tab.page.locator("#forecast")).to_contain_text("Drops the document chosen/0")
        answer(tab.page, "y")
        assert (tab.page.evaluate("window.wasRun"), tab.errors) == (None, [])


def rebuild_from_the_page(neardup, browser):
    with served(neardup, "first") as url, open_page(f"{url}#mode=answers", browser, color_scheme="dark") as tab:
        expect(tab.page.locator("#build-title")).to_contain_text("published nothing")
        tab.page.keyboard.press("r")
        expect(tab.page.locator("#build-title")).to_have_text(re.compile("Rebuilt|failed"))
        expect(tab.page.locator("#build-output")).to_contain_text("dropped")
        expect(tab.page.locator("#given-list")).to_contain_text("chosen/0 is dropped for chosen/1.")
        expect(tab.page.locator("#given-list")).to_contain_text(
            "It held 3 pairs when it was answered. Excusing it drops 3 documents."
        )
        expect(tab.page.locator("#rebuild .count")).to_be_hidden()
        tab.page.get_by_role("searchbox").fill("footer2/1")
        expect(tab.page.locator("#given-list li")).to_have_text([re.compile("Sent from my phone")])
        press(tab.page, "Change")
        expect(tab.page.locator(".text mark", has_text="Sent from my phone").first).to_be_visible()
        tab.page.go_back()
        tab.page.get_by_role("searchbox").fill("X200")
        expect(tab.page.locator("#given-list li")).to_have_text([re.compile("X200")])
        press(tab.page, "Withdraw")
        expect(tab.page.locator("#rebuild .count")).to_have_text("1 new")
        assert tab.errors == []


def assert_answers_are_explained(neardup):
    when = r", on \d{4}-\d\d-\d\d at \d\d:\d\d UTC: "
    for ids, expected in {
        ("footer0/1",): f"first answered no in review{when}footer0/0 and footer0/1",
        ("footer1/1",): f"first answered that this is harmless{when}{FOOTER}",
        ("banner1/0",): f"second answered that this matters{when}{BANNER}",
        ("banner1/0", "banner1/1"): f"second answered that this matters{when}{BANNER}",
        ("swap0/1",): "second labelled these distinct: swap0/0",
    }.items():
        assert re.search(expected, " ".join(neardup("explain", *ids).out.split()))
    assert json.loads(neardup("explain", "footer1/1", "banner1/0", "--json").out)["answers"] == []


def test_every_answer_reaches_the_tables(neardup):
    texts = {row["doc_id"]: row["text"] for row in CORPUS}
    unclear = [{f"{side}_text": texts[f"swap{number}/{n}"] for n, side in enumerate("ab")} for number in range(12)]
    labels = write(neardup.folder / "labels.csv", labelled_by_two(unclear, agreements=6))
    failed = neardup.run(CORPUS, "--quick", "--labels", labels, status=1)
    assert "--clarify" in failed.err
    assert (
        failed.rows("from item_fates where fate != 'kept' and not starts_with(doc_id, 'swap') and level = 'document'")
        == []
    )
    rows = answer_through_a_file(neardup)

    # The next build, which the page starts, repeats this command and so reads this file again.
    sample = sampled(neardup, "--clarify", "One word is enough to differ.")
    swaps, asides = ([row for row in sample if kind in row["a_doc_id"]] for kind in ("swap", "aside"))
    assert len(asides) == 30
    harmless = [row | {"labeller": "first", "is_duplicate": 1} for row in asides]
    write(labels, labelled_by_two(swaps[:12], agreements=12) + harmless)

    with chromium() as browser:
        answer_on_two_pages(neardup, browser, rows)
        rebuild_from_the_page(neardup, browser)
    built = neardup("explain", "chosen/0", "--json")
    assert built.rows("select round, kappa, is_tested from labeller_agreement order by round") == [
        {"round": 1, "kappa": 0, "is_tested": False},
        {"round": 2, "kappa": 1, "is_tested": True},
    ]
    dropped = {"footer1/1", "footer2/1", "footer3/1", "banner0/1", "guide/1", "guide/2", "chosen/0", "X200 manual"}
    # Thirty clean labels release every edit of their kind, also the four that nobody saw.
    dropped |= {f"aside{number}/1" for number in range(34)}
    assert {doc_id for doc_id in texts if "swap" not in doc_id} - built.kept() == dropped
    assert built.column("select distinct reason from verdicts where decided_by = 'edit kind' and level = 'chunk'") == [
        "labels show that text added inside is harmless here"
    ]
    assert built.rows("from kept_chunks where doc_id = 'footer0/1'") != []
    assert built.rows("from held_pairs where is_asked and regexp_matches(a_id, '^(footer|banner|guide)')") == []
    explained = json.loads(built.out)
    assert re.fullmatch(r"approved by first on \d{4}-\d\d-\d\d at \d\d:\d\d UTC", explained["reason"])
    assert explained["keeper_reason"] == "it was chosen in review"
    assert_answers_are_explained(neardup)

    [excuse] = built.value("select excuses from merge_explanations where dropped_id = 'footer1/1'")
    assert re.search(f"first answered yes on .* to: {FOOTER}", excuse["example"])

    # A row of the old sheet outweighs the cause that has merged its pair since, and a label outweighs an approval.
    late = write(neardup.folder / "late.csv", [about(rows, "footer3/0", "footer3/1") | {"is_duplicate": "no"}])
    assert "not stored yet" in neardup("review", "--to", late).err
    assert "Stored 1 new answer" in neardup("review", "--from", late).out
    write(labels, [{"a_text": texts["chosen/0"], "b_text": texts["chosen/1"], "labeller": "first", "is_duplicate": 0}])

    # Exported, the answers about causes do the same for new documents. The withdrawn answer no longer holds.
    assert neardup("review", "--export", neardup.folder / "sql").status == 0
    options = ["--excuses", neardup.folder / "sql/excuses", "--skip-excuse", "harmless_cause"]
    options += ["--rules", neardup.folder / "sql/rules", "--skip-rule", "cause_matters"]
    later = [*pair("later", with_footer), *pair("draft", with_banner), *pair("loud", str.upper)]
    built = neardup.run(CORPUS + later, "--quick", "--labels", labels, *options)
    assert (len(built.kept("footer3")), len(built.kept("chosen"))) == (2, 2)
    assert built.value("select causes from held_pairs where a_id = 'loud/0'") == [["one side is in capitals"]]
    conflict = "approved by first .* outweighs that .labelled distinct"
    assert re.search(conflict, " ".join(neardup("explain", "chosen/0", "chosen/1").out.split()))
    assert (built.kept("later"), len(built.kept("X")), built.kept("banner0")) == ({"later/0"}, 3, {"banner0/0"})
    assert built.value("select decision from document_decisions where a_doc_id = 'draft/0'") == "exclude"


def test_merges_that_labels_found_wrong_are_counted_apart():
    given = """
        create table label_scores as
        select range as pair_key, range >= 3 as is_duplicate, if(is_duplicate, 'duplicate', 'distinct') as consensus,
            true as is_from_corpus, true as is_counted, 'chunk' as level, 'lexical' as stratum_kind
        from range(13);
    """
    assert duckdb.connect().execute(given + LABEL_COUNTS).fetchall() == [
        ("checking merges that need no threshold", 10),
        ("undoing merges that needed no threshold and were wrong", 3),
    ]


def test_a_passage_pair_is_asked_unless_it_is_distant_and_both_sides_have_a_closer_match(demo):
    scores = {"ab": 0.85, "cd": 0.95, "ce": 0.8, "ac": 0.8, "bd": 0.78, "ad": 0.76}
    names, models = sorted(set("".join(scores))), Models(demo)
    tables = {
        "verdicts": [
            {"a_chunk": a, "b_chunk": b, "a_doc_id": a, "b_doc_id": b, "pair_key": a + b, "score": score}
            | {"a_id": a, "b_id": b, "pair_id": int(a + b, 16), "document_pair_id": int(a + b, 16)}
            | {"level": "chunk", "rung": "semantic", "decision": "review"}
            for (a, b), score in scores.items()
        ],
        "pair_evidence": [{"pair_id": int(a + b, 16), "is_same_wording": a + b == "ad"} for a, b in scores],
        "item_fates": [{"level": "chunk", "item_id": name, "doc_id": name, "fate": "kept"} for name in names],
        "ranked_documents": [{"doc_id": name, "is_reference": False, "keeper_rank": ord(name)} for name in names],
        "search_floor": [{"close_score": 0.9}],
    }
    for name, rows in tables.items():
        models.fill(name, pa.Table.from_pylist(rows))

    def not_asked():
        return {row["a_id"] + row["b_id"] for row in models.build("held_pairs") if not row["is_asked"]}

    assert not_asked() == {"ac", "bd"}
    models.fill("thresholds", pa.Table.from_pylist([{"level": "chunk", "review_threshold": 0.8}]))
    assert not_asked() == {"bd"}
