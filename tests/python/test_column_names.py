"""`documents` and the kept tables carry the input's own columns, whose names must mean nothing to any query."""

import re

from neardup_udfs.inputs.columns import OPTIONAL_ROLES
from pipeline import CHECKOUT, CommandLine
from writing import LEAVE, NOTICE, RUNBOOK, article

TEXTS = {
    "kept": LEAVE,
    "rewrapped": LEAVE.replace(". ", ".\n"),
    "held-1": RUNBOOK,
    "held-2": RUNBOOK.replace("watch", "observe"),
    "long-1": f"{article(1, 2)}\n\n{NOTICE}",
    "long-2": f"{article(1, 1)}\n\n{article(2, 3)}",
}


def names_in_use(built):
    """Every column of a build, and every name that a query gives to a column, a table or a step."""
    files = [*(CHECKOUT / "app").rglob("*.py"), *(CHECKOUT / "app").rglob("*.sql")]
    queries = " ".join(file.read_text(encoding="utf-8") for file in files)
    names = {*re.findall(r"\bas ([a-z]\w*)", queries), *re.findall(r"\b([a-z]\w*) as (?:materialized )?\(", queries)}
    names |= set(built.column("select unnest([table_name, column_name]) from duckdb_columns() where not internal"))
    return {name for name in names if name[0] != "_"} - {"doc_id", "text", *OPTIONAL_ROLES}


def said_about(folder, columns):
    folder.mkdir()
    neardup = CommandLine(folder)
    rows = [{"doc_id": doc_id, "text": text} | columns for doc_id, text in TEXTS.items()]
    built = neardup.run(rows, "--quick", "--id-column", "doc_id", "--text-column", "text")
    commands = [("explain", "rewrapped"), ("explain", "held-1", "held-2"), ("review", "--to", folder / "held.csv")]
    outcomes = [built, *(neardup(*command) for command in commands)]
    assert [(outcome.status, "could not" in outcome.err) for outcome in outcomes] == [(0, False)] * 4
    said = [outcome.out for outcome in outcomes]
    said += [file.read_text(encoding="utf-8") for file in (folder / "held.csv", built.root / "report.html")]
    # The time, the notice that lists the columns, and the search index, whose rows are in no order.
    varying = r'[\d :-]+ UTC|Not compared.*|"packed":"[^"]*"'
    return built, [re.sub(varying, "", text.replace(str(folder), "")) for text in said]


def test_no_name_of_an_input_column_changes_what_the_app_says(tmp_path):
    plain, expected = said_about(tmp_path / "plain", {"of_my_own": "mine"})
    names = names_in_use(plain)
    assert {"number", "level", "place", "reason", "total"} <= names
    wide, said = said_about(tmp_path / "named", dict.fromkeys(sorted(names), "mine"))
    assert wide.column("select distinct number from kept_documents") == ["mine"]
    assert said == expected
