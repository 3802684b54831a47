"""Runs a sync in a process that is killed at a chosen moment."""

import itertools
import os
import signal
import sys

from neardup import syncing
from neardup.syncing import reconciling
from neardup_udfs.common.workspace import Workspace
from pipeline import FORKS


def _sync(root, url, table, calls, environment):
    counted = None

    def watch(frame, event, _argument):
        nonlocal counted
        if counted is None and frame.f_code.co_name == "upsert":
            counted = itertools.count()
        if counted is not None and event == "call" and next(counted) == calls:
            os.kill(os.getpid(), signal.SIGKILL)

    os.environ.update(environment)
    reconciling.BATCH_ROWS = 2
    sys.setprofile(watch)
    syncing.sync(Workspace(root), url, table)


def was_killed(root, url, table, calls):
    """Sync, and die that many function calls after the first write begins, unless it has ended by then."""
    process = FORKS.Process(target=_sync, args=(root, url, table, calls, dict(os.environ)))
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
