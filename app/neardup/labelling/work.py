"""What the page needs from the database, read beforehand so that the database is free while someone labels."""

from dataclasses import dataclass, field

from neardup.label_uses import LABEL_USES
from neardup.labelling.forecasting import Forecaster
from neardup.labelling.questions import NO_LIMIT, Questions
from neardup.tables import Tables
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.labels.store import CAUSES, LABELS, OVERRIDES, Answers, Record, open_store

SAMPLE, ADJUDICATE, REVIEW, ANSWERS = MODES = ("sample", "adjudicate", "review", "answers")
_LOGGED = """
select answer_id, list({run_id: run_id, event: event, dropped_id: dropped_id, canonical_id: canonical_id}) as entries
from merge_log
where answer_id is not null
group by answer_id
"""


@dataclass(frozen=True)
class LabellingWork:
    state: Answers
    """The folder of the store, and the definition that is answered."""

    rule: str
    """The written labelling rule."""

    sample: list[Record]
    """a_doc_id, b_doc_id, a_text, b_text, weight, stratum, population and sets_threshold, in the order to show."""

    questions: Questions = field(default_factory=Questions)

    label_uses: dict[str, str] = field(default_factory=dict)
    """What the last build used each labelled pair for, by pair_key."""

    threshold: str = ""
    """The threshold that the labels gave, or why they gave none."""

    agreement: list[Record] = field(default_factory=list)
    """The rows of `labeller_agreement`."""

    merge_log: dict[int, list[Record]] = field(default_factory=dict)
    """The entries that each answer has caused, by its `sequence`."""

    forecaster: Forecaster | None = None

    @property
    def built(self) -> frozenset[int]:
        """The `sequence` of each answer that stood at the last build."""
        return self.questions.read_answers


def state_and_rule(tables: Tables, workspace: Workspace) -> tuple[Answers, str]:
    tables.require("answers")
    tables.require("calibration_card")
    row = tables.row(
        "select settings.is_demo, card.definition, card.labelling_rule from settings, calibration_card as card"
    )
    return Answers(workspace.state(is_demo=row["is_demo"]), row["definition"]), row["labelling_rule"]


def read_sample(tables: Tables) -> list[Record]:
    return tables.rows(
        "select a_doc_id, b_doc_id, a_text, b_text, weight, stratum, population, sets_threshold from label_sample "
        "order by place"
    )


def read_work(tables: Tables, workspace: Workspace, *, is_limited: bool = True) -> LabellingWork:
    """With `is_limited`, only `review_limit` questions of each level."""
    state, rule = state_and_rule(tables, workspace)
    tables.require("held_causes")
    limit = tables.row("select review_limit from settings")["review_limit"] if is_limited else NO_LIMIT
    questions = Questions.read(tables, limit)
    with open_store(state) as store:
        lines = store.history(LABELS, OVERRIDES, CAUSES)
    return LabellingWork(
        state,
        rule,
        read_sample(tables),
        questions,
        {row["pair_key"]: row["used_for"] for row in tables.rows(LABEL_USES)},
        tables.row("select explanation from calibration_card")["explanation"],
        tables.rows("select * from labeller_agreement order by round desc, a_labeller, b_labeller"),
        {row["answer_id"]: row["entries"] for row in (tables.rows(_LOGGED) if tables.has("merge_log") else [])},
        Forecaster(
            workspace, tables, [line for line in lines if line["sequence"] in questions.read_answers], questions
        ),
    )
