"""Measures everything on the page docs/performance.md, one command after another. It takes some hours on two cores.

    python benchmarks/all.py DATA [SECTION ...]

DATA is a folder with the corpora, under the names that the commands below give them.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

# A command is a script of this folder. {data} is the folder of corpora, and {work} one that is empty at the start.
SECTIONS = {
    "quality": [
        "quality {data}/docs_small.jsonl.gz --quick",
        "quality {data}/docs_large.jsonl.gz",
        "quality {data}/abstracts.jsonl.gz --quick",
        "formats zip {data}/formats.zip {work}/zip",
        "formats manual /usr/share/doc/git-doc {work}/git",
        "formats manual /usr/share/doc/python3/html {work}/python",
        "review_answers {data}/abstracts.jsonl.gz {work}/ten --quick --causes 10",
    ],
    "labels": [
        "definitions same_story {data}/retold.jsonl.gz {data}/docs_small.jsonl.gz",
        "definitions same_thing {data}/products.jsonl.gz --size 50 --rounds 8 -w {work}/products",
        *(
            f"definitions same_thing {{data}}/products.jsonl.gz --size 50 --rounds 4 --half {seed} --quick"
            for seed in range(1, 6)
        ),
        "definitions same_thing {data}/records.jsonl.gz --size 50 --rounds 8 --quick "
        "--text-column title --text-column manufacturer --text-column price",
        "definitions same_thing {data}/questions.jsonl.gz --size 50 --rounds 8 --quick",
        "intervals {work}/products --trials 50",
    ],
    "verifier": [
        "verifier {here}/data/rewrites.jsonl {work}/claims",
        "verifier {here}/data/held_out_rewrites.jsonl {work}/claims",
    ],
    "screen": ["screen {data}/bill_pairs.jsonl.gz", "screen {data}/five_raters.jsonl.gz"],
    "start": ["overhead"],
    "quick": ["peers {data}/docs_large.jsonl.gz --passages 200000"],
    "model": [f"{script} {{data}}/docs_large.jsonl.gz" for script in ("incremental", "embedding", "peers")],
    "checking": [
        "check {data}/docs_large.jsonl.gz --passages 5000 -- --quick",
        "trying {data}/docs_small.jsonl.gz --quick",
    ],
    "growth": [
        "growth --size 100",
        "growth --shapes chain --definitions same_facts",
        "kills {data}/docs_small.jsonl.gz",
    ],
    "large": ["scale --quick --sizes 10000000 --set memory_limit=10GB"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of: {', '.join(SECTIONS)}")
    options, here = parser.parse_args(), Path(__file__).parent
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"there is no section {unknown.pop()}")
    failed = 0
    with tempfile.TemporaryDirectory() as work:
        for command in (each for name in options.sections or SECTIONS for each in SECTIONS[name]):
            script, *arguments = (word.format(data=options.data, work=work, here=here) for word in command.split())
            print(f"\n$ {shlex.join([script, *arguments])}", flush=True)
            failed += subprocess.run([sys.executable, here / f"{script}.py", *arguments], check=False).returncode != 0
    sys.exit(f"{failed} of the commands failed" if failed else 0)


if __name__ == "__main__":
    main()
