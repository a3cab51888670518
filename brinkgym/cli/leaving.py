"""Lets the process exit even if a thread of the user's agent never will."""

import atexit
import os
import sys
import threading

from brinkgym.cli.console import warn

GRACE_SECONDS = 3


def exit_despite_stuck_threads(status: int) -> None:
    """Python joins its threads before it runs `atexit`. Force an exit if that takes too long."""
    if threading.active_count() > 1:
        all_joined = threading.Event()
        atexit.register(all_joined.set)
        threading.Thread(target=_force_exit, args=[status, all_joined], daemon=True).start()


def _force_exit(status: int, all_joined: threading.Event) -> None:
    if not all_joined.wait(GRACE_SECONDS):
        try:
            warn("Leaving without waiting for a thread that is still running.")
            atexit._run_exitfuncs()
            sys.stdout.flush()
        finally:
            os._exit(status)
