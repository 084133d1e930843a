"""Incremental inclusion."""

from typing import Any

from ._automaton import Automaton
from ._calls import call
from ._choices import Semantics, number_of
from ._handle import Handle
from ._library import lib
from ._provider import Provider
from ._runs import Lasso, Run, read_lasso, read_run


class IncrementalInclusion(Handle):
    """Tests whether the automata added so far accept, between them, every finite word of a fixed minuend.

    All rounds share one cache, and any number of automata can be added. A call that fails leaves it as it was.
    It serves one thread at a time. It does not keep infinite words; `IncrementalBuchiInclusion` does.

    Args:
        minuend: The automaton whose words are to be covered.
        semantics: Which words exist.
        automatic_compaction: Whether `add` compacts when that pays. Without it the remainder keeps its ids, and its
            dead ends, which a proof needs.
    """

    def __init__(self, minuend: Provider, *, semantics: Semantics = "open", automatic_compaction: bool = True) -> None:
        self._pointer = call(lib.nestrel_inclusion_new, minuend, number_of(Semantics, semantics))
        call(lib.nestrel_inclusion_set_automatic_compaction, self, automatic_compaction)
        # The minuend's come first. Remainders share this list, as they share the cache.
        self._hosts = [minuend._hosts]

    def counterexample(self) -> Run | None:
        """A run of the remainder on a word that is still left, or None if the union includes the minuend."""
        return _run_of(call(lib.nestrel_inclusion_counterexample, self))

    def add(self, subtrahend: Provider) -> Run | None:
        """Subtracts an automaton, and gives the next `counterexample`."""
        # Beforehand, since Ctrl-C may strike just after the library has taken the automaton.
        if self._hosts is not None and isinstance(subtrahend, Provider) and subtrahend._hosts:
            self._hosts.append(subtrahend._hosts)
        return _run_of(call(lib.nestrel_inclusion_add, self, subtrahend))

    def check_candidate(self, candidate: Provider) -> Run | None:
        """A run of the minuend on a word that `candidate` rejects, or None. What has been added does not count."""
        return read_run(call(lib.nestrel_inclusion_check_candidate, self, candidate))

    def remainder(self) -> Provider:
        """The words that are left, which later calls do not change. A state's left origin is the minuend's state."""
        return Provider._adopt(call(lib.nestrel_inclusion_remainder, self), self._hosts)

    def compact(self) -> None:
        """Replaces the remainder by a copy without dead ends, and lets go of the added automata. States get new ids."""
        call(lib.nestrel_inclusion_compact, self)
        self._hosts = self._hosts and self._hosts[:1]


class IncrementalBuchiInclusion(Handle):
    """Tests whether the automata added so far accept, between them, every infinite word of a fixed minuend.

    Each round prunes and reduces what is left, and keeps nothing of its operands. A call that fails changes nothing.
    """

    def __init__(self, minuend: Provider, *, semantics: Semantics = "open") -> None:
        self._pointer = call(lib.nestrel_buchi_inclusion_new, minuend, number_of(Semantics, semantics))

    def counterexample(self) -> Lasso | None:
        """A short lasso of the remainder, or None if the union includes the minuend."""
        return read_lasso(call(lib.nestrel_buchi_inclusion_counterexample, self))

    def add(self, subtrahend: Provider) -> Lasso | None:
        """Subtracts an automaton, and gives the next `counterexample`."""
        return read_lasso(call(lib.nestrel_buchi_inclusion_add, self, subtrahend))

    def remainder(self) -> Automaton:
        """The infinite words that are left. Later calls do not change it."""
        return Automaton._of(call(lib.nestrel_buchi_inclusion_remainder, self))


def _run_of(counterexample: Any) -> Run | None:
    return None if counterexample is None else read_run(call(lib.nestrel_counterexample_run, counterexample))
