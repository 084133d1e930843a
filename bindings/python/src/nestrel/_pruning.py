"""Findings about which states matter."""

from ._automaton import Automaton
from ._calls import call, flag
from ._choices import Acceptance, Semantics, number_of
from ._handle import Handle
from ._library import lib
from ._provider import Provider


class Traps(Handle):
    """Which states of a provider accept every suffix, and which accept none. Making it explores the provider fully.

    `minuend - Traps(subtrahend)` does not follow a word once the subtrahend is sure to accept all its extensions. The
    result is over the words of `semantics`.
    """

    def __init__(self, provider: Provider, *, semantics: Semantics = "open") -> None:
        self._pointer = call(lib.nestrel_traps_new, provider, number_of(Semantics, semantics))
        self._hosts = provider._hosts

    def is_trap(self, state: int) -> bool:
        """Whether every word that reaches the state is accepted with every suffix."""
        return flag(lib.nestrel_traps_is_trap, self, state)

    def is_dead(self, state: int) -> bool:
        """Whether no accepting run passes through the state."""
        return flag(lib.nestrel_traps_is_dead, self, state)


class Pruner(Handle):
    """Removes dead ends in two steps: making it finds what lies on accepting runs, and a view or a commit applies that.

    Args:
        provider: It stays as it is.
        acceptance: Whether the runs are those of "finite" words, or the infinite ones of "buchi".
        semantics: Which words exist.
    """

    def __init__(self, provider: Provider, *, acceptance: Acceptance = "finite", semantics: Semantics = "open") -> None:
        self._pointer, self._hosts = call(lib.nestrel_pruner_new, provider), provider._hosts
        call(lib.nestrel_pruner_stage, self, number_of(Acceptance, acceptance), number_of(Semantics, semantics))

    def is_live(self, state: int) -> bool:
        """Whether a state of the provider is kept."""
        return flag(lib.nestrel_pruner_is_live, self, state)

    def view(self) -> Provider:
        """A lazy provider that filters on demand."""
        return Provider._adopt(call(lib.nestrel_pruner_view, self), self._hosts)

    def commit(self) -> Automaton:
        """One compact copy of what is live. Its `origins` lead to the provider's states."""
        automaton, origins = call(lib.nestrel_pruner_commit, self)
        return Automaton._of(automaton, origins=origins)
