"""The command line's commands, options and help."""

import argparse
from pathlib import Path

from neardup_udfs import __version__

_EXAMPLES = """examples:
  neardup run docs/                             a folder of documents
  neardup run articles.csv --quick              exact and near-identical copies only
  neardup review                                decide the pairs that are held
  neardup sample --to labels.csv                pairs to label in a spreadsheet
  neardup run articles.csv --labels labels.csv  calibrate on them, and merge rewrites too
  neardup explain guide/install.md              why was it dropped?
  neardup export --to clean/                    copy the kept files
  neardup check < new.jsonl                     is each new document a duplicate?

exit status: 0 done, 1 a data test failed, 2 bad input or usage, 3 stopped early (run again to go on)"""

_RUN_EXAMPLES = """examples:
  neardup run docs/ wiki.jsonl.gz -w out
  neardup run tickets.csv --id-column key --text-column description
  neardup run train.parquet --reference test.parquet --quick --skip-rule small_edit
  neardup run docs/ --rules my_rules/ --set linkage=representative"""


def _add_run_options(run: argparse.ArgumentParser) -> None:
    run.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="files, folders or globs: the whole corpus as it now stands"
    )
    many = {"action": "append", "default": []}
    for flag, metavar, help_text, extra in [
        ("--definition", "NAME", "same_facts, nothing_new, same_story, same_thing or a YAML file; remembered", {}),
        ("--labels", "FILE", "a filled-in sample; its labels stay in the workspace", many),
        ("--threshold", "X", "merge rewrites from this cosine, under this run's model and chunker", {}),
        ("--model", "NAME", "a sentence-transformers model, by name or folder", {}),
        ("--reference", "INPUT", "documents to match against, which are never dropped or exported", many),
        ("--id-column", "C", "the column that identifies a document", {}),
        ("--text-column", "C", "the column that holds the text; repeat it for each field of a record", many),
        ("--keep", "WHICH", "newest, oldest, longest, or the column whose highest value stays", {}),
        ("--rules", "FOLDER", "your own rules, one SQL file each", {"type": Path}),
        ("--signals", "FOLDER", "your own signals for the learned score, one SQL file each", {"type": Path}),
        ("--skip-rule", "NAME", "switch a rule off", many),
        ("--excuses", "FOLDER", "your own excuses for harmless differences, one SQL file each", {"type": Path}),
        ("--skip-excuse", "NAME", "switch an excuse off", many),
        ("--set", "NAME=VALUE", "any setting, such as linkage=split", many),
    ]:
        run.add_argument(flag, metavar=metavar, help=help_text, **extra)  # type: ignore[arg-type]
    run.add_argument("--quick", action="store_true", help="exact and near-identical copies only; needs no model")


def run_options() -> dict[str, bool]:
    """Each option of `neardup run`, and whether it takes a value."""
    _add_run_options(run := argparse.ArgumentParser(add_help=False))
    return {flag: action.nargs != 0 for action in run._actions for flag in action.option_strings}


