"""Standard input for a thread that waits on it while other threads work."""

import os
import sys
from pathlib import Path
from typing import BinaryIO


def private_input() -> BinaryIO | None:
    """None if there is no standard input. A pipe is moved, and the null device takes its place.

    Windows runs the operations on a pipe one at a time. While a thread waits to read it, a new
    process or a newly loaded DLL that merely examines standard input would wait too, for ever.
    """
    try:
        standard = sys.stdin.fileno()
        private = os.dup(standard)
    except (OSError, ValueError, AttributeError):
        return None
    if not os.isatty(private):
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), standard)
    # Unbuffered, since Python cannot exit while another thread holds a buffer's lock.
    return os.fdopen(private, "rb", buffering=0)
