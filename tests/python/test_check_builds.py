"""`Checker` on workspaces of its own: the screen, a user's rules, references and own vectors."""

import hashlib
import json
import shutil

import duckdb
import numpy as np
import pytest

from neardup import Checker, InputError
from neardup.checking.database import Database
from neardup.checking.lookups import Lookups
from pipeline import CHECKOUT
from writing import prose

OTHER_TEAM = """
{{ config(materialized='view') }}
with sides as (
    select chunk_inputs.chunk_id, chunk_inputs.team, chunk_inputs.text from {{ ref('chunk_inputs') }}
)

select a_chunk, b_chunk, 'exclude' as action, a_side.team || ' is not ' || b_side.team as reason
from {{ ref('residual_scores') }}
inner join sides as a_side on a_chunk = a_side.chunk_id
inner join sides as b_side on b_chunk = b_side.chunk_id
where a_side.team != b_side.team and a_side.text != '' and b_side.text != ''
"""
ON_HOLD = """
{{ config(materialized='ephemeral') }}
select a_chunk, b_chunk, 'review' as action, documents.doc_id || ' is on hold' as reason
from {{ ref('pair_evidence') }}
inner join {{ ref('documents') }} on documents.doc_id in (a_doc_id, b_doc_id)
where documents.on_hold
"""
# $1 has the ids in the order in which they arrived. `check` cannot foresee a later document, nor a pair held with it.
OUTCOMES = """
with held as (
    select a_doc_id, b_doc_id from review_queue
    union
    select a_doc_id, b_doc_id from document_decisions where decision = 'review'
),
in_review as (
    select $1[greatest(list_position($1, a_doc_id), list_position($1, b_doc_id))] as doc_id from held
)
select
    doc_id, canonical_id,
    case when fate != 'kept' then 'duplicate' when doc_id in (from in_review) then 'review' else 'new' end as verdict
from item_fates
where level = 'document'
"""


