"""Explanations, retrieval and the report on a corpus of awkward cases, and after a build of it that fails."""

import json
import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from browser import open_page
from pipeline import Built, CommandLine

MARKUP = "</script><script>window.wasRun = true</script><img src=x onerror='window.wasRun = true'>"
ESCAPE = "\x1b]0;title\x07"
KILN = (
    "Before lighting the kiln, sweep the firebox and check that every shelf rests on its props. Open the damper fully, "
    "light the pilot burner and wait for a steady blue flame. Raise the heat slowly through the morning so that damp "
    "pots can dry without cracking. When the cones begin to bend, close the damper halfway and watch the colour of the "
    "chamber through the spy hole. Shut off the gas at the main valve, brick up the ports and leave the door sealed "
    "until the next evening, however curious the students may be about their glazes."
)
HIVES = (
    "Inspect each hive on a warm, still afternoon. Puff a little smoke at the entrance, lift the lid and look for "
    "eggs, capped brood and stores of honey before you put every frame back in its place."
)
FERRY = (
    "The island ferry leaves from the north pier whenever the tide allows. Cyclists board first, then foot passengers, "
    "and drivers must stay beside their cars until the ramp is raised and the mate gives a signal."
)
ORCHARD = (
    "Prune apple trees in winter while they are dormant. Take out dead wood and crossing branches, and leave an open "
    "centre so that light and air can reach the fruit during the following summer."
)
QUERIES = ["ferry fare for cyclists", "sweep the firebox, open the damper and light the pilot burner"]


def edited(text, *words):
    for word in words:
        text = text.replace(word, "then " + word, 1)
    return text


