"""Reading the automata of AutomataScript."""

import os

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
    return {
        call(lib.nestrel_definitions_name, found, index): Automaton._of(
            call(lib.nestrel_definitions_automaton, found, index)
        )
        for index in range(number(lib.nestrel_definitions_count, found))
    }


def load_ats(path: StrPath, *, alphabet: Alphabet | None = None) -> dict[str, Automaton]:
    """`parse_ats` for a file."""
    file = os.fspath(path)
    encode(file)
    try:
        with open(file, "rb") as stream:
            source = stream.read()
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from error
    return parse_ats(source, file=file, alphabet=alphabet)
