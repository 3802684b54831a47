"""`merge_explanations` and `neardup explain`, on the demo."""

import json
from collections import Counter

import pytest

from neardup.explain.diffs import word_diff
from neardup.explain.terminal import printable
from writing import prose


@pytest.fixture
def ask(neardup, demo):
    return lambda *arguments: neardup("explain", *arguments, "-w", demo.root)


@pytest.fixture
def answer(ask):
    return lambda *ids: json.loads(ask(*ids, "--json").out)


def one_line(text):
    return " ".join(text.split())


def test_every_dropped_item_has_exactly_one_explanation(demo):
    dropped = demo.rows("select level, dropped_id, canonical_id from dropped order by all")
    assert dropped == demo.rows("select level, dropped_id, canonical_id from merge_explanations order by all")
    assert set(demo.column("select fate from merge_explanations")) == {"dropped", "dropped with document"}


def test_every_explanation_has_its_evidence(demo):
    [rules] = demo.column("select active_rules from settings")
    for row in demo.rows("select * from merge_explanations"):
        assert row["dropped_id"] in row["explanation"]
        assert (row["canonical_id"] or row["canonical_doc_id"]) in row["explanation"]
        assert row["keeper_reason"] and row["score"] and row["first_run_at"]
        assert row["first_run_id"] == 1
        assert sorted(row["rules_passed"] + row["rules_waived"]) == sorted(rules)
        assert (row["threshold"] is None) == (row["threshold_source"] is None)
        assert (row["dropped_text"] is None) == (row["rung"] == "exact" or row["canonical_id"] is None)


def test_the_keepers_reason_is_true_of_the_input(demo):
    rows = demo.rows(
        """
        select keeper_reason, coalesce(keeper.priority, 0) > coalesce(own.priority, 0) as outranks,
            keeper.created_at < own.created_at as is_older, keeper.doc_id < own.doc_id as sorts_first
        from merge_explanations
        join documents as own using (doc_id)
        join documents as keeper on canonical_doc_id = keeper.doc_id
        where level = 'document'
        """
    )
    assert {row["outranks"] for row in rows} == {True, False}
    for row in rows:
        assert ("priority" in row["keeper_reason"]) == row["outranks"]
        if "markup" not in row["keeper_reason"]:
            assert ("older" in row["keeper_reason"]) == bool(row["is_older"] and not row["outranks"])
        assert row["sorts_first"] or "sorts first" not in row["keeper_reason"]


def test_a_rewrite_is_explained_with_its_threshold_and_a_word_diff(demo, ask, answer):
    [row] = demo.rows("select * from merge_explanations where level = 'document' and threshold > 0 limit 1")
    printed = one_line(ask(row["dropped_id"]).out)
    for part in (row["explanation"], row["keeper_reason"], "labelled", "figures_differ", "First run 1", "[-", "{+"):
        assert part in printed
    given = answer(row["dropped_id"])
    assert (given["canonical_id"], given["threshold"], given["note"]) == (row["canonical_id"], row["threshold"], None)
    assert "changed" in {kind for _, kind in given["diff"]["a"]}


def test_each_difference_is_shown_with_the_excuse_that_covered_it(demo, ask, answer):
    [row] = demo.rows(
        "select * from merge_explanations where level = 'document' and rung = 'lexical' and len(excuses) > 0 limit 1"
    )
    given, printed = answer(row["dropped_id"]), one_line(ask(row["dropped_id"]).out)
    assert Counter(each["excuse"] for each in given["differences"]) == {
        each["excuse"]: each["difference_count"] for each in row["excuses"]
    }
    assert one_line("{excuse}: {difference}".format(**given["differences"][0])) in printed
    assert all(each["a_text"] in row["dropped_text"] for each in given["differences"])

    [held] = demo.rows("select * from held_pairs where len(causes) > 0 order by level desc, place limit 1")
    assert "no excuse: " in ask(held["a_id"], held["b_id"]).out


