"""`neardup try` foretells a build with the rule or the excuse, and changes nothing."""

import json

import pytest

from pipeline import CHECKOUT, CommandLine
from writing import NOTICE, RUNBOOK

PAIRS = "select a_chunk, b_chunk, 'exclude' as action, 'no' as reason from {{ ref('neardup', 'pair_evidence') }}"
OTHER_TEAM = """
select a_chunk, b_chunk, 'exclude' as action, {{ neardup.quoted('b_side.team') }} || ' is another team' as reason
from {{ ref('pair_evidence') }}
inner join {{ ref('documents') }} as a_side on a_doc_id = a_side.doc_id
inner join {{ ref('documents') }} as b_side on b_doc_id = b_side.doc_id
where a_side.team != b_side.team and {{ var('neardup_by_team') }}
"""
THANKS = "select a_chunk, b_chunk, difference_number from {{ ref('differences') }} where contains(b_text, 'Thanks')"


def saved(folder, name, sql):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.sql").write_text(sql)
    return folder / f"{name}.sql"


@pytest.fixture
def tried(demo, tmp_path):
    def run(sql, *options, name="mine"):
        return CommandLine(tmp_path)("try", saved(tmp_path, name, sql), "-w", demo.root, *options)

    return run


def test_a_trial_foretells_the_build_and_writes_nothing(neardup):
    texts = {"a": RUNBOOK, "b": RUNBOOK, "c": RUNBOOK, "d": NOTICE, "e": NOTICE + " Thanks"}
    rows = [{"doc_id": key, "text": text, "team": "blue" if key == "c" else "red"} for key, text in texts.items()]
    rule, excuse = (
        saved(neardup.folder / "rules", "other_team", OTHER_TEAM),
        saved(neardup.folder / "excuses", "thanks", THANKS),
    )
    assert neardup.run(rows, "--quick", "--text-column=text").kept() == {"a", "d", "e"}

    def files():
        return {path: path.stat().st_mtime_ns for path in neardup.root.rglob("*")}

    before = files()
    said = neardup("try", rule, "--set", "by_team=true").out
    assert 'Stops      1 merge of documents and 0 of chunks\n  c into a: other_team: "blue" is another team\n' in said
    effects = json.loads(neardup("try", excuse, "--json").out)
    assert (effects["kind"], files()) == ("excuse", before)
    assert [(each["change"], each["item_id"], each["keeper_id"]) for each in effects["merges"]] == [
        ("allowed", "e", "d")
    ]

    own = ["--rules", rule.parent, "--excuses", excuse.parent, "--set", "by_team=true"]
    built = neardup.run(rows, "--quick", "--text-column=text", *own)
    assert built.kept() == {"a", "c", "d"}
    assert built.value("select reason from item_fates where item_id = 'e'") == effects["merges"][0]["reason"]
    edited = json.loads(neardup("try", rule, "--set", "by_team=false", "--json").out)
    assert [(each["change"], each["item_id"]) for each in edited["merges"]] == [("allowed", "c")]
    assert "Note" not in said


def test_rows_that_name_no_pair_are_pointed_out(tried):
    said = tried("select 'x' as a_chunk, 'y' as b_chunk, 'exclude' as action, 'no' as reason").out
    assert "in 1 row, a_chunk and b_chunk name no pair" in said


def test_a_rule_that_objects_to_everything_stops_every_merge_and_holds_every_label(demo, tried):
    effects = json.loads(tried(PAIRS, "--json").out)
    dropped = demo.rows("select level, item_id from item_fates where fate = 'dropped'")
    assert {each["change"] for each in effects["merges"]} == {"stopped"}
    assert sorted((each["level"], each["item_id"]) for each in effects["merges"]) == sorted(
        (each["level"], each["item_id"]) for each in dropped
    )
    for label, scored in effects["labels"].items():
        sql = "select count(*) from label_scores semi join pair_evidence using (pair_key) where consensus = ?"
        assert scored["labelled"] == scored["applies_to"] == demo.value(sql, label) > 0
        assert (scored["newly_held"] > 0, scored["newly_released"]) == (True, 0)


def test_an_edited_rule_replaces_the_one_in_force(tried):
    unchanged = json.loads(
        tried((CHECKOUT / "models/rules/small_edit.sql").read_text(), "--json", name="small_edit").out
    )
    assert (unchanged["pairs"] > 0, unchanged["merges"]) == (True, [])
    emptied = json.loads(tried(f"{PAIRS} where false", "--json", name="small_edit").out)
    assert emptied["pairs"] == 0
    assert emptied["labels"]["distinct"]["newly_released"] > 0


@pytest.mark.parametrize(
    ("name", "sql", "message"),
    [
        ("mine", "select nothing", "mine.sql cannot be run"),
        ("mine", "select {{ 1 + }}", "mine.sql cannot be run"),
        ("mine", "from {{ ref('absent') }}", "has no absent"),
        ("mine", "select {{ var('neardup_limit') }}", "--set neardup_limit="),
        ("mine", "select 1 as a_chunk", "must return a_chunk and b_chunk"),
        ("mine", PAIRS.replace("'exclude'", "'drop'"), "an action other than exclude or review"),
        ("mine", PAIRS.replace("pair_evidence", "pair_decisions"), "reads pair_decisions, which comes after the rules"),
        ("chunks", PAIRS, "needs another name"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(tried, name, sql, message):
    refused = tried(sql, name=name)
    assert (refused.status, message in refused.err) == (2, True), refused.err


def test_a_trial_needs_a_build(neardup):
    refused = neardup("try", saved(neardup.folder, "mine", PAIRS))
    assert (refused.status, "neardup run" in refused.err) == (2, True)
