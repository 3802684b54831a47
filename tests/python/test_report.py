"""report.html, as a plain `dbt build` of the demo wrote it, in Chromium."""

import re
import shlex
import shutil
from urllib.parse import quote

import duckdb
import pytest
from playwright.sync_api import expect

from browser import chromium, open_page
from neardup.report import write_report
from neardup.report.browser import compared
from neardup.tables import Tables
from neardup_udfs.building import finishing
from neardup_udfs.common.workspace import Workspace
from pipeline import CHECKOUT

CHARTS = ["funnel", "bands", "errors", "residuals", "components", "history"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def report(demo, browser):
    """The tests share one page."""
    with open_page((demo.root / "report.html").as_uri(), browser, viewport={"width": 1280, "height": 800}) as opened:
        yield opened


@pytest.fixture
def tab(report):
    report.page.fill("#search", "")
    report.page.click("[data-list=document]")
    expect(report.page.locator("#entries details")).to_have_count(10)
    yield report
    assert report.errors == []


def test_it_draws_every_chart_offline(demo, tab):
    for name in CHARTS:
        tab.page.wait_for_selector(f"#{name} .series *", state="attached")
    assert demo.value("select explanation from calibration_card") in tab.page.inner_text("#calibration")
    assert demo.value("select min(line) from boilerplate_lines") in tab.page.inner_text("#boilerplate")
    assert {request.partition("#")[0] for request in tab.requests} == {(demo.root / "report.html").as_uri()}


def test_the_first_screen_answers_three_questions_with_counts_that_add_up(demo, tab):
    page, [run] = tab.page, demo.rows("select * from runs")
    page.evaluate("scrollTo(0, 0)")
    for part in ("#dropped", "#safety", "#next", "#entries summary >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    said = page.inner_text("#summary")
    assert f"{run['documents_dropped']} of {run['documents']} documents" in said
    assert f"{100 * demo.value('select false_merge_bound from calibration_card'):.1f}%" in page.inner_text("#safety")
    assert not re.search("rung|lexical|semantic|threshold|jaccard|cosine|kappa|merge", said, re.IGNORECASE)

    documents, chunks, held = map(int, page.locator("#lists span").all_inner_texts())
    counts = list(map(int, page.locator("#dropped td.n").all_inner_texts()))
    assert (sum(counts[::2]), sum(counts[1::2])) == (documents, chunks)
    assert documents == run["documents_dropped"]
    assert f"had {run['chunks_dropped'] - chunks}, so {run['chunks_dropped']} of {run['chunks']}" in said
    assert f"Decide {held} held pair" in page.inner_text("#next")


def test_the_least_certain_merge_comes_first_and_search_finds_any_dropped_id(demo, tab):
    weakest = demo.value(
        "select arg_min(dropped_id, score) from merge_explanations where level = 'document' and rung = 'semantic'"
    )
    assert tab.page.inner_text("#entries summary .id") == weakest
    assert tab.page.locator("#entries .side mark").count() > 0

    chunk = demo.value("select min(dropped_id) from merge_explanations where level = 'chunk' and fate = 'dropped'")
    tab.page.fill("#search", chunk.upper())
    expect(tab.page.locator("#entries details")).to_have_count(1)
    assert chunk in tab.page.inner_text("#entries .member")

    tab.page.fill("#search", "nothing-has-this")
    expect(tab.page.locator("#entries details")).to_have_count(0)
    assert "Nothing in this list matches" in tab.page.inner_text("#coverage")


def test_a_link_opens_the_very_merge_that_was_shared(tab):
    page = tab.page
    page.locator("#entries summary").nth(3).click()
    entry = page.locator("#entries details").nth(3)
    address, shared = entry.get_by_text("Link to this merge").evaluate("link => link.href"), entry.inner_text()
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("#entries details")).to_have_count(1)
    expect(page.locator("#entries .member")).to_be_in_viewport()
    assert (page.inner_text("#entries details"), page.input_value("#search")) == (shared, "")
    page.goto(f"{address}-gone")
    expect(page.locator("#coverage")).to_contain_text("This report has no merge of")


@pytest.mark.parametrize(
    ("level", "table", "key"), [("document", "documents", "doc_id"), ("chunk", "chunks", "chunk_id")]
)
def test_search_finds_a_merge_by_text_that_its_entry_does_not_show(demo, tab, level, table, key):
    [row] = demo.rows(
        f"select dropped_id, text from merge_explanations inner join {table} as item on dropped_id = item.{key} "
        "where level = ? and fate = 'dropped' order by rung = 'semantic', length(text) desc limit 1",
        level,
    )
    tab.page.click(f"[data-list={level}]")
    tab.page.fill("#search", "nothing-has-this")
    expect(tab.page.locator("#entries details")).to_have_count(0)
    tab.page.fill("#search", " ".join(row["text"].split()[-14:]))
    expect(tab.page.locator("#entries")).to_contain_text(row["dropped_id"])


def test_every_entry_marks_what_differs_or_says_that_nothing_does(tab):
    page, notes = tab.page, set()
    for name in ("document", "chunk", "review"):
        page.click(f"[data-list={name}]")
        while page.is_visible("#more"):
            page.click("#more")
        page.eval_on_selector_all("#entries details", "entries => entries.forEach(entry => { entry.open = true })")
        expect(page.locator("#entries .member")).to_have_count(int(page.inner_text(f"[data-list={name}] span")))
        assert page.locator("#entries .member:not(:has(mark, .note))").count() == 0
        notes |= set(page.locator("#entries .note").all_inner_texts())
    assert "The two texts are identical." in notes
    assert notes <= {"The two texts are identical.", "Only the line wrapping differs."}


@pytest.mark.parametrize(
    ("a", "b", "marked"),
    [
        ("Hold the\nbutton down.", "Hold the button\r\ndown.", []),
        ("if x:\n    stop()\nrun()", "if x:\n    stop()\n    run()", ["\n", "\n    "]),
        ("One.\n\nTwo, three", "One. Two,three", ["\n\n", " ", " "]),
        ("5\u00a0kg in\nall", "5 kg in all", ["\u00a0", " "]),
        ("Hold the\nbutton", "Press the button", ["Hold", "Press"]),
    ],
)
def test_spacing_is_marked_where_nothing_else_differs_unless_it_is_wrapping(a, b, marked):
    found = compared(a, b)
    assert [text for side in "ab" for text, kind in found["diff"][side] if kind == "changed"] == marked
    assert ["".join(text for text, _ in found["diff"][side]) for side in "ab"] == [a, b]
    assert found.get("is_rewrapped", False) == (not marked)


def test_search_finds_kept_documents_by_id_and_by_the_end_of_their_text(demo, tab):
    [row] = demo.rows(
        "select doc_id, text from documents anti join document_groups using (doc_id) order by length(text) desc limit 1"
    )
    for words in (row["doc_id"], " ".join(row["text"].split()[-12:])):
        tab.page.fill("#search", "nothing-has-this")
        expect(tab.page.locator("#others .card")).to_have_count(0)
        tab.page.fill("#search", words)
        expect(tab.page.locator("#groups")).to_contain_text(row["doc_id"])


def test_a_printed_command_runs_as_it_stands(neardup, demo, tab):
    tab.page.fill("#search", demo.value("select min(dropped_id) from dropped where canonical_id is null"))
    program, *arguments = shlex.split(tab.page.inner_text("#others code"))
    assert (program, "was dropped" in neardup(*arguments).out) == ("neardup", True)


def test_back_returns_to_the_list_the_search_and_what_was_open(tab):
    page = tab.page
    page.locator("#search").press_sequentially("wiki")
    expect(page.locator("#index-coverage")).to_contain_text("more in the corpus")
    page.locator("#entries summary").nth(2).click()
    page.wait_for_selector("#entries details:nth-child(3) .member")
    before = page.inner_text("#entries")
    page.click("[data-list=review]")
    page.go_back()
    expect(page.locator("[data-list=document]")).to_have_attribute("aria-pressed", "true")
    page.reload()
    page.wait_for_selector("#entries details:nth-child(3) .member")
    assert (page.input_value("#search"), page.inner_text("#entries")) == ("wiki", before)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")


def test_the_counts_of_labels_add_up(demo, tab):
    uses = [int(line.split()[0]) for line in tab.page.locator("#label-uses li").all_inner_texts()]
    assert sum(uses) == demo.value("select count(distinct pair_key) from answers where kind = 'label'")
    assert f"{demo.value('select labelled from calibration_card')} for the threshold" in tab.page.inner_text("main")


def test_every_link_leads_to_a_section_or_a_model(tab):
    tab.page.click("#more")
    tab.page.locator("#entries summary").last.click()
    tab.page.wait_for_selector("#entries details:last-child .member")
    models = {path.stem for path in (CHECKOUT / "models").rglob("*.sql")}
    links = set(tab.page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))"))
    assert "docs.html#!/model/model.neardup.figures_differ" in links
    for link in links - {"docs.html"}:
        if link.startswith(("docs.html?id=", "#list=")):
            continue
        if link.startswith("#"):
            assert tab.page.locator(link).count() == 1
        else:
            assert link.removeprefix("docs.html#!/model/model.neardup.") in models


