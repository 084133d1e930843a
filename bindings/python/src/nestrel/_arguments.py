"""Checked conversions of the values that go into C."""

import operator
import os
from collections.abc import Iterable
from typing import Any

from ._errors import ArgumentError
from ._library import ffi, lib

StrPath = str | os.PathLike[str]


class Contents(bytes):
    """The bytes of a file, which the library's readers judge for themselves."""


def encode(text: str) -> bytes:
    """A string as UTF-8."""
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    if "\0" in text:
        raise ArgumentError(f"a string has a NUL at index {text.index(chr(0))}")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise ArgumentError(f"a string is not valid Unicode at index {error.start}") from None


def contents(source: str | bytes) -> str | Contents:
    """Marks the argument for which bytes may stand in place of a string."""
    return Contents(source) if isinstance(source, bytes) else source


def strings(names: str | Iterable[str]) -> Iterable[str]:
    """Takes a lone string as one name, and not as its characters."""
    return (names,) if isinstance(names, str) else names


def unsigned(number: int, bits: int) -> int:
    """An integer that fits the width."""
    number = operator.index(number)
    if number < 0 or number >> bits:
        shown = number if number.bit_length() <= 128 else "a huge number"
        raise ArgumentError(f"{shown} is out of range: it must be from 0 to 2**{bits} - 1")
    return number


def array(element: str, numbers: Iterable[int]) -> tuple[Any, int]:
    """An array of an unsigned C type, and its length."""
    bits = 8 * ffi.sizeof(element)
    checked = [unsigned(number, bits) for number in numbers]
    return ffi.new(f"{element}[]", checked), len(checked)


def nanoseconds(seconds: float | None) -> int:
    """A timeout as the header has it."""
    never: int = lib.NESTREL_NO_TIMEOUT
    if seconds is None:
        return never
    if not seconds >= 0:
        raise ArgumentError("a timeout must be 0 or more seconds")
    return int(min(seconds * 10**9, never))


def stack_top(top: int | None) -> int:
    """A caller, or the bottom of the stack for None."""
    if top is None:
        return int(lib.NESTREL_BOTTOM)
    if unsigned(top, 32) == lib.NESTREL_BOTTOM:
        raise ArgumentError(f"there is no state {top}; None stands for the empty stack")
    return top


def optional_state(state: int) -> int | None:
    """None for the bottom of the stack, and where there is no state."""
    return None if state in (lib.NESTREL_BOTTOM, lib.NESTREL_NO_STATE) else state
