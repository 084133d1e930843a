"""The header's enums, as strings."""

import functools
from collections.abc import Mapping
from typing import Any, Literal, get_args

from ._errors import ArgumentError
from ._library import ffi

Kind = Literal["internal", "call", "return"]
Semantics = Literal["open", "pending_calls", "closed"]
Acceptance = Literal["finite", "buchi"]
Simulation = Literal["direct", "delayed"]
Search = Literal["fifo", "shortest"]
Family = Literal["rewriting", "constrained", "logic", "functions"]
Format = Literal["trs", "srs", "ari", "xtc", "ptrs", "ctrs", "itrs", "koat", "smt2", "lctrs"]
Goal = Literal["termination", "ast", "sast", "past", "equivalence", "confluence", "completeness"]
Strategy = Literal["full", "innermost", "outermost"]
Theory = Literal["a", "c", "ac"]
StopReason = Literal["decided", "deadline", "work_limit", "exhausted", "memory_limit"]
ProofFormat = Literal["plain", "html", "json", "cpf", "cpf2"]
IntegerModel = Literal["c", "unbounded", "checked", "wrap"]
Edge = Literal[
    "overflow", "overlap", "null", "bad-input", "later-calls", "exit-status", "stderr", "extra-output", "spacing"
]
Meaning = Literal["compiled", "lenient"]
GradesFormat = Literal["table", "csv", "json", "html"]
FeedbackFormat = Literal["text", "html", "gradescope"]
EvidenceKind = Literal[
    "invariant", "ranking_function", "recurrent_set", "lemma", "counterexample", "loop", "interpretation", "relation"
]
EvidenceOrder = Literal["lexicographic", "phases"]
EvidenceHead = Literal["variable", "value", "operator", "symbol", "quantifier", "sort"]

_ENUMS = {
    Kind: "kind",
    Semantics: "semantics",
    Acceptance: "acceptance",
    Simulation: "simulation",
    Search: "strategy",
    Family: "family",
    Format: "format",
    Goal: "goal",
    Strategy: "redexes",
    Theory: "theory",
    StopReason: "stop_reason",
    ProofFormat: "proof_format",
    IntegerModel: "integer_model",
    Meaning: "meaning",
    GradesFormat: "grades_format",
    FeedbackFormat: "feedback_format",
    EvidenceKind: "evidence_kind",
    EvidenceOrder: "evidence_order",
    EvidenceHead: "evidence_head",
}
# Where the command line and the header differ, Python follows the command line.
_IN_HEADER = {"full": "all"}


@functools.cache
def _numbers(choices: Any) -> Mapping[str, int]:
    enum = f"nestrel_{_ENUMS[choices]}"
    values = ffi.typeof(f"enum {enum}").relements
    return {name: values[f"{enum}_{_IN_HEADER.get(name, name)}".upper()] for name in get_args(choices)}


def number_of(choices: Any, name: str) -> int:
    """The header's value for one of the strings of a `Literal` above."""
    numbers = _numbers(choices)
    if name not in numbers:
        raise ArgumentError(f"{name!r} is not one of {', '.join(map(repr, numbers))}")
    return numbers[name]


def name_of(choices: Any, number: int) -> Any:
    """The inverse of `number_of`."""
    return next(name for name, value in _numbers(choices).items() if value == number)
