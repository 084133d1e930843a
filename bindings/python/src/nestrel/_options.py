"""How a prover searches."""

from collections.abc import Iterable
from typing import Any

from ._arguments import strings
from ._calls import call
from ._library import lib


def options(jobs: int, work_limit: int | None, only: str | Iterable[str], without: str | Iterable[str]) -> Any:
    """The C options for the keywords of `Problem.prove`."""
    handle = call(lib.nestrel_options_new)
    call(lib.nestrel_options_set_jobs, handle, jobs)
    if work_limit is not None:
        call(lib.nestrel_options_set_work_limit, handle, work_limit)
    for prefix in strings(only):
        call(lib.nestrel_options_add_only, handle, prefix)
    for prefix in strings(without):
        call(lib.nestrel_options_add_without, handle, prefix)
    return handle
