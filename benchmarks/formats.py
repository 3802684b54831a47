"""Measures how often a page meets its copy in another format, in a quick run with the defaults.

python benchmarks/formats.py zip formats.zip WORK
python benchmarks/formats.py manual /usr/share/doc/git-doc WORK [--pages 60]
python benchmarks/formats.py manual /usr/share/doc/python3/html WORK [--pages 60]
"""

import argparse
import json
import random
import shutil
import zipfile
from collections import Counter
from pathlib import Path

from measuring import query, run_neardup


def from_zip(archive: Path, work: Path) -> tuple[Path, dict[str, str]]:
    """The folder of documents, and the page that each file is a form of."""
    with zipfile.ZipFile(archive) as members:
        members.extractall(work)
    return work / "formats", json.loads(next(work.rglob("truth.json")).read_text())


def from_manual(manual: Path, work: Path, count: int) -> tuple[Path, dict[str, str]]:
    """Copies a sample of the pages that have their source beside them, or under _sources."""
    sources = {}
    for page in sorted(path.relative_to(manual) for path in manual.rglob("*.html")):
        for source in (page.with_suffix(".txt"), "_sources" / page.with_suffix(".rst.txt")):
            if (manual / source).is_file():
                sources[page] = source
    truth = {}
    for page in random.Random(0).sample(list(sources), min(count, len(sources))):
        for name in (page, sources[page]):
            (work / "manual" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(manual / name, work / "manual" / name)
            truth[name.as_posix()] = page.as_posix()
    return work / "manual", truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["zip", "manual"])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pages", type=int, default=60)
    given = parser.parse_args()
    folder, truth = (
        from_zip(given.data, given.work) if given.kind == "zip" else from_manual(given.data, given.work, given.pages)
    )
    workspace = given.work / "workspace"
    run_neardup(folder, workspace, "--quick")
    kept = {name for (name,) in query(workspace, "select doc_id from kept_documents")}
    left = Counter(truth[name] for name in kept)
    pages = len(set(truth.values()))
    print(f"{pages - len(left)} of {pages} pages lost, {len(truth) - len(kept)} of {len(truth) - pages} copies dropped")

    held: dict[str, set[str]] = {page: set() for page, count in left.items() if count > 1}
    causes = """
        select a_doc_id, b_doc_id, cause from judged_differences join compared_pairs using (a_chunk, b_chunk)
        where excuse is null and level = 'document'"""
    for a, b, cause in query(workspace, causes):
        if truth[a] == truth[b] and {a, b} <= kept:
            held[truth[a]].add(cause)
    counts = Counter(cause for found in held.values() for cause in found)
    print(f"{len(held)} pages are left twice, {sum(not found for found in held.values())} without a cause")
    print(f"{len(counts)} causes hold the others. The commonest, with their pages:")
    for cause, count in counts.most_common(12):
        print(f"{count:5}  {cause}")


if __name__ == "__main__":
    main()