def test_a_dropped_id_leads_through_the_docs_to_its_excuses_sql_and_back_on_a_phone(demo, neardup, browser):
    assert neardup("report", "-w", demo.root).status == 0
    [row] = demo.rows("select * from merge_explanations where level = 'document' and len(excuses) > 0 limit 1")
    excuse = row["excuses"][0]["excuse"]
    url = f"{(demo.root / 'report.html').as_uri()}#merge={quote(row['dropped_id'])}"
    with open_page(url, browser, viewport={"width": 360, "height": 740}) as tab:
        page = tab.page
        page.wait_for_selector("#history svg", state="attached")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.locator(".member", has_text=row["dropped_id"]).get_by_text("Its rules and their SQL").first.click()
        expect(page.locator("#neardup-answer")).to_contain_text(row["explanation"])
        page.locator("#neardup-answer").get_by_role("link", name=excuse).click()
        content = page.locator(".app-content")
        expect(content.locator("tr", has_text="difference_number").first).to_contain_text("is excused")
        content.get_by_text("Compiled", exact=True).click()
        expect(content.locator("pre").first).to_contain_text('"main"."differences"')
        assert (content.bounding_box()["x"], content.bounding_box()["width"]) == (0, 360)
        page.evaluate("location.hash = '!/model/model.neardup.differences'")
        expect(content.locator("tr", has_text="difference_number").first).to_contain_text("INT")
        page.get_by_label("A dropped id").focus()
        page.locator("#neardup-answer").get_by_role("link", name=row["canonical_id"], exact=True).click()
        expect(page.locator("#search")).to_have_value(row["canonical_id"])
        page.wait_for_load_state()
        expect(page.locator("#search")).to_be_in_viewport()
        assert [request for request in tab.requests if not request.startswith(("file:", "data:"))] == []