EARLY, LATE = ("sweep", "light the", "wait for", "Raise", "close the", "watch"), ("Shut", "brick", "leave", "however")
ROWS = [
    # Each is close to the next, and the two ends are not.
    {"doc_id": "chain-a", "text": edited(KILN, *EARLY[:5])},
    {"doc_id": "chain-b", "text": KILN},
    {"doc_id": "chain-c", "text": edited(KILN, EARLY[5], *LATE)},
    {"doc_id": "markup-a", "title": MARKUP, "text": f"{HIVES} {MARKUP} {ESCAPE}"},
    {"doc_id": f"markup-b{MARKUP}{ESCAPE}", "text": f"{HIVES.upper()} {MARKUP} {ESCAPE}"},
    *({"doc_id": f"ferry-{name}", "text": FERRY + " The fare is 5 pounds."} for name in "ab"),
    *({"doc_id": f"ferry-{name}", "text": FERRY + " The fare is 7 pounds."} for name in "cd"),
    {"doc_id": "tenant-a", "scope": "a", "text": ORCHARD},
    {"doc_id": "tenant-b", "scope": "b", "text": ORCHARD},
]


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """A good run, and a copy of it in which a second build failed. Both are made once for all workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "awkward"
    with FileLock(f"{folder}.lock"):
        if not (folder / "built").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (folder / "queries.txt").write_text("\n\n".join(QUERIES))
            options = ["--skip-rule", "small_edit", "--set", "screen=on", "--set", f"queries={folder / 'queries.txt'}"]
            command = CommandLine(folder)
            command.run(ROWS, *options)
            shutil.copytree(command.root, folder / "good")
            changed = [
                row | {"priority": int(row["doc_id"] == "ferry-b")} for row in ROWS if "markup" not in row["doc_id"]
            ]
            options = ["--quick", "--skip-rule", "small_edit", "--set", "max_component=2"]
            command.run([*changed, {"doc_id": "new", "text": HIVES}], *options, status=1)
            (folder / "built").touch()
    return Built(folder / "good"), Built(folder / "workspace")


@pytest.fixture
def good(builds):
    return builds[0]


@pytest.fixture
def failed(builds):
    return builds[1]


@pytest.fixture
def answer(neardup):
    return lambda built, *ids: json.loads(neardup("explain", *ids, "--json", "-w", built.root).out)


def chunk_of(built, doc_id):
    return built.value("select chunk_id from chunks where doc_id = ?", doc_id)


def test_linkage_names_the_member_that_does_not_match(good, answer):
    given = answer(good, "chain-b", "chain-c")
    assert (given["cause"], given["decision"]) == ("linkage", "merge")
    assert good.value("select reason from refusals where level = 'document'") in given["explanation"]
    assert "chain-b is dropped for chain-a" in given["explanation"]


def test_a_pair_without_a_threshold_waits_for_review(good, answer):
    a_chunk, c_chunk = chunk_of(good, "chain-a"), chunk_of(good, "chain-c")
    given = answer(good, a_chunk, c_chunk)
    assert (given["cause"], given["decision"]) == ("score", "review")
    kept = answer(good, "chain-c")
    assert [[row["other"] for row in kept[name]] for name in ("in_review", "held_with")] == [[a_chunk], ["chain-a"]]


def test_copies_are_explained_through_their_leaders(good, answer):
    given = answer(good, chunk_of(good, "ferry-b"), chunk_of(good, "ferry-d"))
    assert given["decided_in"] == "figures_differ"
    assert "through their leader" in given["explanation"] and chunk_of(good, "ferry-a") in given["compared_as"]


def test_scopes_keep_identical_documents_apart(good, answer):
    assert answer(good, "tenant-a", "tenant-b")["decided_in"] == "other_scope"


@pytest.mark.parametrize("options", [[], ["--json"], ["markup-a"], ["chain-a"]])
def test_no_control_character_reaches_the_terminal(good, neardup, options):
    result = neardup("explain", ROWS[4]["doc_id"], *options, "-w", good.root)
    assert result.status == 0 and "title" in result.out
    assert not set(result.out) & {"\x1b", "\x07"}


def test_the_users_queries_are_searched_with_the_screen(good):
    rows = good.rows("select * from retrieval_impact order by query")
    assert [row["query"] for row in rows] == QUERIES
    assert {(row["origin"], row["searched_with"], row["loses_best_hit"]) for row in rows} == {
        ("given", "screen", False)
    }
    assert rows[0]["best_hit"].startswith("ferry") and rows[1]["best_hit"].startswith("chain")


def test_markup_in_a_document_is_shown_as_text(good):
    with open_page((good.root / "report.html").as_uri()) as tab:
        tab.page.fill("#search", "wasRun")
        expect(tab.page.locator("#entries summary b")).to_have_text([MARKUP])
        expect(tab.page.locator("#entries .text").first).to_contain_text(MARKUP)
        assert tab.page.locator("main img, main script").count() == 0
        assert tab.page.evaluate("window.wasRun") is None
        tab.page.fill("#search", "")
        tab.page.click("#next a[href='#list=review']")
        expect(tab.page.locator("#entries summary").first).to_contain_text("chain-a")
        assert (tab.errors, len(tab.requests)) == ([], 1)


def test_after_a_failed_build_explanations_are_the_last_good_runs(good, failed, answer):
    assert failed.value("select fate from item_fates where item_id = 'ferry-b'") == "kept"
    for item_id in ("ferry-b", "ferry-a", ROWS[4]["doc_id"], "markup-a"):
        before, after = answer(good, item_id), answer(failed, item_id)
        assert "published nothing" in after["note"]
        assert after | {name: before.get(name) for name in after if name.startswith(("note", "differences"))} == before
    assert answer(failed, "new")["fate"] == "unpublished"
    assert answer(failed, "ferry-a", "ferry-b")["are_together"]
    assert answer(failed, "new", "markup-a")["cause"] == "not in the input"


def test_after_a_failed_build_the_report_says_what_failed(failed):
    with open_page((failed.root / "report.html").as_uri()) as tab:
        said = tab.page.inner_text("#failures")
        for part in ("nothing was published", "largest_component_is_under_the_maximum", "chain-a", "run 1"):
            assert part in said
        assert "of 11 documents" in tab.page.inner_text("#summary")
        assert tab.errors == []
