"""What holds a run's pairs back, what other definitions would drop, and so what to do next."""

from typing import Any

from neardup.tables import Tables
from neardup.wording import counted

# Pairs that are alike enough to be duplicates and still both kept. No label or answer lifts a rule about place.
_OBSTACLE = """
    with kept as (select level, item_id from item_fates where fate = 'kept'),
    held as (
        select
            verdicts.rule,
            'chunk' as level,
            verdicts.a_chunk as a_id,
            verdicts.b_chunk as b_id
        from verdicts, search_floor, settings
        where verdicts.level = 'chunk'
            and settings.labels_passages
            and verdicts.decision in ('review', 'exclude')
            and (verdicts.rule is null or verdicts.rung != 'semantic' or verdicts.score >= search_floor.close_score)
            and (verdicts.rule is null or verdicts.rule not in (select rule from objections where is_about_place))
        union all
        select
            if(basis = 'score', null, coalesce(nullif(regexp_extract(reason, '^(\\w+):', 1), ''), basis)),
            'document',
            a_doc_id,
            b_doc_id
        from document_decisions, settings
        where decision = 'review' and (basis = 'score' or not settings.labels_passages)
    )
    select rule, count(*) as pairs, sum(count(*)) over () as all_pairs
    from held
    semi join kept on held.level = kept.level and held.a_id = kept.item_id
    semi join kept as other on held.level = other.level and held.b_id = other.item_id
    group by rule
    order by pairs desc, rule
"""


class Advice:
    """Read from the tables of a published run. `option` is what a command needs to name its workspace."""

    def __init__(self, tables: Tables, option: str) -> None:
        self._option = option
        self._obstacles = tables.rows(_OBSTACLE)
        self._waiting = tables.row(
            "select (select count(*) from held_causes) as cause, "
            "count(*) filter (level = 'document') as \"document pair\", "
            "count(*) filter (level = 'chunk') as \"chunk pair\" from held_pairs where is_asked"
        )
        self._others = tables.rows("select * from definition_advice order by definition")
        self._state = tables.row(
            "select settings.quick, settings.support, card.origin, score_card.labels_needed is not null "
            "or (card.origin = 'none' and card.labels_needed is not null) as can_settle, "
            "(select count(*) from label_sample) as sample_size "
            "from calibration_card as card, score_card, settings"
        )

    def waiting(self) -> str:
        """The questions of review."""
        counts = [counted(count, kind) for kind, count in self._waiting.items() if count]
        return f"{', '.join(counts) or 'nothing'} held"

    def held(self) -> str | None:
        """What keeps the most pairs apart, be they held for review or excluded."""
        if not self._obstacles:
            return None
        first = self._obstacles[0]
        by = "the lack of a threshold" if self._state["origin"] == "none" else "the threshold"
        by = {None: by, "excerpt": "a gap or a banner"}.get(first["rule"], f"the rule {first['rule']}")
        return f"{first['pairs']:,} of {first['all_pairs']:,} close pairs by {by}"

    def other_definitions(self) -> str:
        """How many more documents each other definition would drop."""

        def count(other: dict[str, Any]) -> str:
            if other["is_complete"]:
                return f"about {other['more_dropped']:,}" if other["more_dropped"] else "none"
            return f"at least {other['more_dropped']:,}" if other["more_dropped"] else "not measured"

        counts = ", ".join(f"{other['definition']} {count(other)}" for other in self._others)
        return f"more documents that another --definition would drop without labels: {counts}"

    def next_step(self) -> str:
        """The step that could settle most."""
        state, option = self._state, self._option
        rule = self._obstacles[0]["rule"] if self._obstacles else None
        is_for_threshold = any(each["rule"] is None for each in self._obstacles) or state["support"] == "none"
        can_label = state["can_settle"] and state["sample_size"] and state["origin"] != "pinned" and is_for_threshold
        if can_label and (rule is None or state["support"] == "none"):
            return (
                f"label {state['sample_size']:,} pairs to get a threshold, with `neardup label{option}` or "
                f"`neardup sample{option} --to labels.csv`. Then run again."
            )
        labelling = f" For rewrites, label a sample with `neardup label{option}`." if can_label else ""
        if any(self._waiting.values()):
            return f"decide the held pairs with `neardup review{option}`. Then run again.{labelling}"
        if state["quick"]:
            return "run without --quick to find rewrites too."
        return f"open the report, or ask about one id with `neardup explain ID{option}`.{labelling}"
