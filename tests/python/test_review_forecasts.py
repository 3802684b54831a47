"""What the review page says will happen is what the next build does."""

import random
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import answer, chromium, rebuild, sitting
from neardup.labelling.desk import Desk, Place
from neardup.labelling.rebuilding import Rebuilder
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.labels.store import CAUSES, OVERRIDES, open_store
from pipeline import Built, CommandLine
from writing import documents, prose

FOOTER = 'only one side has "Sent from my phone"'
TITLE = "a word of the title has no capitals on one side"
REVIEW, ANSWERS = Place("review"), Place("answers")
TABLES = ("kept_documents", "kept_chunks", "document_groups", "groups", "item_fates", "document_decisions")


def edited(text, word, place=25):
    words = text.split(" ")
    return " ".join([*words[:place], word, *words[place + 1 :]])


def wrapped(text):
    return text.replace(". ", ".\n")


def with_passages(name, *passages):
    """A document that has little else in common with any other."""
    return "\n\n".join([prose(f"{name} before", 130), *passages, prose(f"{name} after", 130)])


def indented(depth):
    """A block of code in which one line stands at some depth."""
    lines = [f"  {word}: on" for word in prose("code", 60).lower().replace(".", "").split()]
    return "\n".join(["```", *lines[:30], " " * depth + "admin: on", *lines[30:], "```"])


TITLES = [
    ("Care in stage iv disease", "Care in stage IV disease"),
    ("Doses of vitamin k for cats", "Doses of vitamin K for cats"),
    ("Levels of Co in the shed", "Levels of CO in the shed"),
    ("Wiring the 5 mw unit", "Wiring the 5 MW unit"),
]
PAGE, NOTE, SHARED, TWICE = prose("page", 80), prose("note", 80), prose("shared", 130), prose("twice", 130)
HOST = with_passages("host", edited(SHARED, "otherwise"))
CORPUS = [
    # The first and the last differ in a figure, so only the second is held with either.
    *documents("page", [edited(PAGE, "12"), PAGE, edited(PAGE, "40")]),
    *documents("note", [edited(NOTE, "quietly"), NOTE, wrapped(edited(NOTE, "loudly", 55)), NOTE, wrapped(NOTE)]),
    *(
        row
        for number, text in enumerate(prose(f"mail {number}", 80) for number in range(4))
        for row in documents(
            f"mail{number}", [text, f"{edited(text, 'also') if number == 3 else text}\n\nSent from my phone"]
        )
    ),
    # The second one's passage stands in for that of its dropped copy.
    *documents("passage", [with_passages("guest", SHARED), HOST, wrapped(HOST)]),
    # The last has both passages, so their groups can never be one.
    *documents(
        "twice",
        [
            with_passages("one", TWICE),
            with_passages("other", edited(TWICE, "slowly")),
            with_passages("both", TWICE, prose("between", 130), edited(TWICE, "slowly")),
        ],
    ),
    *documents("indent", [with_passages(f"indent {n}", indented(depth)) for n, depth in enumerate((2, 2, 4, 0))]),
    *(
        {"doc_id": f"title{number}/{side}", "title": title, "text": prose(f"title {number}", 80)}
        for number, titles in enumerate(TITLES)
        for side, title in enumerate(titles)
    ),
]
# It comes after the first run, so its id alone must never make it a keeper.
LATE_COPY = {"doc_id": "mail0/0 late", "family": "mail0", "text": f"{prose('mail 0', 80)}\n\nSent from my phone"}


@pytest.fixture(scope="module")
def unanswered(tmp_path_factory):
    neardup = CommandLine(tmp_path_factory.mktemp("unanswered"))
    neardup.run(CORPUS, "--quick")
    return neardup.run([*CORPUS, LATE_COPY], "--quick")


@pytest.fixture
def built(unanswered, neardup):
    return Built(Path(shutil.copytree(unanswered.root, neardup.root)))


def tables(built):
    return {name: built.rows(f"from {name} order by all") for name in (*TABLES, "held_pairs", "held_causes")}


def asked(built):
    return built.value("select count(*) from held_pairs where is_asked")


def ask(page, key):
    """Bring up a question, and give the forecast of a yes."""
    page.goto(f"{page.url.partition('#')[0]}#mode=review&key={key}")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    return forecast(page)


def forecast(page):
    expect(page.locator("#forecast")).to_contain_text("Yes")
    expect(page.locator("#forecast")).not_to_contain_text("working it out")
    return page.locator("#forecast p").first.text_content().removeprefix("Yes: ")


def keys(built):
    """The questions of the last build, by their cause or their two documents."""
    waiting = Rebuilder(Workspace(built.root)).read().questions.waiting
    return {each.get("cause") or (each["a_doc_id"], each["b_doc_id"]): key for key, each in waiting.items()}


def entry(page, search):
    page.get_by_role("button", name="Answers").click()
    page.get_by_role("searchbox").fill(search)
    expect(page.locator("#given-list > li")).to_have_count(1)
    return page.locator("#given-list > li")


