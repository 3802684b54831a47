"""The guides run as written, and print what they say."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

from neardup.cli import main
from pipeline import CHECKOUT
from sheets import write


@pytest.mark.parametrize("guide", ["training-set", "product-catalogue"])
def test_a_guide_prints_what_it_shows(guide, tmp_path, monkeypatch, capsys):
    page = (CHECKOUT / f"docs/guides/{guide}.md").read_text(encoding="utf-8")
    cells = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", page, re.S)
    assert any(shown for _, shown in cells)
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, shown in cells:
        exec(code, names)
        assert capsys.readouterr().out == shown


def test_the_literature_search_ends_in_one_clean_file(tmp_path, monkeypatch, capsys):
    page = (CHECKOUT / "docs/guides/literature-search.md").read_text(encoding="utf-8")
    answers = dict(re.findall(r"^\| (.+?) \| .+ \| (yes|no) \|$", page, re.M))
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples/literature", tmp_path / "search"))
    for language, code, shown in re.findall(r"```(sh|python)\n(.*?)```(?:\n\n```text\n(.*?)```)?", page, re.S):
        if "--from held.csv" in code:
            with Path("held.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = [row | {"is_duplicate": answers[row["a_title"]]} for row in csv.DictReader(file)]
            write(Path("held.csv"), rows)
        if language == "python":
            exec(code, {})
        else:
            assert [line for line in code.splitlines() if main(shlex.split(line)[1:])] == []
        printed = capsys.readouterr().out
        assert [line for line in shown.splitlines() if line not in printed] == [], printed
    assert Path("screening.ris").read_text(encoding="utf-8").count("ER  -") == 8
