"""The manual's worked examples run as written, and print what they show."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import yaml

from neardup.cli import main
from pipeline import CHECKOUT, Built
from sheets import write

# A block, and the output that is shown after it, before any other block.
BLOCKS = re.compile(r"^```(?!text)(\w+)\n(.*?)^```\n(?:(?:(?!```).)*```text\n(.*?)^```\n)?", re.S | re.M)


def page(name):
    return (CHECKOUT / "docs" / name).read_text(encoding="utf-8")


def command(line):
    """Run one line of a shell, and give its exit status. neardup runs in this process, which spares its imports."""
    program, *arguments = shlex.split(line)
    if program == "neardup":
        return main(arguments)
    if program == "cd":
        os.chdir(*arguments)
        return 0
    return subprocess.run(line, shell=True).returncode


def follow(text, capsys, before=lambda line: None):
    """Do as a reader does: run each command and cell, and save each file. Gives the commands that failed."""
    failed, names = {}, {}
    for language, code, shown in BLOCKS.findall(text):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.splitlines():
                before(line)
                if status := command(line):
                    failed[line] = status
        elif named := re.match(r"(?:#|--) (\S+)\n", code):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(code, encoding="utf-8")
        printed = " ".join(capsys.readouterr())
        missing = [line for line in shown.splitlines() if " ".join(line.split()) not in " ".join(printed.split())]
        assert missing == [], printed
    return failed


def fill_in(answer):
    with Path("held.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"is_duplicate": answer(row)} for row in csv.DictReader(file)]
    write(Path("held.csv"), rows)


def test_the_guide_goes_from_the_first_run_to_ci(demo, tmp_path, monkeypatch, capsys):
    guide = page("guide.md")
    answers = re.findall(r"^\| `(cause|document)` \| `(.+?)` \| (yes|no) \|", guide, re.M)

    def answer(row):
        return next((said for level, words, said in answers if level == row["level"] and words in row["cause"]), "")

    def before(line):
        if "--from held.csv" in line:
            fill_in(answer)
        if line == "neardup run corpus.jsonl --text-column text":
            shutil.copytree(demo.root / "cache/vectors", "neardup-out/cache/vectors", dirs_exist_ok=True)

    shutil.copytree(CHECKOUT / "examples/demo", tmp_path / "examples/demo")
    monkeypatch.chdir(tmp_path)
    failed = follow(guide, capsys, before)
    assert [(line.split()[2], status) for line, status in failed.items()] == [("broken.jsonl", 1)]
    kept = Path("neardup-out/kept_documents.jsonl").read_bytes()
    assert kept.count(b"\n") == 126

    assert command("git init -q --bare ../remote && git init -q && git remote add origin ../remote") == 0
    assert command("git config push.default current") == 0
    workflow = yaml.safe_load(Path(".github/workflows/deduplicate.yml").read_text())
    lines = [line for step in workflow["jobs"]["deduplicate"]["steps"] for line in step.get("run", "").splitlines()]
    assert [line for line in lines if not line.startswith("pip ") and command(line)] == []
    assert Path("neardup-out/kept_documents.jsonl").read_bytes() == kept
    pushed = subprocess.check_output("git ls-tree -r --name-only @{push}", shell=True, text=True).split()
    assert {"neardup-out/state/answers.jsonl", "neardup-out/state/format.json"} <= set(pushed)
    assert [name for name in pushed if name.endswith(".lock")] == []

    wrong = Built(Path("neardup-out")).column(
        "select dropped_id from dropped "
        "inner join documents on dropped_id = documents.doc_id "
        "inner join documents as keepers on canonical_id = keepers.doc_id "
        "where level = 'document' and documents.topic_key != keepers.topic_key"
    )
    assert wrong == []
    assert Built(Path("neardup-out")).kept("pdf-export/") == set()
    words = ["explain", "drive/sickness-absence", "wiki/sick-leave", "--json"]
    capsys.readouterr()
    assert main(words) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["cause"], said["decided_in"], said["score"]) == ("rule", "leave_policy", None)


def test_the_python_examples_print_what_they_show(tmp_path, monkeypatch, capsys):
    examples = page("python.md").partition("\n## A training set\n")[2]
    assert len([shown for *_, shown in BLOCKS.findall(examples) if shown]) == 2
    monkeypatch.chdir(tmp_path)
    assert follow(examples, capsys) == {}


def test_the_literature_search_ends_in_one_clean_file(tmp_path, monkeypatch, capsys):
    example = page("records.md").partition("\n## A literature search\n")[2]
    answers = dict(re.findall(r"^\| (.+?) \| .+ \| (yes|no) \|$", example, re.M))

    def before(line):
        if "--from held.csv" in line:
            fill_in(lambda row: answers[row["a_title"]])

    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples/literature", tmp_path / "search"))
    assert follow(example, capsys, before) == {}
    assert Path("screening.ris").read_text(encoding="utf-8").count("ER  -") == 8
