"""The entries of the report's browser: groups of documents, groups of chunks and pairs in review, within a budget."""

from itertools import groupby
from typing import Any

from neardup.explain.diffs import word_diff
from neardup.report.build import Build, Rows
from neardup.report.page import as_json
from neardup.wording import shortened

# For each of the three lists. With the search index, the file stays under 15 MB.
_BYTES = 1_200_000
_ITEMS = 1500
_MEMBERS = 20
# Diffs take most of the report's time, so only the first entries have them.
_DIFFED_ITEMS = 250
_DIFFED_CHARACTERS = 1_000_000
_CHARACTERS_A_DIFF = 6000
_CHARACTERS_A_TEXT = 200_000

_GROUPS = """
    with members as (
        select
            dropped_id,
            canonical_id,
            -- The rungs' scores are not comparable, and a rewrite is the weaker claim at any score.
            (list_position(['semantic', 'lexical', 'exact'], rung), score) as strength,
            min(strength) over (partition by canonical_id) as group_strength,
            count(*) over (partition by canonical_id) as member_count,
            count(*) over () as total
        from merge_explanations
        where level = '{level}' and fate = 'dropped'
        qualify row_number() over (partition by canonical_id order by strength, dropped_id) <= {members}
        order by group_strength, canonical_id, strength, dropped_id
        limit {items}
    ),

    listed as (
        select *, row_number() over (order by group_strength, canonical_id, strength, dropped_id) as place from members
    )

    select
        listed.total,
        listed.member_count,
        canonical_id as entry_id,
        canonical_title as entry_title,
        dropped_id as id,
        title,
        rung,
        score,
        reason,
        keeper_reason,
        excuses,
        signals,
        decided_in,
        first_run_id,
        excerpt,
        dropped_text is not null as has_differences,
        if(place <= {diffed} and length(canonical_text) <= {characters}, canonical_text, null) as a_text,
        if(place <= {diffed} and length(dropped_text) <= {characters}, dropped_text, null) as b_text
    from listed
    inner join merge_explanations using (dropped_id, canonical_id)
    where level = '{level}'
    order by place
"""

_REVIEW = """
    with listed as materialized (
        select *, count(*) over () as total, row_number() over (order by level desc, place) as number
        from held_pairs
        where is_asked
        order by number
        limit {items}
    ),

    sides as materialized (
        select level, passage_id, text, text_hash
        from passages
        where passage_id in (select unnest([a_id, b_id]) || if(level = 'document', '#whole', '') from listed)
    ),

    -- `documents` has the input's own columns too, which may have any name.
    titles as not materialized (select doc_id, title from documents)

    select
        listed.total,
        1 as member_count,
        a_id as entry_id,
        a_document.title as entry_title,
        b_id as id,
        b_document.title as title,
        listed.rung,
        listed.score,
        listed.reason,
        case
            when listed.level = 'document' then 'document_verdicts'
            when verdicts.decision = 'merge' then 'oversized_texts'
            when verdicts.rule is null then 'thresholds'
            when list_contains(settings.extra_rules, verdicts.rule) then 'objections'
            else verdicts.rule
        end as decided_in,
        left(b_side.text, 200) || if(length(b_side.text) > 200, '…', '') as excerpt,
        a_side.text_hash != b_side.text_hash as has_differences,
        if(number <= {diffed} and length(a_side.text) <= {characters}, a_side.text, null) as a_text,
        if(number <= {diffed} and length(b_side.text) <= {characters}, b_side.text, null) as b_text
    from listed
    left join (select a_chunk, b_chunk, rule, decision from verdicts) as verdicts
        on least(a_id, b_id) = a_chunk and greatest(a_id, b_id) = b_chunk
    inner join sides as a_side on a_id || if(listed.level = 'document', '#whole', '') = a_side.passage_id
    inner join sides as b_side on b_id || if(listed.level = 'document', '#whole', '') = b_side.passage_id
    inner join titles as a_document on listed.a_doc_id = a_document.doc_id
    inner join titles as b_document on listed.b_doc_id = b_document.doc_id
    cross join settings
    order by number
"""


def gather(build: Build) -> dict[str, Any]:
    limits = {"items": _ITEMS, "members": _MEMBERS, "diffed": _DIFFED_ITEMS, "characters": _CHARACTERS_A_TEXT}
    lists = {
        level: _listed(
            build.published_rows("merge_explanations", _GROUPS.format(level=level, **limits)), as_groups=True
        )
        for level in ("document", "chunk")
    }
    waiting = build.rows("held_pairs verdicts passages documents settings", _REVIEW.format(**limits))
    return lists | {"review": _listed(waiting, as_groups=False) | {"is_missing": "held_pairs" not in build.current}}


def _listed(rows: Rows, *, as_groups: bool) -> dict[str, Any]:
    """Entries in the rows' order until the budget is spent, and how many items they hold of the `total`."""
    total = rows[0]["total"] if rows else 0
    rows = _within_budget(rows)
    entries = []
    for _, grouped in groupby(rows, lambda row: row["entry_id"] if as_groups else (row["entry_id"], row["id"])):
        members = list(grouped)
        entry = {"id": members[0]["entry_id"], "title": members[0]["entry_title"], "size": members[0]["member_count"]}
        for member in members:
            for name in ("entry_id", "entry_title", "member_count", "total"):
                del member[name]
        entries.append(entry | {"members": members})
    return {"entries": entries, "total": total, "listed": len(rows)}


def _within_budget(rows: Rows) -> Rows:
    """The first rows, with diffs in place of texts while those take no more than their share."""
    fitting, size, diffed = [], 0, 0
    for row in rows:
        a_text, b_text = row.pop("a_text"), row.pop("b_text")
        row |= {name: row[name] and shortened(row[name]) for name in ("title", "entry_title")} | {"diff": None}
        if row["has_differences"] and a_text and b_text and diffed < _DIFFED_CHARACTERS and size < _BYTES / 2:
            row["diff"] = word_diff(a_text, b_text, _CHARACTERS_A_DIFF)
            diffed += len(a_text) + len(b_text)
        size += len(as_json(row).encode())
        if size > _BYTES:
            break
        fitting.append(row)
    return fitting
