"""The manual stays true."""

import json
import re
import shlex
import shutil
from pathlib import Path

import yaml

from neardup import project
from neardup_udfs.common.settings import KINDS
from pipeline import CHECKOUT, CommandLine

PAGES = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/**/*.md"), *CHECKOUT.glob("examples/*/README.md")]


def shown(value):
    if isinstance(value, list):
        return "[a list](../dbt_project.yml)" if len(value) > 1 else "".join(map(shown, value))
    return "" if value is None else f"`{value if isinstance(value, str) else json.dumps(value)}`"


def test_the_settings_page_has_every_var_with_its_default():
    assert list(project.defaults()) == list(KINDS)
    models = yaml.safe_load((CHECKOUT / "models/staging/_staging.yml").read_text())["models"]
    [columns] = [model["columns"] for model in models if model["name"] == "settings"]
    meanings = {each["name"]: re.split(r"(?<=\.) ", " ".join(each["description"].split()))[0] for each in columns}

    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*) \|$", (CHECKOUT / "docs/settings.md").read_text(), re.M)
    assert sorted(row[:2] for row in rows) == sorted((name, shown(value)) for name, value in project.defaults().items())
    assert [meaning for *_, meaning in rows[10:]] == [meanings[name] for name, *_ in rows[10:]]


def test_every_command_option_rule_and_excuse_is_in_the_manual(neardup):
    manual = " ".join(page.read_text() for page in PAGES)
    commands = re.findall(r"^    (\w+) ", neardup("--help").out, re.M)
    options = {flag for name in commands for flag in re.findall(r"^  (--[\w-]+)", neardup(name, "-h").out, re.M)}
    assert "run" in commands
    assert "--quick" in options
    models = project.defaults()["rules"] + project.defaults()["excuses"]
    names = [*(f"neardup {name}" for name in commands), *options, *(f"| `{name}` |" for name in models)]
    assert [name for name in names if name not in manual] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page.name, page.parent / (path or page.name), anchor)
        for page in [*PAGES, CHECKOUT / "CHANGELOG.md"]
        for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([\w-]+))?\)", page.read_text())
    ]
    for folder in ("app", "macros", "models", "udfs"):
        for source in (path for path in (CHECKOUT / folder).rglob("*") if path.suffix in (".py", ".sql", ".yml")):
            cited = re.findall(r"(docs/[\w/-]+\.md)(?:#([\w-]+))?", source.read_text())
            links += [(source.name, CHECKOUT / path, anchor) for path, anchor in cited]
    assert len(links) > 10
    assert [link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors(link[1]))] == []


def test_the_readmes_commands_work(demo, tmp_path, monkeypatch):
    blocks = re.findall(r"```sh\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.S)
    commands = [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]
    targets = re.findall(r"^(\w+):", (CHECKOUT / "Makefile").read_text(), re.M)
    assert all(command[1] in targets for command in commands if command[0] == "make")

    for row in demo.rows("select doc_id, text from documents where kind in ('mirror', 'rewrite')"):
        path = tmp_path / "my-docs" / f"{row['doc_id']}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row["text"])
    monkeypatch.chdir(tmp_path)
    line = CommandLine(tmp_path)
    line.root = Path("neardup-out")
    shutil.copytree(demo.root / "cache/vectors", line.root / "cache/vectors")
    outcomes = [line(*command[1:]) for command in commands if command[0] == "neardup"]
    assert len(outcomes) >= 4
    assert "was dropped as a duplicate of" in outcomes[1].out or "Dropped in its favour" in outcomes[1].out
    assert [outcome.err for outcome in outcomes if outcome.status] == []
    assert 0 < len(list(Path("clean").rglob("*.md"))) < len(list(Path("my-docs").rglob("*.md")))