def test_a_keeper_says_what_it_keeps(demo, ask, answer):
    keeper = demo.value("select mode(canonical_id) from dropped where level = 'document'")
    kept_for = demo.column("select dropped_id from dropped where canonical_id = ?", keeper)
    given = answer(keeper)
    assert (given["fate"], given["keeps_count"]) == ("kept", len(kept_for))
    assert {row["id"] for row in given["keeps"]} == set(kept_for)
    assert kept_for[0] in ask(keeper).out
    assert answer(keeper, kept_for[0])["are_together"] and answer(*kept_for[:2])["are_together"]


def test_a_kept_document_names_the_chunks_that_it_lost(demo, answer):
    [row] = demo.rows("select * from merge_explanations where level = 'chunk' and fate = 'dropped' limit 1")
    assert row["dropped_id"] in [chunk["id"] for chunk in answer(row["doc_id"])["dropped_chunks"]]


@pytest.mark.parametrize("rule", ["figures_differ", "stream_neighbours", "too_short", "same_document"])
def test_two_chunks_are_apart_by_a_rule(demo, answer, rule):
    sql = "select a_chunk, b_chunk from verdicts where level = 'chunk' and rule = ? and decided_by = 'rule' limit 1"
    [row] = demo.rows(sql, rule)
    given = answer(row["b_chunk"], row["a_chunk"])
    assert (given["are_together"], given["cause"], given["decided_in"]) == (False, "rule", rule)
    assert rule in [objection["rule"] for objection in given["objections"]]


def test_two_documents_name_what_keeps_them_apart(ask):
    printed = one_line(ask("wiki/runbook-ingest-backlog", "drive/runbook-ingest-backlog-night-shift").out)
    assert "They are apart" in printed and "{+" in printed


def test_unrelated_items_were_never_a_candidate(demo, answer):
    documents = ["wiki/runbook-ingest-backlog", "wiki/remote-work"]
    chunks = [demo.value("select min(chunk_id) from chunks where doc_id = ?", each) for each in documents]
    assert answer(*documents)["cause"] == "never a candidate"
    assert "under the search floor" in answer(*chunks)["explanation"]


def test_an_unknown_id_exits_2_and_suggests_near_ones(ask):
    result = ask("wiki/remote-wrok")
    assert (result.status, result.out) == (2, "")
    assert "Near ones: wiki/remote-work," in result.err
    assert "wiki/remote-work" in ask("wiki/remote-work", "REMOTE-WORK").err.split("Near ones")[1]
    assert "None is near" in ask("\udcff\x1b").err


def test_a_pair_is_two_different_items_of_one_level(demo, ask):
    assert ask("wiki/remote-work", demo.value("select min(chunk_id) from chunks")).status == 2
    assert ask("wiki/remote-work", "wiki/remote-work").status == 2


def test_a_workspace_without_a_run_exits_2(neardup):
    assert neardup("explain", "anything").status == 2


def test_control_characters_are_spelt_out():
    assert printable("a\x1b[2J\x9b\r\u202eé👩‍💻") == "a\\x1b[2J\\x9b\\r\\u202eé👩‍💻"


def test_the_diff_of_long_texts_shows_where_they_differ():
    shared = "The same words go on. " * 5000
    diff = word_diff(f"{shared}Approved. {shared}", f"{shared}Rejected. {shared}", 2000)
    assert ("Approved", "changed") in diff["a"] and ("Rejected", "changed") in diff["b"]
    assert diff["a"][0][1] == diff["a"][-1][1] == "gap"
    assert sum(len(text) for text, _ in diff["a"]) < 2000


@pytest.mark.parametrize("seed", range(5))
def test_a_diff_that_is_cut_short_marks_only_what_differs_and_counts_the_rest(seed):
    sentences = [prose(f"{seed} {number}", 20) for number in range(200)]
    edited = [sentence + " INSERTED" * (number % 4 == 0) for number, sentence in enumerate(sentences)]
    diff = word_diff(" ".join(sentences), " ".join(edited), 6000)
    a_marks, b_marks = ([text for text, kind in diff[side] if kind == "changed"] for side in "ab")
    assert (a_marks, set(b_marks)) == ([], {"INSERTED"})
    assert diff["a"][-1] == diff["b"][-1] == (f"… {50 - len(b_marks)} more differences …", "gap")
