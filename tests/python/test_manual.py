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


def settings_table():
    models = yaml.safe_load((CHECKOUT / "models/staging/_staging.yml").read_text())["models"]
    [columns] = [model["columns"] for model in models if model["name"] == "settings"]
    described = {column["name"]: " ".join(column["description"].split()) for column in columns}

    def shown(value):
        if isinstance(value, list):
            return ", ".join(map(shown, value))
        return "" if value is None else f"`{value if isinstance(value, str) else json.dumps(value)}`"

    return [f"| `{name}` | {shown(value)} | {described[name]} |" for name, value in project.defaults().items()]


def test_the_settings_page_has_every_var_with_its_default():
    assert list(project.defaults()) == list(KINDS)
    page = (CHECKOUT / "docs/settings.md").read_text().splitlines()
    assert [line for line in page if line.startswith("| `")] == settings_table()


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):#]+)[^):]*\)", page.read_text())]
    assert len(links) > 10
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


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
    assert [outcome.err for outcome in outcomes if outcome.status] == []
