"""The `neardup` command: runs one subcommand and turns what goes wrong into a line and an exit status."""

import argparse
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from types import FrameType

from neardup import arguments
from neardup_udfs import tune_memory
from neardup_udfs.common.errors import InputError, OutOfTimeError, UnfinishedError, is_full_disk
from neardup_udfs.common.workspace import DEFAULT_FOLDER, Workspace

_BAD_INPUT, _STOPPED_EARLY, _INTERRUPTED = 2, 3, 130


def _dispatch(options: argparse.Namespace, argv: Sequence[str]) -> int:
    """Each command imports what it needs, so that none waits for another's libraries."""
    if options.command == "init":
        from neardup import scaffold

        scaffold.write_project(options.folder)
        return 0
    if options.command == "distil":
        from neardup_udfs.embedding import distil

        distil(options.model, options.folder)
        print(f"Wrote {options.folder}. Give it to `neardup run` as --model, and calibrate a threshold for it.")
        return 0

    workspace = Workspace(options.workspace.absolute())
    match options.command:
        case "run":
            from neardup import last_command, project, running
            from neardup.options import chosen_settings

            rules = [
                path
                for kind in ("rules", "excuses", "signals")
                for path in project.rule_files(getattr(options, kind), kind)
            ]
            status = running.run(workspace, chosen_settings(options, rules), rules)
            last_command.record(workspace, argv)
            return status
        case "check":
            from neardup.checking import answer_stream

            # Python could not close its own reader of standard input while a thread waits in it.
            return answer_stream(workspace, os.fdopen(sys.stdin.fileno(), "rb", closefd=False), sys.stdout)
        case "try":
            from neardup.trying import try_model

            print(try_model(workspace, options.model, options.set, as_json=options.json))
        case "explain":
            from neardup.explain import explain

            print(explain(workspace, options.id, options.other_id, as_json=options.json))
        case "export":
            from neardup.exporting import export

            print(export(workspace, options.to))
        case "changes":
            from neardup.feed import write_changes

            run_id = write_changes(workspace, options.since, sys.stdout)
            print(f"These are the changes up to run {run_id}. Next time, pass --since {run_id}.", file=sys.stderr)
        case "sync":
            from neardup.syncing import sync

            print(sync(workspace, options.url, options.table, model=options.model, take_over=options.take_over))
        case "report":
            from neardup import running

            running.report(workspace)
        case "compare":
            from neardup import calibrating

            calibrating.compare(workspace, options.models)
        case _:
            from neardup.labelling import commands

            if options.command == "sample":
                commands.sample(workspace, options)
            elif options.command == "review":
                commands.review(workspace, options)
            else:
                commands.label(workspace, options, options.mode)
    return 0


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    """Embedding runs in other threads, which Ctrl-C does not reach by itself."""
    if embedding := sys.modules.get("neardup_udfs.embedding"):
        embedding.interrupt()
    raise KeyboardInterrupt


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and give its exit status."""
    for stream in (sys.stdout, sys.stderr):
        # A console that is not UTF-8 shows what it lacks as escapes.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = arguments.parser(DEFAULT_FOLDER).parse_args(argv)
    tune_memory()
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, _interrupt)
    try:
        return _dispatch(options, sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        return 0
    except InputError as error:
        status, message = _BAD_INPUT, str(error)
    except (OutOfTimeError, UnfinishedError, OSError) as error:
        is_full = isinstance(error, OSError) and is_full_disk(error)
        status, message = _STOPPED_EARLY, f"{error}. Free some space and run again." if is_full else str(error)
    except KeyboardInterrupt:
        status, message = _INTERRUPTED, "Stopped. Finished work is kept, and the next run goes on from there."
    print(f"neardup: {message}", file=sys.stderr)
    return status
