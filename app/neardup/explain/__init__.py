"""`neardup explain`: why an item was dropped, or why two are apart. The sentences come from SQL."""

import json

from neardup.explain import answers, terminal
from neardup.tables import Tables, open_tables
from neardup_udfs.common.workspace import Workspace


def explain(workspace: Workspace, item_id: str, other_id: str | None = None, *, as_json: bool = False) -> str:
    """The answer for one id or two, as text that is safe to print."""
    with open_tables(workspace) as tables:
        return explain_in(tables, item_id, other_id, as_json=as_json)


def explain_in(tables: Tables, item_id: str, other_id: str | None = None, *, as_json: bool = False) -> str:
    """The same, from tables that are open."""
    answer = answers.of_item(tables, item_id) if other_id is None else answers.of_pair(tables, item_id, other_id)
    if as_json:
        return json.dumps(answer, indent=2, default=str)
    return terminal.item(answer) if other_id is None else terminal.pair(answer)
