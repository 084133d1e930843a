"""Automata that Python code works out on demand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from ._alphabet import Alphabet, Letter
from ._arguments import array, optional_state
from ._calls import call
from ._choices import Kind, name_of
from ._errors import check
from ._frames import Host, callback, field_type
from ._library import ffi, lib


class UserAutomaton(ABC):
    """An automaton whose transitions a subclass works out on demand. `Provider(mine, alphabet)` puts it to use.

    It may have infinitely many states, which it numbers densely from 0. The provider never asks a question again once
    it has the answer. The methods run on the thread of the call in progress, and what they raise comes out of it.
    """

    @abstractmethod
    def initial_states(self) -> Iterable[int]:
        """The initial states."""

    @abstractmethod
    def is_final(self, state: int) -> bool:
        """Whether a state is final. It is asked when the state is first listed."""

    @abstractmethod
    def successors(self, state: int, letter: Letter, top: int | None) -> Iterable[int]:
        """The targets of a state's transitions on a letter. `top` is the caller for a matched return, or else None."""

    def letters(self, state: int, kind: Kind) -> Iterable[Letter | str] | None:
        """The letters of one kind on which a state may have a transition. Override it if the alphabet is large.

        A letter too many is harmless, and the answer is final even if the alphabet grows. None stands for all letters
        of that kind.
        """
        return None


def user_provider(automaton: UserAutomaton, alphabet: Alphabet) -> tuple[Any, Host]:
    """A C provider, and the host that must live as long."""
    if not isinstance(automaton, UserAutomaton):
        raise TypeError(f"expected nestrel.UserAutomaton, not {type(automaton).__name__}")
    shared = Alphabet._adopt(call(lib.nestrel_alphabet_share, alphabet))
    host = Host((automaton, shared))
    table = ffi.new(f"{_TABLE} *", {"size": ffi.sizeof(_TABLE)})
    table.initial_states, table.is_final, table.successors = _initial_states, _is_final, _successors
    if getattr(automaton.letters, "__func__", None) is not UserAutomaton.letters:
        table.letters = _letters
    return call(lib.nestrel_provider_new, shared, table, host.data), host


_TABLE = "nestrel_provider_callbacks"
_User = tuple[UserAutomaton, Alphabet]


def _field(name: str) -> Callable[[Callable[..., None]], Any]:
    return callback(field_type(_TABLE, name), polls=True)


def _answer(out: Any, ids: Iterable[int]) -> None:
    # In batches, so that the library's limits end an endless answer.
    remaining = iter(ids)
    while batch := list(islice(remaining, 4096)):
        check(lib.nestrel_output_add(out, *array("uint32_t", batch)))


@_field("initial_states")
def _initial_states(user: _User, out: Any) -> None:
    _answer(out, user[0].initial_states())


@_field("is_final")
def _is_final(user: _User, state: int, out: Any) -> None:
    out[0] = bool(user[0].is_final(state))


@_field("successors")
def _successors(user: _User, state: int, _kind: int, top: int, letter: int, out: Any) -> None:
    automaton, alphabet = user
    _answer(out, automaton.successors(state, alphabet._letter(letter), optional_state(top)))


@_field("letters")
def _letters(user: _User, state: int, kind_number: int, out: Any) -> None:
    automaton, alphabet = user
    kind = name_of(Kind, kind_number)
    letters = automaton.letters(state, kind)
    if letters is None:
        letters = alphabet.letters_of(kind)
    _answer(out, map(alphabet._id, letters))
