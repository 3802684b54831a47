"""What neardup costs before it does any work, in processor time: a run of three rows, and the package in a project.

python benchmarks/overhead.py [--repeats 3] [--skip-package]
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from measuring import NEARDUP, write_corpus
from neardup.project import home

DBT = Path(sys.executable).with_name("dbt")
TEXTS = ["Restart the gateway, and wait for its light."] * 2 + ["The car park is closed on Monday."]


def seconds(command: Sequence[str | Path], folder: Path) -> float:
    """The processor time of a command, whose output goes to the file `log`."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with (folder / "log").open("w") as log:
        subprocess.run(command, cwd=folder, stdout=log, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def least(repeats: int, measure: Callable[[int], float]) -> float:
    """Whatever else the machine does can only add time."""
    return min(map(measure, range(repeats)))


def start_up(folder: Path, repeats: int) -> None:
    """Each run is in a new workspace. The first has an empty cache too."""
    corpus = write_corpus(
        [{"doc_id": str(number), "text": text} for number, text in enumerate(TEXTS)], folder / "in.jsonl"
    )
    os.environ["NEARDUP_CACHE"] = str(folder / "cache")
    first = seconds([*NEARDUP, "run", corpus, "--quick", "-w", "first"], folder)
    run = least(repeats, lambda number: seconds([*NEARDUP, "run", corpus, "--quick", "-w", str(number)], folder))
    dbt = least(repeats, lambda _: seconds([sys.executable, "-c", "import dbt.cli.main"], folder))
    print(f"Three rows: {run:.1f} s, {run / dbt:.2f} times the {dbt:.1f} s that importing dbt takes")
    print(f"The first run after installing, which compiles the plan: {first:.1f} s")
    [plan] = (folder / "cache").glob("plans/*/plan.json")
    models = [each for key, each in json.loads(plan.read_bytes())["graph"].items() if key.startswith("model.")]
    print(f"Models: {sum(each['materialized'] != 'ephemeral' for each in models)} built, of {len(models)}")


def package(folder: Path, repeats: int) -> None:
    """The example project with a quick run, against the same project with its one model that does not use neardup."""
    ours, plain = (shutil.copytree(home() / "examples/consumer", folder / name) for name in ("ours", "plain"))
    for name in ("packages.yml", "models/chunks.sql", "models/other_product.sql"):
        (plain / name).unlink()
    profile = plain / "profiles.yml"
    profile.write_text(profile.read_text().split("      plugins")[0].replace("neardup-out/", ""))
    (ours / "packages.yml").write_text(json.dumps({"packages": [{"local": str(home())}]}))
    seconds([DBT, "deps"], ours)
    build: list[str | Path] = [DBT, "build", "--vars", "{neardup_quick: true}"]
    first = seconds(build, ours) - seconds(build, plain)
    again = least(repeats, lambda _: seconds(build, ours)) - least(repeats, lambda _: seconds(build, plain))
    lines = len((ours / "log").read_text().splitlines()) - len((plain / "log").read_text().splitlines())
    print(f"The package adds {again:.1f} s and {lines} lines of log to a build, and {first:.1f} s to the first")


def main() -> None:
    """Measure both."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--skip-package", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        start_up(Path(folder), options.repeats)
        if not options.skip_package:
            package(Path(folder), options.repeats)


if __name__ == "__main__":
    main()
