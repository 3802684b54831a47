"""What neardup uses of dbt's private parts is in one module, still fits dbt, and changes no result."""

import inspect
import json
import re
from types import SimpleNamespace

import duckdb
import pytest
from dbt.clients.jinja import MacroStack, get_rendered
from dbt.context.macros import MacroNamespaceBuilder

from neardup import project
from neardup.dbt_session import DbtSession
from neardup_udfs.building import dbt_internals
from neardup_udfs.common.workspace import Workspace
from pipeline import CHECKOUT

RULE = "select a_chunk, b_chunk, 'review' as action, 'no' as reason from {{ ref('pair_evidence') }}"


@pytest.mark.parametrize(("owner", "name"), [each[:2] for each in dbt_internals.SHORTCUTS])
def test_a_shortcut_replaces_a_method_and_puts_it_back(owner, name):
    before = inspect.getattr_static(owner, name)
    with dbt_internals.shortcuts():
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


@pytest.mark.parametrize("package", ["mine", "neardup", "dbt"])
def test_macros_are_found_where_dbt_finds_them(package):
    names = {"mine": "abd", "neardup": "abe", "dbt": "acf", "dbt_duckdb": "ac"}

    def macro(owner, name):
        sql = f"{{% macro {name}() %}}{owner}.{name} for {{{{ asker }}}}{{% endmacro %}}"
        return SimpleNamespace(name=name, package_name=owner, unique_id=f"{owner}.{name}", macro_sql=sql)

    macros = {owner: {name: macro(owner, name) for name in own} for owner, own in names.items()}
    calls = [*"abcdef", "mine.a", "neardup.a", "dbt.a", "dbt.f"]
    template = "".join(f"{{{{ {call}() if {call} is defined }}}};" for call in calls)

    def rendered(asker):
        context = {"asker": asker}
        builder = MacroNamespaceBuilder("mine", package, MacroStack(), ["dbt_duckdb", "dbt"])
        context.update(builder.build_namespace(macros, context))
        return get_rendered(template, context)

    with dbt_internals.shortcuts():
        quick = [rendered("one node"), rendered("another")]
    assert quick == [rendered("one node"), rendered("another")]
    assert "neardup.a for another" in quick[1]


def test_no_other_module_imports_more_of_dbt_than_it_documents():
    paths = [path for folder in ("app", "udfs") for path in (CHECKOUT / folder).rglob("*.py")]
    sources = [path.read_text(encoding="utf-8") for path in paths if path.name != "dbt_internals.py"]
    imported = set(re.findall(r"^ *(?:from|import) (dbt\S*)", "\n".join(sources), re.M))
    assert imported == {"dbt.cli.main", "dbt.adapters.duckdb.plugins", "dbt_common.exceptions"}


def test_a_packed_parse_runs_and_dbt_then_lets_go_of_the_database(tmp_path):
    session = DbtSession(Workspace(tmp_path), project.home(), {})
    manifest = dbt_internals.unpack(dbt_internals.pack(session._manifest()))
    assert session._invoke(["compile", "--select", "settings"], manifest).success
    assert dbt_internals.is_compiling()
    assert session._invoke(["seed", "--select", "neardup_bands"], manifest).success
    assert not dbt_internals.is_compiling()
    duckdb.connect(tmp_path / "neardup.duckdb", read_only=True).close()  # Fails beside an open connection.

    page = dbt_internals.docs_page("<head-of-ours>", "our.manifest", "our.catalog")
    assert [page.count(part) for part in ("<head-of-ours>", "our.manifest", "our.catalog")] == [1, 1, 1]
    docs = json.loads(dbt_internals.with_front_page(manifest, "doc.neardup.__neardup__"))["docs"]
    assert "neardup" in docs["doc.dbt.__overview__"]["block_contents"]
