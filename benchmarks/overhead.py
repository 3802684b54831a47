"""The demo built again with nothing changed, against a dbt project with as many empty models and tests.

python benchmarks/overhead.py
"""

import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import measure
from neardup.project import home

DBT = Path(sys.executable).with_name("dbt")
PROFILE = "empty: {target: local, outputs: {local: {type: duckdb, path: empty.duckdb, threads: 3}}}"


def rebuild_seconds(project: Path, target: Path) -> float:
    """The quicker of two builds after a first."""
    os.chdir(project)
    command: list[str | Path] = [DBT, "build", "--quiet", "--target-path", target, "--log-path", target]
    return min([measure(command).seconds for _ in range(3)][1:])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["NEARDUP_WORKSPACE"] = str(scratch / "workspace")
        ours = rebuild_seconds(home(), scratch / "target")
        results = json.loads((scratch / "target/run_results.json").read_text())["results"]
        kinds = Counter(result["unique_id"].split(".")[0] for result in results)
        models, tests = kinds["model"] + kinds["seed"], kinds["test"] + kinds["unit_test"]

        empty = scratch / "empty"
        files = {
            "dbt_project.yml": "{name: empty, profile: empty, models: {+materialized: table}}",
            "profiles.yml": PROFILE,
            **{f"models/model_{number}.sql": "select 1 as id where false" for number in range(models)},
            **{f"tests/test_{number}.sql": f"from {{{{ ref('model_{number}') }}}}" for number in range(tests)},
        }
        for name, content in files.items():
            (empty / name).parent.mkdir(parents=True, exist_ok=True)
            (empty / name).write_text(content)
        theirs = rebuild_seconds(empty, empty / "target")
    print(f"{models} models and {tests} tests: the demo {ours:.1f} s, empty {theirs:.1f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
