"""`neardup sample`, `neardup label` and `neardup review`."""

import argparse
import getpass
import shlex
from pathlib import Path

from neardup.explain.terminal import printable
from neardup.labelling import export
from neardup.labelling.queues import Labels, by_key
from neardup.labelling.rebuilding import Rebuilder
from neardup.labelling.server import serve
from neardup.labelling.work import REVIEW, read_sample, read_work, state_and_rule
from neardup.summary import workspace_option
from neardup.tables import open_tables
from neardup.wording import counted
from neardup_udfs import labels
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.labels.store import open_store


def sample(workspace: Workspace, options: argparse.Namespace) -> None:
    """Write the pairs to label next."""
    if options.size is not None and options.size < 1:
        raise InputError(f"--size is {options.size}, but must be 1 or more.")
    with open_tables(workspace) as tables:
        state, rule = state_and_rule(tables, workspace)
        drawn = by_key(read_sample(tables))
    with open_store(state) as store:
        if options.clarify is not None:
            labels.clarify(store, options.clarify, options.labeller or getpass.getuser(), "command line")
        rule, given = labels.clarified_rule(rule, store), Labels(store)
        labeller = options.labeller and store.labeller(options.labeller)
    # Answers given on the page since the last run are not in the database yet.
    offered = given.to_label(drawn, labeller).waiting if labeller else drawn
    fresh = (key for key in offered if (labeller not in given.own.get(key, {}) if labeller else key not in given.own))
    rows = [offered[key] | {"labeller": labeller} for key in fresh][: options.size]
    labels.write_sample(rows, options.to, state)

    option = workspace_option(workspace)
    bearing = sum(bool(row.get("sets_threshold")) for row in rows)
    print(f"Wrote {counted(len(rows), 'pair')} to {options.to}.")
    if 0 < len(rows) < (options.size or 0):
        print("That is all of this round. Its labels decide what the next one draws; round_labels sets its size.")
    if bearing:
        print(f"Of these, {bearing:,} bear on the threshold. The file does not say which, so label them all.")
    if rows:
        print(f"The labelling rule: {rule}")
        print(f"Fill in {'' if labeller else 'labeller, and '}is_duplicate with yes, no or unsure.")
    if options.clarify is not None:
        print(
            f"Round {given.round} has begun. Each labeller answers a copy of this file, ten rows or more."
            if len(rows) >= 10
            else f"Round {given.round} has begun, with few new pairs. `neardup label{option}` asks old ones again."
        )
    if rows:
        print(f"Next: `neardup run INPUT{option} --labels {shlex.quote(str(options.to))}`.")


def label(workspace: Workspace, options: argparse.Namespace, mode: str) -> None:
    """Serve the page until Ctrl-C."""
    rebuilder = Rebuilder(workspace)
    labeller = options.labeller or getpass.getuser()
    serve(rebuilder.read(), labeller, mode, options.port, not options.no_browser, rebuilder)


def review(workspace: Workspace, options: argparse.Namespace) -> None:
    """Ask the questions of review on the page, or through a file."""
    target: Path | None = options.to or options.source or options.export
    if target is None:
        return label(workspace, options, REVIEW)
    # Only a file needs the readers, which are slow to import.
    from neardup.labelling import review_file

    with open_tables(workspace) as tables:
        work = read_work(tables, workspace, is_limited=False)
        if not options.export:
            work = review_file.with_former(work, tables, target)
    labeller, option = options.labeller or getpass.getuser(), workspace_option(workspace)
    if options.export:
        lines = export.write_models(work.state, target)
    elif options.to:
        lines = review_file.write(work, target, labeller)
        lines.append(f"Next: `neardup review{option} --from {shlex.quote(str(target))}`.")
    else:
        lines = review_file.store_answers(work, target, labeller)
        lines.append(f"Next: `neardup run INPUT{option}` applies them.")
    return print(*map(printable, lines), sep="\n")
