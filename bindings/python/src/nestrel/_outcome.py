"""Verdicts with their proofs."""

import functools
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from ._calls import call, lines, number, raw, text
from ._choices import ProofFormat, StopReason, name_of, number_of
from ._context import without_deadline
from ._drawing import draw_proof
from ._errors import ArgumentError, LimitError
from ._evidence import EvidenceItem, items
from ._handle import Handle
from ._library import lib
from ._notebook import figure, fragment


class Verdict(StrEnum):
    """A prover's answer, which equals its name. It has no truth value, so that NO cannot pass for YES."""

    YES = "YES"
    NO = "NO"
    MAYBE = "MAYBE"

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is neither true nor false; compare it with Verdict.YES")


def verdict_of(value: int) -> Verdict:
    """The verdict that a value of the header stands for."""
    return {lib.NESTREL_VERDICT_YES: Verdict.YES, lib.NESTREL_VERDICT_NO: Verdict.NO}.get(value, Verdict.MAYBE)


@dataclass(frozen=True)
class Witness:
    """An input on which two C functions differ.

    Attributes:
        call: The failing call as C text, perhaps of several lines.
        expected: What the reference does, in English.
        actual: What the other function does.
        line: The line of the other source on which it fails or loops, if it does.
    """

    call: str
    expected: str
    actual: str
    line: int | None


@dataclass(frozen=True)
class TechniqueStatistics:
    """What one technique did during a search.

    Attributes:
        name: The name that `only` and `without` know it by.
        attempts: How often it was tried.
        successes: How many of its proposals the kernel accepted.
        work: The units of work that it spent.
        seconds: The time that it took, with the kernel's.
        fault: Why the kernel refused a proposal, or None. That is a fault of the search, never of the verdict.
    """

    name: str
    attempts: int
    successes: int
    work: int
    seconds: float
    fault: str | None


class Outcome(Handle):
    """What `Problem.prove` gives: a verdict with its proof, or with what remains unproved. Threads may share it.

    Like a verdict, it has no truth value. A notebook shows the tree of its goals, and the proof.
    """

    @property
    def verdict(self) -> Verdict:
        """The answer."""
        return verdict_of(number(lib.nestrel_outcome_verdict, self))

    @property
    def stop_reason(self) -> StopReason:
        """Why the search ended: "decided", "deadline", "work_limit", "memory_limit" or "exhausted"."""
        reason: StopReason = name_of(StopReason, call(lib.nestrel_outcome_stop_reason, self))
        return reason

    @property
    def finding(self) -> str | None:
        """For C functions, one clause such as "right, except that line 5 overflows from n = 46341". Otherwise None."""
        return text(lib.nestrel_outcome_write_finding, self) or None

    @property
    def remarks(self) -> tuple[str, ...]:
        """Remarks on the verdict, such as how far testing got."""
        return lines(lib.nestrel_outcome_write_remarks, self)

    @property
    def counterexample(self) -> dict[str, str]:
        """The input because of which the verdict is NO, in the problem's own notation. It is empty if there is none."""
        name, value = lib.nestrel_outcome_write_counterexample_name, lib.nestrel_outcome_write_counterexample_value
        parts = range(number(lib.nestrel_outcome_counterexample_size, self))
        return {text(name, self, index): text(value, self, index) for index in parts}

    @property
    def witness(self) -> Witness | None:
        """For a NO about C functions, the failing call with both results. Otherwise None."""
        try:
            line = number(lib.nestrel_outcome_failing_line, self)
        except ArgumentError:
            return None
        parts = lib.NESTREL_WITNESS_PART_CALL, lib.NESTREL_WITNESS_PART_EXPECTED, lib.NESTREL_WITNESS_PART_ACTUAL
        failing_call, expected, actual = (text(lib.nestrel_outcome_write_witness, self, part) for part in parts)
        return Witness(failing_call, expected, actual, line or None)

    @property
    def streams(self) -> tuple[bytes, bytes, bytes] | None:
        """Of a `witness`: its standard input, and what the reference and the other function print to stdout."""
        if self.witness is None:
            return None
        write = functools.partial(raw, lib.nestrel_outcome_write_witness, self)
        return (
            write(lib.NESTREL_WITNESS_PART_STDIN),
            write(lib.NESTREL_WITNESS_PART_EXPECTED_STDOUT),
            write(lib.NESTREL_WITNESS_PART_ACTUAL_STDOUT),
        )

    @property
    def statistics(self) -> tuple[TechniqueStatistics, ...]:
        """What each technique that was tried did. The outcome of a certificate has none."""
        return tuple(map(self._technique, range(number(lib.nestrel_outcome_technique_count, self))))

    def proof(self, format: ProofFormat = "plain") -> str:
        """The proof or, for MAYBE, what remains unproved: as "plain" English, one "html" page, or "json".

        "cpf" and "cpf2" give the XML that CeTA 3 and CeTA 2 check. They raise `ArgumentError` for MAYBE, and may do so
        unless the search was `certifiable`.
        """
        with without_deadline():
            return text(lib.nestrel_outcome_write_proof, self, number_of(ProofFormat, format))

    def certificate(self) -> str:
        """The JSON that `check_certificate` and `nestrel check` replay. For MAYBE it raises `ArgumentError`."""
        return text(lib.nestrel_outcome_write_certificate, self)

    def evidence(self) -> list[EvidenceItem]:
        """What the proof has found, such as ranking functions and their invariants. A MAYBE has nothing."""
        with without_deadline():
            return items(call(lib.nestrel_outcome_evidence, self))

    def evidence_json(self) -> str:
        """The same as the JSON that `--evidence` saves, with each term in SMT-LIB."""
        with without_deadline():
            return text(lib.nestrel_outcome_write_evidence, self)

    def _technique(self, index: int) -> TechniqueStatistics:
        def figure_of(which: int) -> int:
            return number(lib.nestrel_outcome_technique_figure, self, index, which)

        return TechniqueStatistics(
            name=text(lib.nestrel_outcome_write_technique_name, self, index),
            attempts=figure_of(lib.NESTREL_TECHNIQUE_FIGURE_ATTEMPTS),
            successes=figure_of(lib.NESTREL_TECHNIQUE_FIGURE_SUCCESSES),
            work=figure_of(lib.NESTREL_TECHNIQUE_FIGURE_WORK),
            seconds=figure_of(lib.NESTREL_TECHNIQUE_FIGURE_NANOSECONDS) / 10**9,
            fault=text(lib.nestrel_outcome_write_technique_fault, self, index) or None,
        )

    def __bool__(self) -> NoReturn:
        raise TypeError("an outcome is neither true nor false; compare its verdict with Verdict.YES")

    def _summary(self) -> str:
        return f"MAYBE ({self.stop_reason})" if self.verdict is Verdict.MAYBE else self.verdict.value

    def _repr_html_(self) -> str | None:
        if self._pointer is None:
            return None
        try:
            tree = figure(draw_proof(json.loads(self.proof("json"))))
        except LimitError:
            tree = ""
        return tree + fragment(self.proof("html"))
