"""What the page needs from the database, read beforehand so that the database is free while someone labels."""

from dataclasses import dataclass, field

from neardup.label_uses import LABEL_USES
from neardup.labelling.questions import Questions
from neardup.tables import Tables
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.labels.store import Answers, Record

SAMPLE, ADJUDICATE, REVIEW, ANSWERS = MODES = ("sample", "adjudicate", "review", "answers")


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

    built: frozenset[int] = frozenset()
    """The `sequence` of each answer that stood at the last build."""

    threshold: str = ""
    """The threshold that the labels gave, or why they gave none."""

    agreement: list[Record] = field(default_factory=list)
    """The rows of `labeller_agreement`."""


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


def read_work(tables: Tables, workspace: Workspace) -> LabellingWork:
    state, rule = state_and_rule(tables, workspace)
    uses = tables.rows(LABEL_USES)
    return LabellingWork(
        state,
        rule,
        read_sample(tables),
        Questions.read(tables, is_limited=True),
        {row["pair_key"]: row["used_for"] for row in uses},
        frozenset(row["sequence"] for row in tables.rows("select sequence from answers")),
        tables.row("select explanation from calibration_card")["explanation"],
        tables.rows("select * from labeller_agreement order by round desc, a_labeller, b_labeller"),
    )
