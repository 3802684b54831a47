"""neardup as a wheel and as a dbt package."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import duckdb
import networkx
import pytest
import yaml
from packaging.specifiers import SpecifierSet

from neardup_udfs import __version__
from neardup_udfs.building import preparation
from neardup_udfs.common.errors import InputError
from pipeline import CHECKOUT, dbt


def in_project(project, *arguments):
    if not (project / "dbt_packages").exists():
        assert dbt(project, project / "neardup-out", "deps").returncode == 0
    return dbt(project, project / "neardup-out", *arguments)


def test_the_wheel_runs_anywhere_without_torch_and_writes_only_to_the_workspace(tmp_path):
    build = ["pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, CHECKOUT]
    subprocess.run([sys.executable, "-m", *build], check=True)
    site, home = tmp_path / "site", tmp_path / "home"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    home.mkdir()
    installed = set(site.rglob("*"))

    [metadata] = site.glob("*.dist-info/METADATA")
    pythons = SpecifierSet(re.search(r"Requires-Python: (.*)", metadata.read_text(encoding="utf-8"))[1])
    assert list(pythons.filter(["3.10", "3.11", "3.13.9", "3.14"])) == ["3.11", "3.13.9"]

    def neardup(*arguments, lines=""):
        environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}
        environment |= {"PYTHONPROFILEIMPORTTIME": "1"}
        command = [sys.executable, "-m", "neardup", *arguments]
        done = subprocess.run(command, cwd=home, env=environment, input=lines, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
        assert "neardup" in imported
        assert not imported & {"torch", "transformers", "sentence_transformers", "onnxruntime"}
        return done.stdout

    neardup("init", "mine")
    assert str(site) in (home / "mine/packages.yml").read_text()
    assert "1 dropped" in neardup("run", "mine/data/documents.jsonl", "--quick")
    known = json.loads((home / "mine/data/documents.jsonl").read_text().splitlines()[0])
    edited = known | {"doc_id": "edited", "text": known["text"].replace(" ", "  ", 1)}
    assert '"duplicate"' in neardup("check", lines=json.dumps(edited))
    assert {path.name for path in home.iterdir()} == {"mine", "neardup-out"}
    assert {"report.html", "docs.html"} <= {path.name for path in (home / "neardup-out").iterdir()}

    outcome = in_project(home / "mine", "build", "--warn-error", "--exclude-resource-type", "unit_test")
    assert outcome.returncode == 0, outcome.stdout[-3000:]
    assert len((home / "mine/neardup-out/kept_documents.jsonl").read_text().splitlines()) == 2
    assert {path for path in site.rglob("*") if "__pycache__" not in path.parts} == installed


def test_init_overwrites_nothing(neardup):
    neardup.write([])
    assert neardup("init", neardup.folder).status == 2


def test_the_consumer_project(tmp_path, neardup):
    ignored = shutil.ignore_patterns("dbt_packages", "neardup-out", "target", "package-lock.yml")
    project = shutil.copytree(CHECKOUT / "examples/consumer", tmp_path / "consumer", ignore=ignored)
    (project / "packages.yml").write_text(yaml.safe_dump({"packages": [{"local": str(CHECKOUT)}]}))
    outcome = in_project(project, "build", "--warn-error")
    assert outcome.returncode == 0, outcome.stdout[-3000:]

    with duckdb.connect(project / "neardup-out/help_centre.duckdb", read_only=True) as connection:
        assert sorted(connection.sql("select product from main.chunks").fetchall()) == [("lamp",), ("lamp",), ("plug",)]
        assert connection.sql("select count(*) from main_neardup.band_stats").fetchall() == [(3,)]
    assert "lamp-reset" in neardup("explain", "lamp-reset-old-site", "-w", project / "neardup-out").out

    manifest = json.loads((project / "neardup-out/cache/target/manifest.json").read_text())
    assert "doc.neardup.__overview__" not in manifest["docs"]
    parents = manifest["parent_map"]
    upstream = networkx.descendants(networkx.DiGraph(parents), "model.help_centre.chunks")
    names = {node.split(".")[-1] for node in upstream}
    assert {"articles", "published_articles", "other_product", "coarse_bands", "gate"} <= names

    profile = project / "profiles.yml"
    profile.write_text(profile.read_text().split("      plugins")[0])
    assert "neardup needs its UDFs" in in_project(project, "run", "--select", "settings").stdout


def test_the_two_packages_have_one_version():
    project = yaml.safe_load((CHECKOUT / "dbt_project.yml").read_text())
    assert project["version"] == __version__
    with pytest.raises(InputError, match="same version of both"):
        preparation.stage({"version": "0.0.1"})
