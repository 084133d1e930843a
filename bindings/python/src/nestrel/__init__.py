"""Nested-word automata, and provers for termination and equivalence.

Automata come from a `Builder`, `load_ats` or a `UserAutomaton`, and `Provider` has their operations. The provers take a
`Problem`, and `equiv` and `Grading` compare C functions. A `Context` bounds any of them, and every failure is an
`Error`. Long calls release the GIL, and stop on Ctrl-C.
"""

from ._alphabet import Alphabet, Letter, Transition
from ._automaton import Automaton, Preorder
from ._builder import Builder
from ._choices import Edge, Kind, Semantics
from ._constrained import Constrained
from ._context import Context
from ._errors import (
    AlphabetMismatchError,
    ArgumentError,
    BusyError,
    CancelledError,
    ClosedError,
    DeadlineError,
    Error,
    FileError,
    InconclusiveError,
    InternalError,
    InvalidWitnessError,
    LimitError,
    NotDeterministicError,
    ParseError,
    StaleError,
    StoppedError,
    UnsupportedSolverError,
)
from ._evidence import EvidenceItem, EvidenceTerm
from ._exercise import Exercise
from ._formats import load_ats, load_automata, parse_ats, parse_ba, parse_hoa, parse_mata, unite_alphabets
from ._formula import Validity, check_formula
from ._functions import compare, equiv, translate
from ._grading import Grade, Grading
from ._guide import Guide
from ._inclusion import IncrementalBuchiInclusion, IncrementalInclusion
from ._library import VERSION as _VERSION
from ._outcome import Outcome, TechniqueStatistics, Verdict, Witness
from ._problem import Problem, certificate_queries, check_certificate
from ._provider import CacheSize, Origin, Provider
from ._pruning import Pruner, Traps
from ._question import Question
from ._rewriting import Rewriting
from ._runs import Lasso, Run
from ._script import Script, ScriptReport
from ._source import Source
from ._terms import Term
from ._user import UserAutomaton

__all__ = [
    "Alphabet",
    "AlphabetMismatchError",
    "ArgumentError",
    "Automaton",
    "Builder",
    "BusyError",
    "CacheSize",
    "CancelledError",
    "ClosedError",
    "Constrained",
    "Context",
    "DeadlineError",
    "Edge",
    "Error",
    "EvidenceItem",
    "EvidenceTerm",
    "Exercise",
    "FileError",
    "Grade",
    "Grading",
    "Guide",
    "InconclusiveError",
    "IncrementalBuchiInclusion",
    "IncrementalInclusion",
    "InternalError",
    "InvalidWitnessError",
    "Kind",
    "Lasso",
    "Letter",
    "LimitError",
    "NotDeterministicError",
    "Origin",
    "Outcome",
    "ParseError",
    "Preorder",
    "Problem",
    "Provider",
    "Pruner",
    "Question",
    "Rewriting",
    "Run",
    "Script",
    "ScriptReport",
    "Semantics",
    "Source",
    "StaleError",
    "StoppedError",
    "TechniqueStatistics",
    "Term",
    "Transition",
    "Traps",
    "UnsupportedSolverError",
    "UserAutomaton",
    "Validity",
    "Verdict",
    "Witness",
    "certificate_queries",
    "check_certificate",
    "check_formula",
    "compare",
    "equiv",
    "load_ats",
    "load_automata",
    "parse_ats",
    "parse_ba",
    "parse_hoa",
    "parse_mata",
    "translate",
    "unite_alphabets",
]

__version__: str = _VERSION

# Tracebacks and pickles then have the public names, which stay when a module is renamed.
for _public in (*map(globals().get, __all__), ScriptReport.Failure, ScriptReport.Operation):
    if isinstance(_public, type):
        _public.__module__ = __name__
