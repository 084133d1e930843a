"""Automata under construction."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

from ._alphabet import Alphabet, Letter, Transition, as_letter
from ._arguments import stack_top, unsigned
from ._automaton import Automaton
from ._calls import call, number
from ._errors import ArgumentError
from ._handle import Handle
from ._library import ffi, lib


class Builder(Handle):
    """An automaton under construction, for one thread at a time. Repeated transitions count once.

    Args:
        alphabet: It gets each new letter that a transition reads. The default is a new one.
    """

    def __init__(self, alphabet: Alphabet | None = None) -> None:
        self._pointer = call(lib.nestrel_builder_new, Alphabet() if alphabet is None else alphabet)

    @classmethod
    def from_automaton(cls, automaton: Automaton) -> Self:
        """A builder that holds a copy of an automaton, over the same alphabet."""
        return cls._adopt(call(lib.nestrel_builder_from_automaton, automaton))

    def copy(self) -> Self:
        """An independent copy, over the same alphabet."""
        return self._adopt(call(lib.nestrel_builder_clone, self))

    @property
    def alphabet(self) -> Alphabet:
        """The alphabet."""
        return Alphabet._adopt(call(lib.nestrel_builder_alphabet, self))

    @cached_property
    def _alphabet(self) -> Alphabet:
        return self.alphabet

    @property
    def state_count(self) -> int:
        """How many states there are so far."""
        return number(lib.nestrel_builder_state_count, self)

    def add_state(self, name: str | None = None, *, initial: bool = False, final: bool = False) -> int:
        """Adds a state, and gives its id. Names are only for printing, and need not be distinct."""
        state = self.add_states(1)[0] if name is None else number(lib.nestrel_builder_add_named_state, self, name)
        if initial:
            self.set_initial(state)
        if final:
            self.set_final(state)
        return state

    def add_states(self, count: int) -> range:
        """Adds states that are neither initial nor final, and gives their ids."""
        first = number(lib.nestrel_builder_add_states, self, count)
        return range(first, first + count)

    def set_initial(self, state: int, is_initial: bool = True) -> None:
        """Says whether a state is initial."""
        call(lib.nestrel_builder_set_initial, self, state, is_initial)

    def set_final(self, state: int, is_final: bool = True) -> None:
        """Says whether a state is final."""
        call(lib.nestrel_builder_set_final, self, state, is_final)

    def add_internal(self, source: int, name: str, target: int) -> None:
        """Adds a transition on the internal letter of this name."""
        self.add_transitions([Transition(source, Letter(name), target)])

    def add_call(self, source: int, name: str, target: int) -> None:
        """Adds a transition on the call of this name. It pushes `source`."""
        self.add_transitions([Transition(source, Letter(name, "call"), target)])

    def add_return(self, source: int, top: int | None, name: str, target: int) -> None:
        """Adds a transition on the return of this name, taken when `top` is the caller or, for None, there is none."""
        self.add_transitions([Transition(source, Letter(name, "return"), target, top)])

    def add_epsilon(self, source: int, target: int) -> None:
        """Adds a transition that reads no letter and leaves the stack alone.

        `build` replaces these by transitions on letters, for the same finite and infinite words. All states keep their
        ids. One that they lead to through a final state may get a final copy, with a higher id.
        """
        call(lib.nestrel_builder_add_epsilon, self, source, target)

    def add_transitions(self, transitions: Iterable[Transition]) -> None:
        """Adds transitions of any kinds: all of them or, after a failure, none. It is faster than one by one."""
        alphabet, listed = self._alphabet, list(transitions)
        ids = {letter: alphabet._find(as_letter(letter)) for letter in dict.fromkeys(move.letter for move in listed)}
        if new := [letter for letter, known in ids.items() if known is None]:
            # A letter can never be taken back, and would change every later complement.
            self._check(listed)
            ids.update((letter, alphabet._intern(as_letter(letter))) for letter in new)
        rows = [
            {"source": unsigned(source, 32), "top": stack_top(top), "letter": ids[letter], "target": unsigned(to, 32)}
            for source, letter, to, top in listed
        ]
        call(lib.nestrel_builder_add_transitions, self, ffi.new("nestrel_transition[]", rows), len(rows))

    def _check(self, transitions: list[Transition]) -> None:
        count = self.state_count
        for source, letter, target, top in transitions:
            if top is not None and as_letter(letter).kind != "return":
                raise ArgumentError(f"only a return has a top, and {letter} is none")
            for state in (source, target) if top is None else (source, target, top):
                if unsigned(state, 32) >= count:
                    raise ArgumentError(f"there is no state {state}")

    def build(self) -> Automaton:
        """The automaton as it is now. Later edits do not reach it."""
        return Automaton._of(call(lib.nestrel_builder_build, self))