def demo_rows():
    lines = (CHECKOUT / "examples/demo/corpus.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def test_answers_agree_with_the_next_build_under_the_screen_and_a_users_rules(neardup, demo, monkeypatch):
    monkeypatch.setattr("neardup_udfs.search.update.MAX_EXACT_KEYS", 0)  # so that so few vectors get a graph
    shutil.copytree(demo.root / "cache" / "vectors", neardup.root / "cache" / "vectors")
    (rules := neardup.folder / "rules").mkdir()
    (rules / "other_team.sql").write_text(OTHER_TEAM)
    (rules / "on_hold.sql").write_text(ON_HOLD)
    options = ("--threshold", "0.9", "--rules", rules, "--set", "screen=on", "--set", "accept_changes=true")

    # One of each set of duplicates and some of the others arrive later. The templates keep their boilerplate.
    corpus, arriving, topics = [], [], set()
    for number, row in enumerate(demo_rows()):
        is_late = row["kind"] in ("mirror", "export", "rewrite") and row["topic_key"] in topics
        is_late |= row["kind"] in ("same_subject", "fork", "release_note", "fragment") and number % 4 == 0
        topics.add(row["topic_key"])
        (arriving if is_late else corpus).append(row | {"team": "support", "on_hold": False})
    arriving.sort(key=lambda row: (row.get("created_at") or "9", row["doc_id"]))
    first, second = [row for row in corpus if row["kind"] == "unique"][:2]
    arriving += [first | {"doc_id": "sales-copy", "team": "sales"}, second | {"doc_id": "held-copy", "on_hold": True}]

    options = [*options, "--text-column", "text"]
    neardup.run(corpus, *options)
    with Checker(neardup.root) as checker:
        answers = {answer.doc_id: answer for answer in checker.check_many(arriving)}
        with pytest.raises(InputError, match="on_hold"):
            checker.check(first | {"on_hold": "perhaps"})
        built = neardup.run(corpus + arriving, *options)
        assert checker.check(first | {"doc_id": "after-the-build"}).keeper_id == first["doc_id"]

    assert answers["sales-copy"].verdict == "new"
    assert "other_team" in answers["sales-copy"].reason
    assert (answers["held-copy"].verdict, answers["held-copy"].reason) == ("review", "on_hold: held-copy is on hold")
    assert {answer.rung for answer in answers.values() if answer.verdict == "duplicate"} == {
        "exact",
        "lexical",
        "semantic",
    }
    outcomes = {row["doc_id"]: (row["verdict"], row["canonical_id"]) for row in built.rows(OUTCOMES, list(answers))}
    said = {
        key: (each.verdict, each.keeper_id if each.verdict == "duplicate" else None) for key, each in answers.items()
    }
    assert said == {doc_id: outcomes[doc_id] for doc_id in answers}


def page(number, paragraphs=3):
    return "\n\n".join(prose(10 * number + each, 60) for each in range(paragraphs))


def rewrapped(text):
    return text.replace(" ", "\n", 1)


@pytest.mark.parametrize("definition", ["same_facts", "nothing_new"])
def test_a_batch_agrees_with_checks_in_turn_and_with_the_next_build(neardup, monkeypatch, definition):
    corpus = {
        "copied": {"text": page(1)},
        "titled": {"text": page(2), "title": "Parking"},
        "outranked": {"text": page(3)},
        "outranked-copy": {"text": rewrapped(page(3))},
        "extended": {"text": page(4)},
        "extended-copy": {"text": page(4)},
        "long": {"text": page(5, 5)},
        "edited": {"text": page(6)},
        "short": {"text": "See attached."},
        "scoped": {"text": page(7), "scope": "acme"},
        "plain": {"text": page(10)},
    }
    arriving = {
        "n-alone": {"text": page(8)},
        "n-copy": {"text": page(1), "source": "mail"},
        "n-copy-again": {"text": rewrapped(page(1))},
        "n-retitled": {"text": page(2), "title": "Holidays"},
        "n-better": {"text": page(3), "priority": 5},
        "n-fuller": {"text": page(4, 5)},
        "n-excerpt": {"text": page(5, 3)},
        "n-version": {"text": page(6).replace(" ", " not ", 1)},
        "n-short": {"text": "See attached."},
        "n-unscoped": {"text": page(7)},
        "n-second": {"text": rewrapped(page(8))},
        "n-new-column": {"text": page(10), "flavour": "red"},
    }
    corpus, arriving = ([row | {"doc_id": key} for key, row in rows.items()] for rows in (corpus, arriving))
    options = ("--quick", "--definition", definition)
    kept = neardup.run(corpus, *options).kept()
    # These outrank, or take away, what an earlier one of the batch has matched.
    upsetting = [{"text": page(1), "priority": 9}, {"doc_id": "edited", "text": page(9)}, {"text": page(6)}]
    batch = arriving + upsetting if definition == "same_facts" else arriving
    with Checker(neardup.root) as checker:
        answers = checker.check_many(batch)
    if definition == "same_facts":
        assert (answers[0].verdict, answers[-3].replaces) == ("new", ["copied"])
        with Checker(neardup.root) as checker, monkeypatch.context() as patch:
            patch.setattr(Database, "run", None)
            assert [checker.check(row) for row in batch[:2]] == answers[:2]
        monkeypatch.setattr(Lookups, "settle", lambda *_: None)
        with Checker(neardup.root) as checker:
            assert [checker.check(row) for row in batch] == answers

    outcomes = neardup.run(corpus + arriving, *options).rows(OUTCOMES, [row["doc_id"] for row in arriving])
    for answer in answers[1 : len(arriving)]:
        [built] = [row for row in outcomes if row["doc_id"] == answer.doc_id]
        replaced = [row["doc_id"] for row in outcomes if row["canonical_id"] == answer.doc_id and row["doc_id"] in kept]
        keeper_id = answer.keeper_id if answer.verdict == "duplicate" else None
        assert (answer.verdict, keeper_id, answer.replaces) == (built["verdict"], built["canonical_id"], replaced), (
            answer
        )
    assert answers[4].replaces == ["outranked"]


def test_own_vectors_columns_and_references(neardup):
    plain = (
        "Store the reagent in a cool and dark cupboard, well away from any heat, and close the lid firmly "
        "after use so that damp air stays out of the jar."
    )
    reworded = (
        "Moisture spoils this chemical: always shut its container tightly once you have finished, then put it"
        " back somewhere cold and unlit, far from radiators."
    )
    protected = (
        "Every visitor signs the book at the front desk, wears a badge where it can be seen, and stays with "
        "their host until they have left the building again."
    )
    axes = np.eye(8)
    corpus = neardup.folder / "corpus.parquet"
    odd = "uuid() as serial, 1.5::decimal(9, 2) as price, '{}'::json as extra, map {'a': 1} as counts, now() as seen"
    row = duckdb.sql(
        f"select 'plain' as key, ? as wording, ?::float[8] as embedding, {odd}", params=[plain, axes[0].tolist()]
    )
    row.write_parquet(str(corpus))
    reference = neardup.write(
        [{"key": "test-1", "wording": protected, "embedding": axes[1].tolist()}], "reference.jsonl"
    )
    columns = ("--id-column", "key", "--text-column", "wording", "--set", "vector_model=mine")
    built = neardup("run", corpus, *columns, "--threshold", "0.9", "--reference", reference)
    assert built.status == 0, built.err

    with Checker(neardup.root) as checker:
        with pytest.raises(InputError, match="length"):
            checker.check({"wording": reworded, "embedding": [1, 0]})
        assert checker.check({"key": "same", "wording": reworded, "embedding": [0] * 8}).verdict == "new"
        near = checker.check({"key": "same", "wording": reworded, "embedding": 3 * axes[0] + axes[2]})
        assert (near.doc_id, near.verdict, near.keeper_id, near.rung) == ("same", "duplicate", "plain", "semantic")
        assert near.score == pytest.approx(3 / 10**0.5, abs=1e-4)

        leaked = checker.check({"key": "test-1", "text": protected, "priority": 9})
        assert (leaked.doc_id, leaked.verdict, leaked.keeper_id) == ("test-1", "duplicate", "test-1")


def test_a_short_text_is_stored_once_and_outlives_the_input_of_a_failed_run(neardup):
    short, long = prose("short", 80), page(1, 5)
    built = neardup.run([{"doc_id": "short", "body": short}, {"doc_id": "long", "body": long}], "--quick")
    assert built.column("select distinct doc_id from chunk_places where piece is null") == ["short"]
    assert built.rows("select chunk_id, text from chunks order by all") == built.rows(
        "select chunk_id, body as text from kept_chunks order by all"
    )
    assert built.rows("select text, text_hash from chunks where doc_id = 'short'") == [
        {"text": short, "text_hash": hashlib.sha256(short.encode()).hexdigest()}
    ]

    suite = neardup.folder / "suite.json"
    suite.write_text(
        json.dumps({"expectations": [{"type": "expect_table_row_count_to_equal", "kwargs": {"value": 2}}]})
    )
    neardup.run([{"doc_id": "other", "body": page(2)}], "--quick", "--set", f"expectations={suite}", status=1)
    with Checker(neardup.root) as checker:
        answers = checker.check_many([{"body": rewrapped(short)}, {"body": rewrapped(long)}, {"body": page(2)}])
    assert [answer.keeper_id for answer in answers] == ["short", "long", None]
