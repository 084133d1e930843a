"""Stops the calls of daemon threads when the interpreter exits.

Python would else end such a thread in its next callback by unwinding through the library, which aborts the process.
"""

import atexit
import os
import threading
import time
from typing import Any

from ._library import lib

# A callback that is blocked must not keep the process from ending.
_PATIENCE_SECONDS = 2

# Those of the calls in progress on other threads than the main one.
tokens: set[Any] = set()
_exiting = threading.Event()

os.register_at_fork(after_in_child=tokens.clear)


def end_if_exiting() -> None:
    """Ends this thread quietly, if it is a daemon whose time is over."""
    if _exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit


@atexit.register
def _stop() -> None:
    _exiting.set()
    for token in tokens.copy():
        lib.nestrel_token_cancel(token)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while tokens and time.monotonic() < deadline:
        time.sleep(0.001)
