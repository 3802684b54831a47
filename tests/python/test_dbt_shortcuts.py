"""The shortcuts through dbt's private methods still fit dbt, and change no result."""

import inspect

import pytest

from neardup import dbt_shortcuts, project
from neardup.dbt_session import DbtSession
from neardup_udfs.workspace import Workspace

RULE = "select a_chunk, b_chunk, 'review' as action, 'no' as reason from {{ ref('pair_evidence') }}"


@pytest.mark.parametrize(("owner", "name"), [each[:2] for each in dbt_shortcuts.SHORTCUTS])
def test_a_shortcut_replaces_a_method_and_puts_it_back(owner, name):
    before = inspect.getattr_static(owner, name)
    with dbt_shortcuts.taken():
        assert inspect.getattr_static(owner, name) is not before
    assert inspect.getattr_static(owner, name) is before


def test_a_parse_that_starts_from_another_equals_a_fresh_one(tmp_path, monkeypatch):
    def parsed(name, cache, rules, settings):
        monkeypatch.setattr("neardup.dbt_session.user_cache", lambda: tmp_path / cache)
        workspace = Workspace(tmp_path / name)
        nodes = DbtSession(workspace, project.with_rules(workspace, rules), settings)._manifest().nodes
        log = (workspace.cache / "logs" / "dbt.log").read_text()
        assert "Unable to do partial parsing" not in log
        return {key: (sorted(node.depends_on_nodes), node.description, node.config.meta) for key, node in nodes.items()}

    (tmp_path / "mine.sql").write_text(RULE)
    rules, settings = [tmp_path / "mine.sql"], {"extra_rules": ["mine"], "skip_rules": ["too_short"]}
    parsed("plain", "shared", [], {})
    partial = parsed("partial", "shared", rules, settings)
    assert "model.neardup.mine" in partial["model.neardup.objections"][0]
    assert partial == parsed("fresh", "empty", rules, settings)
