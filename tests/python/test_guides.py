"""The Python guides run as written, and print what they say."""

import re

import pytest

from pipeline import CHECKOUT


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
