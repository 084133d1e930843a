"""Writes the module through which cffi knows the C interface: declare.py COMPILER MODULE HEADER..."""

import re
import subprocess
import sys
from pathlib import Path

from cffi import FFI


def declarations(compiler: str, headers: list[str]) -> str:
    """The headers as cffi reads them: preprocessed as C99, with constants as plain numbers."""
    text = "".join(Path(header).read_text(encoding="utf-8") for header in headers)
    # cffi knows the standard types, and cannot read the system's headers.
    text = re.sub(r"(?m)^#(include|pragma) .*", "", text)
    text = re.sub(r"\bUINT(\d+)_MAX\b", lambda limit: str(2 ** int(limit[1]) - 1), text)
    constants = re.findall(r"(?m)^#define NESTREL_\w+ -?\d+\n", text)
    preprocess = [compiler, "-std=c99", "-E", "-P", "-x", "c", "-"]
    return "".join(constants) + subprocess.check_output(preprocess, input=text, encoding="utf-8")


if __name__ == "__main__":
    compiler, module, *headers = sys.argv[1:]
    ffi = FFI()
    ffi.cdef(declarations(compiler, headers))
    ffi.set_source("nestrel._declarations", None)
    ffi.emit_python_code(module)