def test_the_funnel_accounts_for_every_candidate(demo):
    steps = demo.report_data()["charts"]["funnel"]
    assert steps[0]["pairs_in"] == sum(step["pairs_decided"] for step in steps)
    assert steps[0]["pairs_in"] == demo.value("select count(*) from candidate_pairs")
    assert steps[-1]["pairs_decided"] == demo.value("select count(*) from pair_decisions where decision = 'merge'")


def test_it_is_written_when_no_table_was_built(tmp_path, browser):
    failure = {"name": "settings", "is_test": False, "message": "<b>No input</b>", "description": "", "sql": None}
    path = write_report(Tables(duckdb.connect(), [failure]), Workspace(tmp_path))
    with open_page(path.as_uri(), browser) as tab:
        assert "<b>No input</b>" in tab.page.inner_text("#failures")
        assert "No run has been published" in tab.page.inner_text("header")
        assert tab.errors == []


def test_it_stays_under_15_mb_and_says_what_it_left_out(demo, tmp_path, browser):
    with duckdb.connect(shutil.copy(demo.root / "neardup.duckdb", tmp_path)) as connection:
        # Each of these characters takes six bytes in the page.
        connection.execute(
            """
            create or replace table merge_explanations as
            select merge_explanations.* replace (
                dropped_id || number as dropped_id, canonical_id || number as canonical_id, repeat('<', 999) as title,
                repeat('<', 200) as excerpt, repeat('< a ', 300) as dropped_text, repeat('< b ', 300) as canonical_text
            )
            from merge_explanations, range(500) as copies (number)
            where fate = 'dropped';
            insert into boilerplate_lines select 'f', repeat('<', 5000), 99, 1 from range(2000);
            insert into documents by name
            select 'noise ' || line as doc_id, string_agg(to_base64(unhex(sha256(line || ' ' || word)))) as text
            from range(2000) as lines (line), range(150) as words (word)
            group by line;
            """
        )
    with duckdb.connect(tmp_path / "neardup.duckdb") as connection:
        path = write_report(Tables(connection, []), Workspace(tmp_path))
    assert path.stat().st_size < 15_000_000
    with open_page(path.as_uri(), browser) as tab:
        assert re.search(
            r"holds [\d,]+ of [\d,]+ dropped documents. The rest are left out", tab.page.inner_text("#coverage")
        )
        assert "the search covers only" in tab.page.inner_text("#index-coverage")
        assert "100 commonest" in tab.page.inner_text("#boilerplate")


def test_a_report_that_cannot_be_written_is_said_and_fails_nothing(tmp_path, capsys):
    (tmp_path / "report.html").write_text("An earlier run's report")
    finishing.report(Workspace(tmp_path), {"catalog": "memory", "schema": "gone", "failures": []}, duckdb.connect())
    assert "The report could not be written" in capsys.readouterr().err
    assert not (tmp_path / "report.html").exists()