def parser(default_workspace: str) -> argparse.ArgumentParser:
    """The parser for every command."""
    raw = argparse.RawDescriptionHelpFormatter
    root = argparse.ArgumentParser(
        "neardup", description="Finds duplicate documents and chunks.", epilog=_EXAMPLES, formatter_class=raw
    )
    root.add_argument("--version", action="version", version=f"neardup {__version__}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, examples: str) -> argparse.ArgumentParser:
        epilog = examples if examples.startswith("examples") else f"example:\n  {examples}"
        added = commands.add_parser(name, help=summary, description=summary, epilog=epilog, formatter_class=raw)
        if name not in ("init", "distil"):
            added.add_argument(
                "-w",
                "--workspace",
                type=Path,
                default=Path(default_workspace),
                metavar="DIR",
                help="where results and history are kept (default: %(default)s)",
            )
        return added

    _add_run_options(command("run", "deduplicate a corpus", _RUN_EXAMPLES))

    sample = command("sample", "write pairs to label, as CSV", "neardup sample --to labels.csv")
    sample.add_argument("--to", type=Path, required=True, metavar="FILE", help="the file to write")
    sample.add_argument("--size", type=int, metavar="N", help="only the next N pairs, which are worth most")
    sample.add_argument("--labeller", metavar="NAME", help="who will label; pairs that others labelled come first")
    sample.add_argument("--clarify", metavar="TEXT", help="add this to the labelling rule, and start a new round")

    label = command("label", "label a sample of pairs on a local page", "neardup label --labeller ada")
    modes = ["sample", "adjudicate", "review", "answers"]
    label.add_argument("--mode", choices=modes, default="sample", help="where to start")

    review = command(
        "review", "decide what is held, on a local page or in a spreadsheet", "neardup review --to held.csv"
    )
    way = review.add_mutually_exclusive_group()
    way.add_argument("--to", type=Path, metavar="FILE", help="write the questions as CSV")
    way.add_argument("--from", type=Path, metavar="FILE", dest="source", help="store the answers in such a file")
    way.add_argument(
        "--export", type=Path, metavar="DIR", help="write the answers about causes as SQL excuses and rules"
    )
    for page in (label, review):
        page.add_argument("--labeller", metavar="NAME", help="who is answering (default: your login name)")
        page.add_argument("--port", type=int, default=0, help="the port on 127.0.0.1 (default: a free one)")
        page.add_argument("--no-browser", action="store_true", help="only print the address")

    explain = command("explain", "say why an item was dropped, or why two are apart", "neardup explain a.md b.md")
    explain.add_argument("id", metavar="ID", help="a document or chunk id")
    explain.add_argument("other_id", nargs="?", metavar="OTHER", help="a second id")
    explain.add_argument("--json", action="store_true", help="print JSON")

    command(
        "check", "answer new, duplicate or review for each JSON line on standard input", "neardup check < new.jsonl"
    )
    export = command("export", "write what was kept, as a folder or a table", "neardup export --to clean.ris")
    export.add_argument(
        "--to", type=Path, required=True, metavar="PATH", help="a new folder, or a file whose extension is its format"
    )
    changes = command("changes", "print the net changes since a run, as JSON Lines", "neardup changes --since 12")
    changes.add_argument(
        "--since",
        type=int,
        default=0,
        metavar="RUN_ID",
        help="the last run that you loaded (default: print everything)",
    )

    sync = command("sync", "make pgvector or Qdrant hold the kept chunks", "neardup sync postgresql://me@localhost/kb")
    sync.add_argument("url", metavar="STORE_URL", help="postgresql://USER@HOST/DB, qdrant://HOST:PORT or qdrant:///DIR")
    sync.add_argument("--table", default="neardup_chunks", help="the table or collection (default: %(default)s)")
    sync.add_argument(
        "--model", metavar="NAME", help="embed with this model (default: the input's vectors, or the run's)"
    )
    sync.add_argument("--take-over", action="store_true", help="replace the rows that another workspace wrote")

    trial = command(
        "try", "show what a rule or an excuse would change in the last build", "neardup try my_rules/other_product.sql"
    )
    trial.add_argument("model", type=Path, metavar="RULE.sql", help="a rule or an excuse, new or edited")
    trial.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a var that it reads")
    trial.add_argument("--json", action="store_true", help="print JSON, with every merge that changes")
    command("report", "write report.html and docs.html again", "neardup report -w out")

    compare = command(
        "compare", "score the labels under other models", "neardup compare all-MiniLM-L6-v2 intfloat/e5-small-v2"
    )
    compare.add_argument("models", nargs="+", metavar="MODEL", help="sentence-transformers models, by name or folder")

    distil = command("distil", "make a fast static model from a transformer", "neardup distil all-MiniLM-L6-v2 static/")
    distil.add_argument("model", metavar="MODEL", help="a sentence-transformers model, by name or folder")
    distil.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")

    init = command("init", "write a dbt project that uses neardup as a package", "neardup init dedup")
    init.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    return root
