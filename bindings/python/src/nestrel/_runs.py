"""Runs and lassos, as plain values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ._alphabet import Alphabet, Letter, as_letter
from ._arguments import array
from ._calls import call, number, text
from ._context import without_deadline
from ._guide import Guide, guide_table
from ._library import lib


@dataclass(frozen=True)
class Run:
    """A word with the states that a provider passes on it. `str` gives the word, with calls as `f<`, returns as `>f`.

    Attributes:
        word: The letters.
        states: The state before each letter, and last the state after them all.
    """

    word: tuple[Letter, ...]
    states: tuple[int, ...]

    @cached_property
    def matching(self) -> tuple[int | None, ...]:
        """For each letter the position of its matching return or call, or None."""
        with without_deadline():
            positions = call(lib.nestrel_run_matching, run_handle(self, _alphabet_of(self)))
        return tuple(None if position == lib.NESTREL_UNMATCHED else position for position in positions)

    def cost(self, guide: Guide) -> int:
        """What the run costs under the guide's costs and penalties, as `Provider.cheapest_run` counts it."""
        alphabet = _alphabet_of(self)
        table, host = guide_table(guide, alphabet)
        return number(lib.nestrel_run_cost, run_handle(self, alphabet), table, host.data)

    def to_ats(self) -> str:
        """The word as an AutomataScript literal, such as `[f< "x := 0" >f]`."""
        return text(lib.nestrel_run_write_ats, run_handle(self, _alphabet_of(self)))

    def __str__(self) -> str:
        return " ".join(map(str, self.word))


@dataclass(frozen=True)
class Lasso:
    """An infinite run. The brackets of each part are matched on their own.

    Attributes:
        stem: The run from an initial state to the cycle.
        cycle: The run that repeats for ever.
    """

    stem: Run
    cycle: Run

    @cached_property
    def stack_growth(self) -> int:
        """How many calls each round of the cycle leaves pending."""
        with without_deadline():
            return number(lib.nestrel_lasso_stack_growth, lasso_handle(self, _alphabet_of(self.stem, self.cycle)))

    def to_ats(self) -> str:
        """The word as an AutomataScript literal, such as `[a, f< b]`."""
        return text(lib.nestrel_lasso_write_ats, lasso_handle(self, _alphabet_of(self.stem, self.cycle)))

    def __str__(self) -> str:
        return f"{self.stem}, {self.cycle}"


def read_run(handle: Any) -> Run | None:
    """The value of a C run."""
    return None if handle is None else _read(handle)


def read_lasso(handle: Any) -> Lasso | None:
    """The value of a C lasso."""
    if handle is None:
        return None
    return Lasso(_read(call(lib.nestrel_lasso_stem, handle)), _read(call(lib.nestrel_lasso_cycle, handle)))


def run_handle(run: Run, alphabet: Alphabet) -> Any:
    """A C run over the alphabet."""
    return call(lib.nestrel_run_new, alphabet, *alphabet._word(run.word), *array("nestrel_state", run.states))


def lasso_handle(lasso: Lasso, alphabet: Alphabet) -> Any:
    """A C lasso over the alphabet."""
    return call(lib.nestrel_lasso_new, run_handle(lasso.stem, alphabet), run_handle(lasso.cycle, alphabet))


def _read(handle: Any) -> Run:
    alphabet = Alphabet._adopt(call(lib.nestrel_run_alphabet, handle))
    word = tuple(map(alphabet._letter, call(lib.nestrel_run_letters, handle)))
    return Run(word, call(lib.nestrel_run_states, handle))


def _alphabet_of(*runs: Run) -> Alphabet:
    alphabet = Alphabet()
    for letter in {as_letter(letter) for run in runs for letter in run.word}:
        alphabet.add(letter)
    return alphabet