def test_answers_on_the_page_do_what_it_said(built, unanswered):
    questions, log = keys(built), "select event, dropped_id from merge_log where answer_id = ? order by all"
    assert [each for each in questions if "twice" in each[0]] == []
    with chromium() as browser, sitting(built.root, browser, "first", "review") as page:
        said = ask(page, questions[FOOTER])
        assert said == "Settles 3 pairs. Drops 3 documents. Gives another keeper to 1 dropped document."
        answer(page, "y")
        rebuild(page)
        assert asked(built) == asked(unanswered) - 3
        assert unanswered.kept() - built.kept() == {"mail0/1", "mail1/1", "mail2/1"}

        ask(page, questions["page/1", "page/2"])
        page.keyboard.press("k")
        assert forecast(page) == "Drops the document page/1, and keeps page/2."
        answer(page, "y")
        said = ask(page, questions["note/0", "note/1"])
        assert said == "Drops the document note/1, and keeps note/0. Gives another keeper to 2 dropped documents."
        answer(page, "y")
        said = ask(page, questions["passage/0", "passage/1"])
        assert said == "Drops the chunk in passage/1, and keeps the one in passage/0."
        answer(page, "y")
        entry(page, "Sent from my phone").get_by_role("button", name="Withdraw").click()
        expect(page.locator("#given-list")).to_contain_text("withdrawn")
        rebuild(page)
        assert built.kept("mail") == unanswered.kept("mail")
        assert (built.kept("page"), built.kept("note")) == ({"page/0", "page/2"}, {"note/0", "note/2"})
        assert built.value("select count(*) from kept_chunks where doc_id = 'passage/1'") == 2
        expect(entry(page, "mail2/1").locator(".log")).to_contain_text(
            re.compile(r"Run 4 restored mail2/1\..*Run 3 dropped mail2/1 for mail2/0\.")
        )
        assert [list(row.values()) for row in built.rows(log, 3)] == [
            ["keeper_changed", "note/3"],
            ["keeper_changed", "note/4"],
            ["merged", "note/1"],
        ]

        said = ask(page, keys(built)["page/0", "page/1"])
        assert said == "Drops the document page/2, and keeps page/0. Gives another keeper to 1 dropped document."
        answer(page, "y")
        assert ask(page, questions[TITLE]) == "Settles 2 pairs. Drops 2 documents."
        answer(page, "y")
        [code] = (key for sides, key in questions.items() if sides[0].startswith("indent"))
        assert ask(page, code).startswith("Drops the chunk in indent/")
        assert {mark.strip() for mark in page.locator("#texts mark").all_text_contents()} == {""}
        answer(page, "y")
        rebuild(page)
        # The yes is about neither the identical copy nor the third indentation.
        assert (
            built.value("select count(*) from item_fates where doc_id like 'indent/%' and answer_id is not null") == 1
        )
        assert built.value("select count(*) from kept_chunks where contains(text, 'admin: on')") == 2
        assert unanswered.kept("title") - built.kept("title") == {"title0/1", "title1/1"}
        expect(entry(page, "page/0 page/2").locator(".effect")).to_have_text("page/2 is dropped for page/0.")
    assert built.kept("page") == {"page/0"}
    explanation = built.value("select explanation from merge_explanations where dropped_id = 'page/2'")
    assert re.search("approved by first .* against page/1, which review has put in the group of page/0", explanation)


def fates(built):
    rows = built.rows("from item_fates")
    return {(row["level"], row["item_id"]): (row["fate"], row["canonical_id"]) for row in rows}


def outcome(desk):
    with open_store(desk.work.state) as store:
        standing = store.in_force(CAUSES, OVERRIDES)
    return desk.work.forecaster.outcome(standing)


def give_an_answer(desk, draw):
    """Yes, no or unsure to any question. A yes to a pair drops something, and no yes brings a document back."""
    before = outcome(desk)
    key, question = draw.choice(sorted(before.questions.waiting.items(), key=lambda each: each[0]))
    reply, keeper_id = draw.choice(["yes"] * 4 + ["no"] * 2 + ["unsure"]), draw.choice([None, question.get("b_doc_id")])
    desk.answer(Place("review", key=key), key, reply, keeper_id)
    after = outcome(desk)
    changes = [(item.level, then.fate, now.fate) for item, (then, now) in after.since(before).items()]
    if reply == "yes":
        assert ("document", "dropped", "kept") not in changes
        assert "cause" in question or any(change[1:] == ("kept", "dropped") for change in changes), question


@pytest.mark.parametrize("seed", [0])
def test_random_answers_end_in_the_forecast_and_withdrawing_them_in_the_first_tables(built, unanswered, neardup, seed):
    draw, rebuilder = random.Random(seed), Rebuilder(Workspace(built.root))
    desk = Desk(rebuilder.read(), "first")

    def given():
        return [each["key"] for each in desk.show(ANSWERS)["answers"] if each["answer"] != "withdrawn"]

    def build_as_forecast():
        said, before = outcome(desk), fates(built)
        neardup.run([*CORPUS, LATE_COPY], "--quick")
        desk.take(rebuilder.read())
        assert fates(built) == before | {item[:2]: now[:2] for item, (_, now) in said.changes.items()}
        assert desk.work.questions.waiting.keys() == said.questions.waiting.keys()

    for _ in range(2):
        for _ in range(6):
            if given() and (draw.random() < 0.2 or not outcome(desk).questions.waiting):
                desk.withdraw(ANSWERS, draw.choice(given()), "review")
            else:
                give_an_answer(desk, draw)
        build_as_forecast()
    assert built.kept() < unanswered.kept()
    for key in given():
        desk.withdraw(ANSWERS, key, "review")
    build_as_forecast()
    assert tables(built) == tables(unanswered)
