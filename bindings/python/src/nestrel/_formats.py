"""Reading automata: AutomataScript, HOA, `.ba` and `.mata`."""

import os
from typing import Any

from ._alphabet import Alphabet
from ._arguments import StrPath, contents, encode
from ._automaton import Automaton
from ._calls import call, number
from ._errors import FileError
from ._library import ffi, lib


def parse_ats(source: str | bytes, *, file: str = "<text>", alphabet: Alphabet | None = None) -> dict[str, Automaton]:
    """The automata that a text defines, by name and in its order. No statement is run, and no import is followed.

    Args:
        source: The text.
        file: What errors call it.
        alphabet: It gets all letters, and all the automata share it. Without one, each has just those that it declares.
    """
    found = call(lib.nestrel_definitions_read_ats, contents(source), file, ffi.NULL if alphabet is None else alphabet)
    return _definitions(found)


def load_ats(path: StrPath, *, alphabet: Alphabet | None = None) -> dict[str, Automaton]:
    """`parse_ats` for a file."""
    return parse_ats(_read(path), file=os.fspath(path), alphabet=alphabet)


def parse_hoa(source: str | bytes, *, file: str = "<text>") -> dict[str, Automaton]:
    """The Büchi automata of a text in the Hanoi Omega-Automata format, by name and in its order."""
    return _definitions(call(lib.nestrel_definitions_read_hoa, contents(source), file))


def parse_ba(source: str | bytes, *, file: str = "<text>") -> Automaton:
    """The Büchi automaton of a text in the `.ba` format."""
    return Automaton._of(call(lib.nestrel_automaton_read_ba, contents(source), file))


def parse_mata(source: str | bytes, *, file: str = "<text>") -> dict[str, Automaton]:
    """The finite automata of a text in Mata's format, in its order. They are named after `file`."""
    return _definitions(call(lib.nestrel_definitions_read_mata, contents(source), file))


def load_automata(path: StrPath) -> dict[str, Automaton]:
    """The automata of a file in AutomataScript, HOA, `.ba` or `.mata`, by name and in its order.

    Each has an alphabet of its own, so pass two to `unite_alphabets` before you compare them.
    """
    return _definitions(call(lib.nestrel_definitions_read, contents(_read(path)), os.fspath(path)))


def unite_alphabets(first: Automaton, second: Automaton) -> tuple[Automaton, Automaton]:
    """Copies of both over one alphabet. The labels of HOA are split across both."""
    left, right = call(lib.nestrel_automaton_unite_alphabets, first, second)
    return Automaton._of(left), Automaton._of(right)


def _definitions(found: Any) -> dict[str, Automaton]:
    name, automaton = lib.nestrel_definitions_name, lib.nestrel_definitions_automaton
    indices = range(number(lib.nestrel_definitions_count, found))
    return {call(name, found, index): Automaton._of(call(automaton, found, index)) for index in indices}


def _read(path: StrPath) -> bytes:
    file = os.fspath(path)
    encode(file)
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from error
