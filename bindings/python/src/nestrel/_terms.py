"""Terms, which belong to the system that made them."""

from dataclasses import dataclass, field

from ._errors import ArgumentError
from ._handle import Handle


@dataclass(frozen=True)
class Term:
    """A term that a `Rewriting` or `Constrained` system has made. Only that system takes it."""

    _system: Handle = field(repr=False)
    _id: int = field(repr=False)


def term_id(system: Handle, term: Term) -> int:
    """A term's id, which in another system would silently mean another term."""
    if not isinstance(term, Term):
        raise TypeError(f"expected nestrel.Term, not {type(term).__name__}")
    if term._system is not system:
        raise ArgumentError("the term belongs to another system")
    return term._id
