"""Explicit automata, with their simulations and reducers."""

from collections.abc import Iterable
from typing import Any, Self

from ._alphabet import Transition
from ._arguments import array, optional_state
from ._calls import call, flag, number, text
from ._choices import Acceptance, Semantics, Simulation, number_of
from ._drawing import draw_automaton
from ._handle import Handle
from ._library import ffi, lib
from ._provider import Provider

_EXPLICIT = ffi.typeof("nestrel_automaton *")


class Preorder(Handle):
    """Which states of an automaton simulate which: `(p, q) in preorder` if `q` answers every move of `p`.

    `Automaton.simulation_preorder` and `simulation_game` make one. Its length counts each state with itself too.
    """

    def __contains__(self, pair: tuple[int, int]) -> bool:
        simulated, simulating = pair
        return flag(lib.nestrel_preorder_contains, self, simulated, simulating)

    def __len__(self) -> int:
        return number(lib.nestrel_preorder_pair_count, self)

    def _summary(self) -> str:
        return f"{len(self)} pairs"


class Automaton(Provider):
    """An explicit automaton that never changes, made by a `Builder`, `load_ats` or `materialize`. Threads may share it.

    For the reducers, `acceptance` names the language that stays: "finite" or "buchi". A "direct" `simulation` answers a
    visit to a final state at once, and a "delayed" one may answer it later. The `images` of a reducer's result say what
    became of each state.
    """

    _explicit: Any
    _origins: Any
    _images: Any

    def __init__(self) -> None:
        Handle.__init__(self)

    @classmethod
    def _of(cls, explicit: Any, *, origins: Any = None, images: Any = None) -> Self:
        self = cls._adopt(call(lib.nestrel_automaton_provider, explicit))
        self._explicit, self._origins, self._images = explicit, origins, images
        return self

    def _open(self, c_type: Any = None) -> Any:
        explicit, provider = self._explicit, super()._open()
        return explicit if c_type is _EXPLICIT else provider

    def close(self) -> None:
        super().close()
        self._explicit = self._origins = self._images = None

    @property
    def state_count(self) -> int:
        """How many states there are, reachable or not. They are numbered from 0."""
        return number(lib.nestrel_automaton_state_count, self)

    @property
    def transition_count(self) -> int:
        """How many transitions there are, of all kinds."""
        return number(lib.nestrel_automaton_transition_count, self)

    def state_name(self, state: int) -> str | None:
        """A state's name, if it has one."""
        name: str | None = call(lib.nestrel_automaton_state_name, self, state)
        return name

    def transitions(self) -> list[Transition]:
        """All transitions: the internal ones, the calls and then the returns."""
        copies = ffi.new("nestrel_transition[]", self.transition_count)
        call(lib.nestrel_automaton_copy_transitions, self, len(copies), copies)
        letter = self._alphabet._letter
        return [Transition(copy.source, letter(copy.letter), copy.target, optional_state(copy.top)) for copy in copies]

    def origins(self) -> tuple[int, ...] | None:
        """If this is a copy of a provider, the provider's state for each of its own."""
        state_map, _ = self._origins, self._open()
        return None if state_map is None else tuple(call(lib.nestrel_state_map_images, state_map))

    def images(self) -> tuple[int | None, ...] | None:
        """If this is a reducer's result, the new state for each old one, or None for one that was dropped."""
        state_map, _ = self._images, self._open()
        return None if state_map is None else tuple(map(optional_state, call(lib.nestrel_state_map_images, state_map)))

    def with_classes(self, classes: Iterable[int]) -> "Automaton":
        """The same automaton with a number for each state. No reducer merges states whose numbers differ."""
        return Automaton._of(call(lib.nestrel_automaton_with_classes, self, *array("uint32_t", classes)))

    def classes(self) -> tuple[int, ...] | None:
        """The class of each state, if they have any. Reducing and pruning keep them; operators do not."""
        return tuple(call(lib.nestrel_automaton_classes, self)) or None

    def concatenate(self, second: "Automaton", *, semantics: Semantics = "open") -> "Automaton":
        """The finite words that are a word of this and then one of `second`. Both parts are words of `semantics`."""
        return Automaton._of(call(lib.nestrel_automaton_concatenate, self, second, number_of(Semantics, semantics)))

    def star(self, *, semantics: Semantics = "open") -> "Automaton":
        """The finite words that are any number of this automaton's words in a row."""
        return Automaton._of(call(lib.nestrel_automaton_star, self, number_of(Semantics, semantics)))

    def reverse(self) -> "Automaton":
        """The finite words read backwards. Calls and returns change places, in a new alphabet if there are any."""
        return Automaton._of(call(lib.nestrel_automaton_reverse, self))

    def _reduced(self, function: Any, *arguments: int) -> "Automaton":
        explicit, images = call(function, self, *arguments)
        return Automaton._of(explicit, images=images)

    def reduce(
        self, *, acceptance: Acceptance = "finite", semantics: Semantics = "open", budget: int | None = None
    ) -> "Automaton":
        """The reduction for every round of a verifier.

        It drops what no accepting run uses, merges bisimilar states, and spends about `budget` table accesses on
        simulations and games. The default suits most verifiers.
        """
        budget = lib.nestrel_default_budget() if budget is None else budget
        language = number_of(Acceptance, acceptance), number_of(Semantics, semantics)
        return self._reduced(lib.nestrel_automaton_reduce, *language, budget)

    def buchi_closure(self) -> "Automaton":
        """The same states and infinite words, with more states final. It does not keep finite words."""
        return Automaton._of(call(lib.nestrel_automaton_buchi_closure, self))

    def minimize_dfa(self) -> "Automaton":
        """The smallest DFA for the same finite words, without a sink. It refuses calls, returns and choices.

        It does not keep infinite words; `reduce(acceptance="buchi")` does.
        """
        return self._reduced(lib.nestrel_automaton_minimize_dfa)

    def bisimulation_quotient(self, *, semantics: Semantics = "open") -> "Automaton":
        """Merges states that behave alike wherever they can be reached. It keeps both languages."""
        return self._reduced(lib.nestrel_automaton_bisimulation_quotient, number_of(Semantics, semantics))

    def simulation_quotient(
        self, simulation: Simulation = "direct", *, acceptance: Acceptance = "finite", semantics: Semantics = "open"
    ) -> "Automaton":
        """Merges the states that simulate each other in `simulation_preorder`."""
        return self._reduced(lib.nestrel_automaton_simulation_quotient, *_rules(simulation, acceptance, semantics))

    def game_quotient(
        self, simulation: Simulation = "direct", *, acceptance: Acceptance = "finite", semantics: Semantics = "open"
    ) -> "Automaton":
        """Merges the states that simulate each other in `simulation_game`, as far as a second game certifies it."""
        return self._reduced(lib.nestrel_automaton_game_quotient, *_rules(simulation, acceptance, semantics))

    def simulation_preorder(
        self, simulation: Simulation = "direct", *, acceptance: Acceptance = "finite", semantics: Semantics = "open"
    ) -> Preorder:
        """A simulation that holds under every stack, in polynomial time."""
        rules = _rules(simulation, acceptance, semantics)
        return Preorder._adopt(call(lib.nestrel_automaton_simulation_preorder, self, *rules))

    def simulation_game(
        self, simulation: Simulation = "direct", *, acceptance: Acceptance = "finite", semantics: Semantics = "open"
    ) -> Preorder:
        """The exact winners of the pushdown game from empty stacks. Merging by them can change the language."""
        rules = _rules(simulation, acceptance, semantics)
        return Preorder._adopt(call(lib.nestrel_automaton_simulation_game, self, *rules))

    def is_simulated_by(
        self,
        other: "Automaton",
        simulation: Simulation = "direct",
        *,
        acceptance: Acceptance = "finite",
        semantics: Semantics = "open",
    ) -> bool:
        """Whether an initial state of `other` simulates each one of this in the pushdown game. It implies inclusion."""
        return flag(lib.nestrel_automaton_is_simulated_by, self, other, *_rules(simulation, acceptance, semantics))

    def to_ats(self, name: str = "A") -> str:
        """The AutomataScript definition of `name`, an identifier. Reading it back gives the same state ids."""
        return text(lib.nestrel_automaton_write_ats, self, name)

    def to_hoa(self, name: str = "A") -> str:
        """The Büchi automaton `name` in the Hanoi Omega-Automata format. It refuses calls and returns."""
        return text(lib.nestrel_automaton_write_hoa, self, name)

    def to_ba(self) -> str:
        """The Büchi automaton in the `.ba` format. It refuses calls and returns."""
        return text(lib.nestrel_automaton_write_ba, self)

    def to_mata(self) -> str:
        """The finite automaton in Mata's format. It refuses calls and returns."""
        return text(lib.nestrel_automaton_write_mata, self)

    def to_dot(self, name: str = "A") -> str:
        """A Graphviz graph called `name`."""
        return text(lib.nestrel_automaton_write_dot, self, name)

    def to_svg(self) -> str:
        return draw_automaton(self)

    def _summary(self) -> str:
        return f"{self.state_count} states, {self.transition_count} transitions"


def _rules(simulation: Simulation, acceptance: Acceptance, semantics: Semantics) -> tuple[int, int, int]:
    return number_of(Simulation, simulation), number_of(Acceptance, acceptance), number_of(Semantics, semantics)
