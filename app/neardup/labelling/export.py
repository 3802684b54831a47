"""Writes the answer about a cause as a SQL model, for a project's own excuses or rules."""

import re
from pathlib import Path

from neardup.labelling.questions import key_of
from neardup.labelling.reviewing import by_question, deciding
from neardup.wording import counted
from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.store import CAUSES, Answers, Record, open_store

_EXCUSE = """\
-- An excuse. Pass its folder to `neardup run --excuses`.
select
    a_chunk,
    b_chunk,
    difference_number
from {{{{ ref('neardup', 'differences') }}}}
where exact_cause = {cause} or (general_cause = {cause} and {{{{ neardup.is_plain_difference() }}}})
"""
_RULE = """\
-- A rule. Pass its folder to `neardup run --rules`.
{{{{ config(meta={{'is_about_place': false}}) }}}}

select distinct
    a_chunk,
    b_chunk,
    'exclude' as action,
    {cause} as reason
from {{{{ ref('neardup', 'judged_differences') }}}}
inner join {{{{ ref('neardup', 'pair_evidence') }}}} using (a_chunk, b_chunk)
where is_same_wording and excuse is null and {cause} in (general_cause, exact_cause)
"""


def as_sql(answer: Record) -> str:
    return (_EXCUSE if answer["verdict"] == CAUSES.yes else _RULE).format(cause=_literal(answer["cause"]))


def file_name(answer: Record) -> str:
    words = re.findall("[a-z0-9]+", answer["cause"].lower())[:6]
    return "_".join([answer["verdict"], *(word[:12] for word in words), key_of(answer)[-6:]]) + ".sql"


def write_models(state: Answers, folder: Path) -> list[str]:
    """Write every answered cause under `excuses` or `rules`, and say what was written."""
    with open_store(state) as store:
        answers = [answer for answer in map(deciding, by_question(store).values()) if answer and "cause" in answer]
    lines = []
    for verdict, name in ((CAUSES.yes, "excuses"), (CAUSES.no, "rules")):
        chosen = [answer for answer in answers if answer["verdict"] == verdict]
        try:
            for answer in chosen:
                (folder / name).mkdir(parents=True, exist_ok=True)
                (folder / name / file_name(answer)).write_text(as_sql(answer), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another folder.") from error
        if chosen:
            lines.append(f"Wrote {counted(len(chosen), name[:-1])}. Use them with `--{name} {folder / name}`.")
    return lines or ["No cause has been answered, so there is nothing to export."]


def _literal(text: str) -> str:
    """A SQL string that holds nothing for Jinja to read, and no line end for an editor to change."""
    quoted = "'" + text.replace("'", "''") + "'"
    return re.sub(r"[{\x00-\x1f]", lambda found: f"' || chr({ord(found[0])}) || '", quoted)
