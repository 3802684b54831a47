import http.client
import json
import re
import signal
import subprocess
import sys
import threading
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

import sittings
from browser import answer, chromium, open_page
from neardup.labelling.desk import Desk
from neardup.labelling.server import LabellingServer
from neardup_udfs.common.errors import InputError
from neardup_udfs.labels import pair_key

MARKUP = "<script>document.title = 'ran'</script><img src=x>"
PAIRS = [(f"Restart it. {MARKUP}", f"Stop it. {MARKUP}"), ("أعد تشغيل الخادم", "أوقف تشغيل الخادم " + "x" * 300)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def work(tmp_path):
    sample = [{"a_doc_id": "a", "b_doc_id": "b", "a_text": a, "b_text": b, "weight": 2.0} for a, b in PAIRS]
    pairs = [sittings.held("one", a_doc_id=MARKUP, reason="unproven (score 0.93)")]
    return sittings.work(tmp_path, sample, pairs, f"Could either be deleted? {MARKUP}")


@pytest.fixture
def server(work):
    with LabellingServer(work, "first", "sample") as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def verdicts(work, kind="label"):
    return [record["verdict"] for record in sittings.logged(work.state.folder, kind)]


def send(server, path="/api/answer", method="POST", headers=None, **fields):
    body = {"labeller": "first", "mode": "sample", "subject": pair_key(*PAIRS[0]), "answer": "yes"} | fields
    connection = http.client.HTTPConnection(*server.server_address)
    headers = {"Content-Type": "application/json"} | (headers or {})
    connection.request(method, path, json.dumps(body) if method == "POST" else None, headers)
    with connection.getresponse() as response:
        return response


def test_a_sitting_from_first_pair_to_review(browser, server, work):
    with open_page(server.url, browser) as tab:
        page, progress = tab.page, tab.page.locator("#progress-text")
        expect(page.locator(".text").first).to_have_text(PAIRS[0][0])
        expect(page.locator("#rule")).to_have_text(work.rule)
        expect(page.locator(".text mark")).to_have_text(["Restart", "Stop"])
        for key, done in [("y", 1), ("z", 0), ("N", 1)]:
            answer(page, key)
            expect(progress).to_have_text(f"{done} of 2 answered")
        assert verdicts(work) == ["duplicate", "withdrawn", "distinct"]

        page.reload()
        expect(page.locator(".text").first).to_have_text(PAIRS[1][0])
        page.get_by_role("button", name="Unsure").click()
        expect(page.locator("#finished")).to_contain_text("Nothing is left for you to label")

        page.get_by_role("button", name="Review held pairs").click()
        expect(page.locator("#why")).to_have_text("Why it is here: unproven")
        answer(page, "y")
        expect(page.locator("#finished")).to_contain_text("Nothing is left for you to review")
        page.get_by_role("button", name="Answers").click()
        expect(page.locator("#given-list")).to_contain_text(MARKUP)
        page.go_back()
        expect(page.locator("#finished")).to_be_visible()
        assert (verdicts(work)[3:], verdicts(work, "override")) == (["unsure"], ["always"])
        assert page.title() != "ran"
        assert tab.errors == []
        assert all(url.startswith(server.url) for url in tab.requests)


def test_a_held_key_a_double_click_or_a_double_tap_is_one_answer(browser, server, work):
    with open_page(server.url, browser, has_touch=True) as tab:
        page, progress, no = tab.page, tab.page.locator("#progress-text"), tab.page.locator('[data-answer="no"]')
        page.clock.install(time=0)
        page.reload()  # A timer of the real clock would end the pause early.
        expect(progress).to_have_text("0 of 2 answered")
        page.clock.pause_at(3600)
        page.keyboard.down("y")
        expect(progress).to_have_text("1 of 2 answered")
        no.tap(force=True)
        page.keyboard.press("n")
        page.clock.run_for(1000)
        page.keyboard.down("y")
        no.dispatch_event("click", {"detail": 2})
        answer(page, "n")
        expect(progress).to_have_text("2 of 2 answered")
        page.keyboard.press("z")
        expect(progress).to_have_text("1 of 2 answered")
        page.keyboard.press("z")
        page.clock.run_for(1000)
        answer(page, "u")
        assert verdicts(work) == ["duplicate", "distinct", "withdrawn", "unsure"]


def test_two_labellers_settle_a_dispute_and_clarify_the_rule(browser, server, work):
    send(server)
    server.desk = Desk(work, "second")
    with open_page(server.url, browser) as tab:
        page = tab.page
        expect(page.locator(".text").first).to_have_text(PAIRS[0][0])
        answer(page, "n")
        page.get_by_role("button", name="Disputes 1").click()
        expect(page.locator("#given")).to_have_text("first answered yes. second answered no.")
        page.get_by_label("If kappa is too low").press_sequentially("any verb")
        page.get_by_role("button", name="start a new round").click()
        expect(page.locator("#rule")).to_contain_text("any verb")
        answer(page, "n")
        expect(page.locator("#finished")).to_contain_text("No dispute is open")
        assert (verdicts(work), tab.errors) == (["duplicate", "distinct", "distinct"], [])


def test_right_to_left_text_on_a_dark_phone(browser, server):
    send(server)
    with open_page(server.url, browser, viewport={"width": 320, "height": 640}, color_scheme="dark") as tab:
        expect(tab.page.locator(".text").last).to_have_css("direction", "rtl")
        expect(tab.page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
        expect(tab.page.locator("#undo")).to_be_in_viewport(ratio=1)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 320


def test_an_answer_that_was_not_saved_stays_on_screen(browser, server):
    with open_page(server.url, browser) as tab:
        expect(tab.page.locator(".text").first).to_have_text(PAIRS[0][0])
        tab.page.route("**/api/answer", lambda route: route.abort())
        tab.page.keyboard.press("y")
        expect(tab.page.get_by_role("alert")).to_contain_text("Not saved")
        expect(tab.page.locator(".text").first).to_have_text(PAIRS[0][0])


@pytest.mark.parametrize(
    ("request_parts", "status"),
    [
        ({"headers": {"Origin": "https://example.com"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"headers": {"Host": "example.com", "Origin": "http://example.com"}}, 403),
        ({"headers": {"Host": "example.com"}, "method": "GET", "path": "/api/screen"}, 403),
        ({"headers": {"Content-Type": "text/plain"}}, 415),
        ({"method": "GET", "path": "/../server.py"}, 404),
        ({"labeller": "second"}, 409),
        ({"headers": {"Origin": "https://example.com"}, "path": "/api/rebuild"}, 403),
        ({"answer": "withdrawn"}, 400),
        ({"path": "/api/clarify", "text": " ", "subject": ""}, 400),
        ({"mode": ["sample"]}, 400),
    ],
)
def test_other_callers_and_bad_requests_are_refused(server, work, request_parts, status):
    response = send(server, **request_parts)
    assert response.status == status
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert verdicts(work) == []


def test_a_taken_port_or_an_unknown_mode_is_explained(server, work):
    with pytest.raises(InputError, match="Choose another"):
        LabellingServer(work, "first", "sample", server.server_port)
    with pytest.raises(InputError, match="sample, adjudicate, review"):
        LabellingServer(work, "first", "audit")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_serve_prints_its_address_and_stops_on_ctrl_c(tmp_path):
    script = """
import pathlib, signal, sys
from neardup.labelling import LabellingWork, serve
from neardup_udfs.labels import Answers
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits SIG_IGN.
state = Answers(pathlib.Path(sys.argv[1]), "same_facts")
serve(LabellingWork(state, "The rule.", []), "", "review", open_browser=False)
"""
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE, text=True) as process:
        try:
            [url] = re.findall(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())
            with build_opener(ProxyHandler({})).open(url + "api/screen") as response:
                screen = json.load(response)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert (screen["mode"], screen["labeller"]) == ("review", "unnamed")
