"""Questions for the provers, and the checking of certificates."""

import os
from collections.abc import Iterable
from typing import Literal, Self

from ._arguments import StrPath, contents
from ._calls import call, flag, lines, text
from ._choices import Family, Format, Goal, Strategy, name_of, number_of
from ._context import Context
from ._errors import ArgumentError, InvalidWitnessError
from ._handle import Handle
from ._library import lib
from ._options import options
from ._outcome import Outcome
from ._question import Question, read_question
from ._source import Source


class Problem(Handle):
    """A question for a prover. It never changes, and threads may share it.

    It comes from `load`, `parse`, a `Rewriting` or `Constrained` system, `compare` or `translate`.
    """

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The problem of a file, whose extension tells its format: one that `parse` takes, `.xml` or `.pl`."""
        return cls._adopt(call(lib.nestrel_problem_load, os.fspath(path)))

    @classmethod
    def parse(
        cls, source: str | bytes, format: Format | Literal["prolog"], *, file: str = "<text>", query: str | None = None
    ) -> Self:
        """The problem of a text.

        Args:
            source: The text.
            format: "trs", "srs", "ari", "xtc", "ptrs", "ctrs", "itrs", "koat", "smt2", "lctrs" or "prolog".
            file: What errors call it.
            query: For Prolog, a moding such as `append(i,i,o)`, in place of the text's `%query:` line.
        """
        if format == "prolog":
            return cls._adopt(call(lib.nestrel_problem_parse_prolog, contents(source), file, query or ""))
        if query is not None:
            raise ArgumentError('only the format "prolog" takes a query')
        return cls._adopt(call(lib.nestrel_problem_parse, contents(source), file, number_of(Format, format)))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What in its text is valid but may not be meant, each with its place."""
        return lines(lib.nestrel_problem_write_warnings, self)

    @property
    def family(self) -> Family:
        """What it is about: "rewriting", with or without probabilities, "constrained", "logic" or C "functions"."""
        family: Family = name_of(Family, call(lib.nestrel_problem_family, self))
        return family

    @property
    def goal(self) -> Goal:
        """What is asked. That is "termination" of a logic program, and "equivalence" of C functions."""
        goal: Goal = name_of(Goal, call(lib.nestrel_problem_goal, self))
        return goal

    @property
    def strategy(self) -> Strategy | None:
        """The strategy of a rewrite system. A logic program and C functions have None."""
        if self.family in ("logic", "functions"):
            return None
        strategy: Strategy = name_of(Strategy, call(lib.nestrel_problem_strategy, self))
        return strategy

    @property
    def query(self) -> str | None:
        """The query of a logic program, such as `append(i,i,o)`. Any other problem has None."""
        return text(lib.nestrel_problem_write_query, self) if self.family == "logic" else None

    @property
    def question(self) -> Question | None:
        """What is asked of two C functions, or None. Read it before you trust a certificate's verdict."""
        return read_question(call(lib.nestrel_problem_question, self)) if self.family == "functions" else None

    @property
    def sources(self) -> tuple[Source, Source] | None:
        """Copies of the reference and of the other C file. Any other problem has None."""
        if self.family != "functions":
            return None
        reference, other = call(lib.nestrel_problem_sources, self)
        return Source._adopt(reference), Source._adopt(other)

    def with_goal(self, goal: Goal) -> Self:
        """The same problem with another goal.

        That is "termination", for probabilistic rules also "ast", "sast" or "past", and for constrained ones also
        "equivalence", "confluence" or "completeness".
        """
        return self._adopt(call(lib.nestrel_problem_with_goal, self, number_of(Goal, goal)))

    def with_strategy(self, strategy: Strategy) -> Self:
        """The same problem under "full", "innermost" or "outermost" rewriting."""
        return self._adopt(call(lib.nestrel_problem_with_strategy, self, number_of(Strategy, strategy)))

    def is_same(self, other: "Problem") -> bool:
        """Whether both ask the same. Variables' names do not count, nor, without constraints, the rules' order."""
        return flag(lib.nestrel_problem_is_same, self, other)

    def difference(self, other: "Problem") -> str | None:
        """A part in which the two differ, such as "the rules", or None if they ask the same."""
        return text(lib.nestrel_problem_write_difference, self, other) or None

    def to_text(self, format: Format) -> str:
        """A text that reads back as the same question. It raises an error if the format cannot state that."""
        return text(lib.nestrel_problem_write, self, number_of(Format, format))

    def prove(
        self,
        *,
        timeout: float | None = None,
        work_limit: int | None = None,
        jobs: int = 1,
        only: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
        certifiable: bool = False,
    ) -> Outcome:
        """Decides the problem. Without a timeout or a work limit, the search may never end.

        Args:
            timeout: The verdict is MAYBE after so many seconds.
            work_limit: The verdict is MAYBE after so much work, of which a unit takes about 100 ns.
            jobs: How many threads search. With one, a problem always gets the same proof if time allows.
            only: Tries only the techniques whose names start with one of these.
            without: Leaves out the techniques whose names start with one of these.
            certifiable: Keeps to the steps that CPF has, for `Outcome.proof("cpf")`. Only for termination of rewriting.
        """
        chosen = options(jobs, work_limit, only, without)
        call(lib.nestrel_options_set_certifiable, chosen, certifiable)
        with Context(timeout=timeout):
            return Outcome._adopt(call(lib.nestrel_problem_prove, self, chosen))


def check_certificate(
    certificate: str | bytes, *, problem: Problem | None = None, file: str = "<certificate>"
) -> tuple[Problem, Outcome]:
    """Replays a certificate, and gives the problem that it is about with the outcome that it proves.

    Args:
        certificate: Its JSON.
        problem: What it must be about. Without this, the verdict is for whichever problem the certificate states.
        file: What errors call it.

    Raises:
        InvalidWitnessError: A step is wrong, or the problem is another one.
        InconclusiveError: The solver gave up on a step, or the check ran short of resources.
    """
    subject, proved = call(lib.nestrel_certificate_check, contents(certificate), file)
    stated = Problem._adopt(subject)
    if problem is not None and not stated.is_same(problem):
        raise InvalidWitnessError("the certificate is about another problem")
    return stated, Outcome._adopt(proved)


def certificate_queries(certificate: str | bytes, *, file: str = "<certificate>") -> str:
    """Replays a certificate, and gives the queries that it rests on as one SMT-LIB script, with `(reset)` after each.

    Another solver that answers `unsat` to all of them confirms Z3's part. It raises what `check_certificate` does.
    """
    return text(lib.nestrel_certificate_write_queries, contents(certificate), file)
