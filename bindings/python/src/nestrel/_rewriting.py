"""Rewrite systems under construction."""

from collections.abc import Iterable

from ._arguments import array
from ._calls import call, number
from ._choices import Strategy, Theory, number_of
from ._handle import Handle
from ._library import lib
from ._problem import Problem
from ._terms import Term, term_id


class Rewriting(Handle):
    """A rewrite system under construction, for one thread at a time. The word `a b` is the term `a(b(x))`."""

    def __init__(self) -> None:
        self._pointer = call(lib.nestrel_rewriting_new)

    def variable(self, name: str) -> Term:
        """The variable of this name. A symbol may have the same name."""
        return Term(self, call(lib.nestrel_rewriting_variable, self, name))

    def term(self, symbol: str, *arguments: Term) -> Term:
        """A symbol applied to terms. It keeps the arity that it first had."""
        ids = array("nestrel_term", self._ids(*arguments))
        return Term(self, call(lib.nestrel_rewriting_apply, self, self._symbol(symbol, len(arguments)), *ids))

    def add_rule(
        self,
        lhs: Term,
        rhs: Term,
        *,
        weak: bool = False,
        oriented: Iterable[tuple[Term, Term]] = (),
        joins: Iterable[tuple[Term, Term]] = (),
    ) -> None:
        """Adds a rule.

        Args:
            lhs: Its left side.
            rhs: Its right side.
            weak: It may be applied infinitely often, which asks for relative termination.
            oriented: Conditions that the first term of each pair rewrites to the second.
            joins: Conditions that the terms of each pair rewrite to a common one.
        """
        kinds = (
            (lib.nestrel_rewriting_add_oriented_condition, oriented),
            (lib.nestrel_rewriting_add_join_condition, joins),
        )
        conditions = [(add, self._ids(first, second)) for add, pairs in kinds for first, second in pairs]
        add_rule = lib.nestrel_rewriting_add_weak_rule if weak else lib.nestrel_rewriting_add_rule
        rule = call(add_rule, self, *self._ids(lhs, rhs))
        for add, terms in conditions:
            call(add, self, rule, *terms)

    def add_probabilistic_rule(self, lhs: Term, branches: Iterable[tuple[int, Term]]) -> None:
        """Adds a rule that takes each (weight, result) with its share of the weights. The goal is then "ast"."""
        listed = list(branches)
        weights, _ = array("uint64_t", (weight for weight, _ in listed))
        results = array("nestrel_term", self._ids(*(result for _, result in listed)))
        call(lib.nestrel_rewriting_add_probabilistic_rule, self, *self._ids(lhs), weights, *results)

    def add_equation(self, first: Term, second: Term) -> None:
        """Rewriting is modulo this equation."""
        call(lib.nestrel_rewriting_add_equation, self, *self._ids(first, second))

    def add_theory(self, symbol: str, theory: Theory) -> None:
        """Rewriting is modulo the laws of a binary symbol: associativity "a", commutativity "c", or both, "ac"."""
        laws = number_of(Theory, theory)
        call(lib.nestrel_rewriting_add_theory, self, self._symbol(symbol, 2), laws)

    def set_replacement_map(self, symbol: str, arity: int, active: Iterable[int]) -> None:
        """Context-sensitive rewriting: steps are taken only in these arguments of the symbol, counted from 1."""
        places = array("size_t", active)
        call(lib.nestrel_rewriting_set_replacement_map, self, self._symbol(symbol, arity), *places)

    def build(self, strategy: Strategy = "full", *, constructor_based: bool = False) -> Problem:
        """The problem of the system as it now stands.

        Args:
            strategy: "full", "innermost" or "outermost" rewriting.
            constructor_based: Sequences start only from a defined symbol applied to constructor terms.
        """
        call(lib.nestrel_rewriting_set_constructor_based, self, constructor_based)
        return Problem._adopt(call(lib.nestrel_rewriting_build, self, number_of(Strategy, strategy)))

    def _symbol(self, name: str, arity: int) -> int:
        return number(lib.nestrel_rewriting_symbol, self, name, arity)

    def _ids(self, *terms: Term) -> list[int]:
        return [term_id(self, term) for term in terms]
