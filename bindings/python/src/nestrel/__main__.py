"""The `nestrel` command."""

import os
import signal
import sys
from typing import NoReturn

from ._library import NATIVE


def main() -> NoReturn:
    """Replaces this process by the program."""
    # Python ignores these, which the program would inherit.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = str(NATIVE / "bin" / "nestrel")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
