"""Letters, transitions and alphabets."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ._arguments import array
from ._calls import call, number
from ._choices import Kind, name_of, number_of
from ._errors import ArgumentError
from ._handle import Handle
from ._library import ffi, lib


class Letter(NamedTuple):
    """A name with a kind: "internal", "call" or "return". Where a letter is taken, a string is an internal one."""

    name: str
    kind: Kind = "internal"

    def __str__(self) -> str:
        return {"call": f"{self.name}<", "return": f">{self.name}"}.get(self.kind, self.name)


class Transition(NamedTuple):
    """A transition. `top` is the state that made the call for a matched return, and otherwise None."""

    source: int
    letter: Letter
    target: int
    top: int | None = None


def as_letter(letter: Letter | str) -> Letter:
    """The letter that an argument stands for."""
    if isinstance(letter, Letter):
        return letter
    if isinstance(letter, str):
        return Letter(letter)
    raise TypeError(f"expected a Letter or a string, not {type(letter).__name__}")


class Alphabet(Handle):
    """A set of letters that only grows, so automata stay valid while letters are added. Threads may share it.

    The operands of an operation share an alphabet, or have alphabets with the same letters.

    Args:
        internals: The names of the first internal letters.
        calls: Those of the first calls.
        returns: Those of the first returns.
    """

    def __init__(self, internals: Iterable[str] = (), calls: Iterable[str] = (), returns: Iterable[str] = ()) -> None:
        self._pointer = call(lib.nestrel_alphabet_new)
        groups: dict[Kind, Iterable[str]] = {"internal": internals, "call": calls, "return": returns}
        for kind, names in groups.items():
            for name in names:
                self.add(Letter(name, kind))

    def add(self, letter: Letter | str) -> None:
        """Adds a letter, unless it is there."""
        self._intern(as_letter(letter))

    def letters_of(self, kind: Kind) -> list[Letter]:
        """The present letters of one kind, in the order in which they were added."""
        ids = ffi.new("nestrel_letter[]", len(self))
        count = number(lib.nestrel_alphabet_copy_letters, self, number_of(Kind, kind), 0, len(ids), ids)
        return [self._letter(index) for index in ids[0:count]]

    def __len__(self) -> int:
        return number(lib.nestrel_alphabet_size, self)

    def __iter__(self) -> Iterator[Letter]:
        """The present letters, in the order in which they were added."""
        return iter([self._letter(index) for index in range(len(self))])

    def __contains__(self, letter: Letter | str) -> bool:
        self._open()
        return self._find(as_letter(letter)) is not None

    def _summary(self) -> str:
        return f"{len(self)} letters"

    # A letter's id never changes, so each is asked for once.
    @cached_property
    def _ids(self) -> dict[Letter, int]:
        return {}

    @cached_property
    def _letters(self) -> dict[int, Letter]:
        return {}

    def _intern(self, letter: Letter) -> int:
        self._ids[letter] = number(lib.nestrel_alphabet_intern, self, letter.name, number_of(Kind, letter.kind))
        return self._ids[letter]

    def _find(self, letter: Letter) -> int | None:
        if letter not in self._ids:
            found = number(lib.nestrel_alphabet_find, self, letter.name, number_of(Kind, letter.kind))
            if found == lib.NESTREL_NO_LETTER:
                return None
            self._ids[letter] = found
        return self._ids[letter]

    def _id(self, letter: Letter | str) -> int:
        letter = as_letter(letter)
        found = self._find(letter)
        if found is None:
            raise ArgumentError(f"the alphabet has no {letter.kind} letter {letter.name!r}")
        return found

    def _word(self, word: Iterable[Letter | str]) -> tuple[Any, int]:
        if isinstance(word, Letter):
            raise TypeError("expected a sequence of letters, not one Letter")
        return array("nestrel_letter", map(self._id, word))

    def _letter(self, index: int) -> Letter:
        if index not in self._letters:
            kind = name_of(Kind, call(lib.nestrel_alphabet_kind, self, index))
            self._letters[index] = Letter(call(lib.nestrel_alphabet_name, self, index), kind)
        return self._letters[index]
