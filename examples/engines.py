"""Runs a job of every engine, and fails unless each gives the answer that it should."""

from pathlib import Path

import nestrel

EXAMPLES = Path(__file__).parent


def expect(verdict: str, name: str, problem: nestrel.Problem) -> None:
    outcome = problem.prove(timeout=120)
    print(f"{name}: {outcome.verdict}")
    if outcome.verdict != verdict:
        raise SystemExit(outcome.proof())
    nestrel.check_certificate(outcome.certificate(), problem=problem)


def main() -> None:
    automata = nestrel.load_ats(EXAMPLES / "scripts/refinement.ats")
    unproved = automata["program"] - automata["xStaysNatural"]
    print("the shortest trace that one proof leaves:", unproved.accepting_run("shortest"))
    if unproved.is_empty() or not (unproved - automata["yStaysOne"]).is_empty():
        raise SystemExit("it takes both proofs to cover the program")

    for verdict, file in [
        ("YES", "rewriting/quicksort.trs"),
        ("NO", "rewriting/shuffle.ptrs"),
        ("YES", "rewriting/factorial.ctrs"),
        ("YES", "logic/mergesort.pl"),
    ]:
        expect(verdict, file, nestrel.Problem.load(EXAMPLES / file))

    reference, submission = EXAMPLES / "grading/largest.c", EXAMPLES / "grading/class/submission-03.c"
    expect("NO", submission.name, nestrel.compare(reference, submission, "largest", assume="0 < n && n <= len(a)"))


if __name__ == "__main__":
    main()
