"""Loads the native library."""

import os
from pathlib import Path
from typing import Any

from ._declarations import ffi

__all__ = ["NATIVE", "VERSION", "ffi", "lib"]

NATIVE = Path(__file__).parent / "_native"

# It links libnestrel, whose functions are found through it. Handles and threads may outlive this module.
lib: Any = ffi.dlopen(str(NATIVE / "lib" / "libnestrel_python.so"), os.RTLD_NOW | os.RTLD_NODELETE)

VERSION = ".".join(str(lib.nestrel_version() // unit % 1000) for unit in (1_000_000, 1000, 1))
