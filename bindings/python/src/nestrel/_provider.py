"""The one interface to explicit, lazy and user-defined automata."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from ._alphabet import Alphabet, Letter, Transition, as_letter
from ._arguments import optional_state, stack_top
from ._calls import call, flag
from ._choices import Kind, Search, Semantics, number_of
from ._drawing import draw_provider
from ._errors import ClosedError, StoppedError
from ._guide import Guide, guide_table
from ._handle import Handle
from ._library import lib
from ._runs import Lasso, Run, lasso_handle, read_lasso, read_run, run_handle
from ._user import UserAutomaton, user_provider

if TYPE_CHECKING:
    from ._automaton import Automaton
    from ._pruning import Traps

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Origin:
    """What a state of a lazy operator stands for.

    Attributes:
        left: The state of the first operand. It is None in a sink, in the other side of a union, and where the operand
            was determinised.
        right: The same for the second operand.
        relation: For the operand that was determinised, its pairs of the top of the stack and the current state.
    """

    left: int | None
    right: int | None
    relation: tuple[tuple[int | None, int], ...]


class CacheSize(NamedTuple):
    """The states about whose transitions a lazy provider has been asked, and the transitions in its answers."""

    states: int
    transitions: int


class Provider(Handle):
    """An automaton that answers queries: an `Automaton`, a lazy operator, or a `UserAutomaton` over an alphabet.

    `a & b`, `a | b`, `a - b` and `~a` are the intersection, union, difference and complement of the finite words. For
    infinite words, use the methods that start with `buchi_`. An operator computes a transition when it is first asked
    for, and keeps its operands alive. A lazy provider has its own state ids, each valid once a query has listed it.
    With the operands under it, it serves one thread at a time; a second one gets `BusyError`.

    `semantics` says which words exist: all for "open", those without pending returns for "pending_calls", and the
    well-matched ones for "closed". Any other word is in no language, not even a complement.
    """

    def __init__(self, automaton: UserAutomaton, alphabet: Alphabet) -> None:
        self._pointer, host = user_provider(automaton, alphabet)
        self._hosts = [host]

    @property
    def alphabet(self) -> Alphabet:
        """The alphabet. An operator has that of its first operand."""
        return Alphabet._adopt(call(lib.nestrel_provider_alphabet, self))

    @cached_property
    def _alphabet(self) -> Alphabet:
        return self.alphabet

    def initial_states(self) -> tuple[int, ...]:
        """The initial states."""
        return tuple(call(lib.nestrel_provider_initial_states, self))

    def is_final(self, state: int) -> bool:
        """Whether a state is final."""
        return flag(lib.nestrel_provider_is_final, self, state)

    def successors(self, state: int, letter: Letter | str, top: int | None = None) -> tuple[int, ...]:
        """The targets of a state's transitions on a letter. `top` is the caller for a matched return."""
        via = number_of(Kind, as_letter(letter).kind), stack_top(top)
        return tuple(call(lib.nestrel_provider_successors, self, state, *via, self._alphabet._id(letter)))

    def outgoing(self, state: int, kind: Kind, top: int | None = None) -> list[Transition]:
        """The transitions of one kind that leave a state. `top` is the caller for matched returns."""
        letters, targets = call(lib.nestrel_provider_transitions, self, state, number_of(Kind, kind), stack_top(top))
        steps = zip(map(self._alphabet._letter, letters), targets, strict=True)
        return [Transition(state, letter, target, top) for letter, target in steps]

    def origin(self, state: int) -> Origin:
        """The states of the operands that a state stands for."""
        left, right = map(optional_state, call(lib.nestrel_provider_origin, self, state))
        pairs = call(lib.nestrel_provider_origin_relation, self, state)
        return Origin(left, right, tuple((optional_state(down), up) for down, up in pairs))

    def origin_in_added(self, state: int) -> dict[int, tuple[int, ...]]:
        """For the remainder of an `IncrementalInclusion`, the states that each added automaton can be in.

        The automata are numbered from 0 in the order of their addition. One that has no run there is left out.
        """
        listed = call(lib.nestrel_added_states_items, call(lib.nestrel_provider_origin_in_added, self, state))
        return _grouped(listed)

    def callers(self, *, semantics: Semantics = "open") -> dict[int, tuple[int | None, ...]]:
        """Each state that a run reaches, with the callers that can be on top of the stack there.

        None stands for the empty stack. It explores the provider fully.
        """
        found = call(lib.nestrel_provider_reachable_pairs, self, number_of(Semantics, semantics))
        return _grouped((state, optional_state(caller)) for caller, state in call(lib.nestrel_pairs_items, found))

    def cache_size(self) -> CacheSize:
        """How much of this provider has been worked out. Its operands have caches of their own."""
        return CacheSize(*call(lib.nestrel_provider_cache_size, self))

    def _operator(self, function: Any, *others: Handle) -> "Provider":
        return Provider._adopt(call(function, self, *others), [operand._hosts for operand in (self, *others)])

    def intersection(self, other: "Provider") -> "Provider":
        """The finite words that both accept. It does not keep infinite words; `buchi_intersection` does."""
        return self._operator(lib.nestrel_provider_intersection, other)

    def buchi_intersection(self, other: "Provider") -> "Provider":
        """The infinite words that both accept."""
        return self._operator(lib.nestrel_provider_buchi_intersection, other)

    def union(self, other: "Provider") -> "Provider":
        """The words, finite or infinite, that either accepts."""
        return self._operator(lib.nestrel_provider_union, other)

    def difference(self, other: "Provider | Traps") -> "Provider":
        """The finite words that this accepts and `other` rejects. With `Traps` it follows fewer words.

        It does not keep infinite words; `buchi_difference` does.
        """
        from ._pruning import Traps

        if isinstance(other, Traps):
            return self._operator(lib.nestrel_provider_difference_with_traps, other)
        return self._operator(lib.nestrel_provider_difference, other)

    def complement(self) -> "Provider":
        """The finite words over the present letters that this rejects.

        It does not keep infinite words; `buchi_complement` does.
        """
        return self._operator(lib.nestrel_provider_complement)

    __and__, __or__, __sub__, __invert__ = intersection, union, difference, complement

    def buchi_difference(self, other: "Provider") -> "Provider":
        """The infinite words that this accepts and `other` rejects. It is exact for any operands."""
        return self._operator(lib.nestrel_provider_buchi_difference, other)

    def buchi_complement(self) -> "Provider":
        """The infinite words over the present letters that this rejects."""
        return self._operator(lib.nestrel_provider_buchi_complement)

    def determinize(self) -> "Provider":
        """A deterministic provider of the same finite words. Transitions into its sink are left out.

        It does not keep infinite words, and `buchi_complement` does not need it.
        """
        return self._operator(lib.nestrel_provider_determinize)

    def totalize(self) -> "Provider":
        """The same words, with a rejecting sink so that every word over the present letters has a run."""
        return self._operator(lib.nestrel_provider_totalize)

    def assume_deterministic(self) -> "Provider":
        """The same provider with the promise that it has no choice, so complement and difference skip determinising.

        If they do meet a choice, the query raises `NotDeterministicError`.
        """
        return self._operator(lib.nestrel_provider_assume_deterministic)

    def assume_final_traps(self) -> "Provider":
        """The same provider with the promise that each final state accepts every continuation.

        A difference or an inclusion then asks this subtrahend nothing about a final state. Nothing checks the promise.
        """
        return self._operator(lib.nestrel_provider_assume_final_traps)

    def keep_names(self) -> "Provider":
        """The same provider. Its copies, and those of all operators on it, name each state after what it stands for."""
        return self._operator(lib.nestrel_provider_keep_names)

    def _copy(self, function: Any, semantics: Semantics) -> "Automaton":
        from ._automaton import Automaton

        automaton, origins = call(function, self, number_of(Semantics, semantics))
        return Automaton._of(automaton, origins=origins)

    def materialize(self, *, semantics: Semantics = "open") -> "Automaton":
        """An explicit copy of the states and returns that runs can reach. Its `origins` lead back here."""
        return self._copy(lib.nestrel_provider_materialize, semantics)

    def remove_dead_ends(self, *, semantics: Semantics = "open") -> "Automaton":
        """An explicit copy of what lies on an accepting run of a finite word. Its `origins` lead back here.

        It does not keep infinite words; `remove_non_live` does.
        """
        return self._copy(lib.nestrel_provider_remove_dead_ends, semantics)

    def remove_non_live(self, *, semantics: Semantics = "open") -> "Automaton":
        """An explicit copy of what lies on an accepting infinite run. Its `origins` lead back here."""
        return self._copy(lib.nestrel_provider_remove_non_live, semantics)

    def accepts(self, word: Iterable[Letter | str], *, semantics: Semantics = "open") -> bool:
        """Whether a finite word is accepted. Its letters must be in the alphabet."""
        return flag(lib.nestrel_provider_accepts, self, *self._alphabet._word(word), number_of(Semantics, semantics))

    def buchi_accepts(
        self, stem: Iterable[Letter | str], cycle: Iterable[Letter | str], *, semantics: Semantics = "open"
    ) -> bool:
        """Whether `stem` and then `cycle` for ever is accepted. An empty cycle is rejected."""
        parts = *self._alphabet._word(stem), *self._alphabet._word(cycle)
        return flag(lib.nestrel_provider_buchi_accepts, self, *parts, number_of(Semantics, semantics))

    def is_empty(self, *, semantics: Semantics = "open") -> bool:
        """Whether no finite word is accepted. It answers however long the shortest word is."""
        return flag(lib.nestrel_provider_is_empty, self, number_of(Semantics, semantics))

    def is_finite(self, *, semantics: Semantics = "open") -> bool:
        """Whether only finitely many finite words are accepted."""
        return flag(lib.nestrel_provider_is_finite, self, number_of(Semantics, semantics))

    def buchi_is_empty(self, *, semantics: Semantics = "open") -> bool:
        """Whether no infinite word is accepted."""
        return flag(lib.nestrel_provider_buchi_is_empty, self, number_of(Semantics, semantics))

    def is_deterministic(self, *, semantics: Semantics = "open") -> bool:
        """Whether every word has at most one run."""
        return flag(lib.nestrel_provider_is_deterministic, self, number_of(Semantics, semantics))

    def is_semi_deterministic(self, *, semantics: Semantics = "open") -> bool:
        """Whether no run has a choice once it has visited a final state."""
        return flag(lib.nestrel_provider_is_semi_deterministic, self, number_of(Semantics, semantics))

    def accepting_run(self, strategy: Search = "fifo", *, semantics: Semantics = "open") -> Run | None:
        """An accepting run, or None if there is none. "fifo" is the fastest, and "shortest" has the fewest letters."""
        choices = number_of(Search, strategy), number_of(Semantics, semantics)
        return read_run(call(lib.nestrel_provider_accepting_run, self, *choices))

    def cheapest_run(self, guide: Guide, *, semantics: Semantics = "open") -> Run | None:
        """A cheapest accepting run by A*, or None if there is none. What the guide raises comes out of this call."""
        table, host = guide_table(guide, self._alphabet)
        return read_run(call(lib.nestrel_provider_guided_run, self, table, host.data, number_of(Semantics, semantics)))

    def accepting_lasso(self, strategy: Search = "fifo", *, semantics: Semantics = "open") -> Lasso | None:
        """An accepting infinite run, or None. "shortest" has the fewest letters in its stem and one round."""
        choices = number_of(Search, strategy), number_of(Semantics, semantics)
        return read_lasso(call(lib.nestrel_provider_accepting_lasso_by, self, *choices))

    def cheapest_lasso(self, guide: Guide, *, semantics: Semantics = "open") -> Lasso | None:
        """An accepting infinite run whose stem and one round cost least, or None. It asks for no estimate."""
        table, host = guide_table(guide, self._alphabet)
        function = lib.nestrel_provider_guided_lasso
        return read_lasso(call(function, self, table, host.data, number_of(Semantics, semantics)))

    def lift_run(self, run: Run) -> Run | None:
        """The accepting run of this difference or remainder that follows a run of its minuend, or None."""
        return read_run(call(lib.nestrel_provider_lift_run, self, run_handle(run, self._alphabet)))

    def validate(self, witness: Run | Lasso, *, semantics: Semantics = "open") -> None:
        """Replays a run or a lasso without any search, and raises `InvalidWitnessError` unless it is accepting."""
        if isinstance(witness, Lasso):
            function, handle = lib.nestrel_provider_validate_lasso, lasso_handle(witness, self._alphabet)
        else:
            function, handle = lib.nestrel_provider_validate_run, run_handle(witness, self._alphabet)
        call(function, self, handle, number_of(Semantics, semantics))

    def is_included_in(self, larger: "Provider", *, semantics: Semantics = "open") -> bool:
        """Whether `larger` accepts every finite word that this accepts."""
        return flag(lib.nestrel_provider_is_included_in, self, larger, number_of(Semantics, semantics))

    def inclusion_counterexample(self, larger: "Provider", *, semantics: Semantics = "open") -> Run | None:
        """An accepting run on a word that `larger` rejects, or None if there is none."""
        function = lib.nestrel_provider_inclusion_counterexample
        return read_run(call(function, self, larger, number_of(Semantics, semantics)))

    def is_equivalent(self, other: "Provider", *, semantics: Semantics = "open") -> bool:
        """Whether both accept the same finite words."""
        return flag(lib.nestrel_provider_is_equivalent, self, other, number_of(Semantics, semantics))

    def distinction(
        self, other: "Provider", *, semantics: Semantics = "open"
    ) -> tuple[Literal["left", "right"], Run] | None:
        """An accepting run on a word that only one accepts, "left" being this one, or None if they are equivalent."""
        side, handle = call(lib.nestrel_provider_distinction, self, other, number_of(Semantics, semantics))
        run = read_run(handle)
        return None if run is None else (_side(side), run)

    def buchi_is_included_in(self, larger: "Provider", *, semantics: Semantics = "open") -> bool:
        """Whether `larger` accepts every infinite word that this accepts."""
        return flag(lib.nestrel_provider_buchi_is_included_in, self, larger, number_of(Semantics, semantics))

    def buchi_inclusion_counterexample(self, larger: "Provider", *, semantics: Semantics = "open") -> Lasso | None:
        """An accepting lasso on a word that `larger` rejects, or None if there is none."""
        function = lib.nestrel_provider_buchi_inclusion_counterexample
        return read_lasso(call(function, self, larger, number_of(Semantics, semantics)))

    def buchi_is_equivalent(self, other: "Provider", *, semantics: Semantics = "open") -> bool:
        """Whether both accept the same infinite words."""
        return flag(lib.nestrel_provider_buchi_is_equivalent, self, other, number_of(Semantics, semantics))

    def buchi_distinction(
        self, other: "Provider", *, semantics: Semantics = "open"
    ) -> tuple[Literal["left", "right"], Lasso] | None:
        """An accepting lasso on a word that only one accepts, "left" being this one, or None if there is none."""
        side, handle = call(lib.nestrel_provider_buchi_distinction, self, other, number_of(Semantics, semantics))
        lasso = read_lasso(handle)
        return None if lasso is None else (_side(side), lasso)

    def to_svg(self) -> str:
        """The picture that a notebook shows. Of a lazy provider it has the part that runs can reach.

        Raises:
            LimitError: There are more than 100 states or 300 arrows.
        """
        return draw_provider(self)

    def _repr_svg_(self) -> str | None:
        try:
            return self.to_svg()
        except (ClosedError, StoppedError):
            return None


def _grouped(pairs: Iterable[tuple[int, _Value]]) -> dict[int, tuple[_Value, ...]]:
    """The values under each key, of pairs that are sorted by their keys."""
    return {key: tuple(value for _, value in group) for key, group in groupby(pairs, itemgetter(0))}


def _side(value: int) -> Literal["left", "right"]:
    return "left" if value == lib.NESTREL_SIDE_LEFT else "right"
