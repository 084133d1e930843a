# The build derives this module from the C header.
from typing import Any

ffi: Any
