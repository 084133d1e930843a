"""Comparing C functions."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self

from ._arguments import StrPath, contents
from ._calls import call
from ._choices import IntegerModel, number_of
from ._handle import Handle
from ._library import lib
from ._outcome import Outcome
from ._problem import Problem


class Source(Handle):
    """A C file with the files that it includes. Where a source is taken, a string or a path names a file to `load`.

    Args:
        text: The C text.
        file: What errors and reports call it. No file is read for it.
        includes: The text that `#include "name"` finds, for each name.
    """

    def __init__(
        self, text: str | bytes, *, file: str = "<text>", includes: Mapping[str, str | bytes] | None = None
    ) -> None:
        self._pointer = call(lib.nestrel_source_new, contents(text), file)
        for name, included in (includes or {}).items():
            call(lib.nestrel_source_include, self, contents(included), name)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The source of a file, with the files of its folder that it includes."""
        return cls._adopt(call(lib.nestrel_source_load, os.fspath(path)))


def compare(
    reference: Source | StrPath,
    other: Source | StrPath,
    function: str,
    *,
    assume: str | None = None,
    int_model: IntegerModel = "unbounded",
) -> Problem:
    """The problem whether a C function of `other` is equivalent to that of `reference`.

    Args:
        reference: The source that is taken to be right.
        other: The source that is in question.
        function: The name of the function in both.
        assume: Only inputs count that meet this C expression over the reference's parameters. It may use `len(a)`,
            `is_string(s)` and `strlen(s)`.
        int_model: Signed integers are "unbounded", are "checked" for overflow, or "wrap" around.
    """
    asked = question(function, assume, int_model)
    return Problem._adopt(call(lib.nestrel_question_compare, asked, as_source(reference), as_source(other)))


def equiv(
    reference: Source | StrPath,
    other: Source | StrPath,
    function: str,
    *,
    assume: str | None = None,
    int_model: IntegerModel = "unbounded",
    timeout: float | None = None,
    work_limit: int | None = None,
    jobs: int = 1,
    only: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
) -> Outcome:
    """Decides whether two C functions are equivalent: `compare`, and then `Problem.prove`. A NO has a `witness`."""
    problem = compare(reference, other, function, assume=assume, int_model=int_model)
    return problem.prove(timeout=timeout, work_limit=work_limit, jobs=jobs, only=only, without=without)


def translate(
    source: Source | StrPath,
    function: str | None = None,
    *,
    assume: str | None = None,
    int_model: IntegerModel = "unbounded",
) -> Problem:
    """A C function as a constrained rewrite system. The default is `main`, or else the last function."""
    asked = question(function or "", assume, int_model)
    return Problem._adopt(call(lib.nestrel_question_translate, asked, as_source(source)))


def as_source(source: Source | StrPath) -> Source:
    """The source that an argument stands for."""
    return source if isinstance(source, Source) else Source.load(source)


def question(function: str, assume: str | None, int_model: IntegerModel) -> Any:
    """The C question for the keywords of `compare`."""
    handle = call(lib.nestrel_question_new, function)
    call(lib.nestrel_question_set_assumption, handle, "" if assume is None else assume)
    call(lib.nestrel_question_set_integer_model, handle, number_of(IntegerModel, int_model))
    return handle
