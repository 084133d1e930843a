"""The provers, against the command line and against problems that are written out."""

import csv
import io
import json
import typing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import COLLATZ_RULES, command

import nestrel
from nestrel import Edge, Problem, Source

REFERENCE, CLASS, ASSUMPTION = "examples/grading/largest.c", Path("examples/grading/class"), "0 < n && n <= len(a)"
QUESTION = "--function", "largest", "--assume", ASSUMPTION


@pytest.mark.parametrize(
    ("file", "verdict"),
    [
        ("rewriting/quicksort.trs", "YES"),
        ("rewriting/shuffle.ptrs", "NO"),
        ("rewriting/largest.ari", "NO"),
        ("logic/mergesort.pl", "YES"),
    ],
)
def test_proofs_and_certificates_are_those_of_the_command(file, verdict, tmp_path):
    path, saved = Path("examples", file), tmp_path / "certificate.json"
    problem = Problem.load(path)
    outcome = problem.prove()
    assert (outcome.verdict, outcome.stop_reason, outcome.witness) == (verdict, "decided", None)
    assert outcome.proof() == command("prove", path, "--certificate", saved)
    assert json.loads(outcome.certificate()) == json.loads(saved.read_text())
    stated, replayed = nestrel.check_certificate(saved.read_bytes())
    assert stated.is_same(problem) and replayed.verdict == verdict


def test_a_certificate_proves_nothing_else():
    problem = Problem.parse("(VAR x) (RULES f(s(x)) -> f(x))", "trs")
    certificate = problem.prove().certificate()
    nestrel.check_certificate(certificate, problem=Problem.parse(problem.to_text("ari"), "ari"))
    with pytest.raises(nestrel.InvalidWitnessError, match="another problem"):
        nestrel.check_certificate(certificate, problem=problem.with_strategy("innermost"))
    with pytest.raises(nestrel.InvalidWitnessError):
        nestrel.check_certificate(certificate.replace('"YES"', '"NO"'))


def test_neither_a_verdict_nor_an_outcome_passes_for_true():
    outcome = Problem.parse("(RULES a -> a)", "trs").prove(jobs=2)
    assert outcome.verdict is nestrel.Verdict.NO and f"{outcome.verdict}" == "NO"
    for value in outcome, outcome.verdict:
        with pytest.raises(TypeError):
            bool(value)


def test_a_problem_has_the_warnings_of_its_text():
    (warning,) = Problem.parse("(RULES f(x) -> x)", "trs", file="p").warnings
    assert warning.startswith("p:1:10: the file has no VAR section")
    assert Problem.parse("(VAR x) (RULES f(x) -> x)", "trs").warnings == ()


def test_a_certifiable_search_gives_cpf():
    problem = Problem.parse("(VAR x) (RULES f(f(x)) -> f(g(f(x))))", "trs")
    outcome = problem.prove(certifiable=True)
    two, three = (ElementTree.fromstring(outcome.proof(format)) for format in ("cpf2", "cpf"))
    assert (two.findtext("cpfVersion"), three.findtext("cpfVersion")) == ("2.1", "3.0")
    assert three.find("answer/yes") is not None
    with pytest.raises(nestrel.ArgumentError, match="forward closures"):
        problem.prove().proof("cpf")
    with pytest.raises(nestrel.ArgumentError, match="only for the termination"):
        Problem.load("examples/logic/mergesort.pl").prove(certifiable=True)


def test_maybe_says_why():
    problem = Problem.parse(COLLATZ_RULES, "srs")
    easy = Problem.load("examples/rewriting/quicksort.trs")
    for outcome, reason in [
        (problem.prove(timeout=0.05), "deadline"),
        (problem.prove(work_limit=1000), "work_limit"),
        (easy.prove(only="loops"), "exhausted"),
        (easy.prove(without=[""]), "exhausted"),
    ]:
        assert (outcome.verdict, outcome.stop_reason) == ("MAYBE", reason)
        with pytest.raises(nestrel.ArgumentError):
            outcome.certificate()
    with nestrel.Context(timeout=0.05):
        assert "The time ran out" in problem.prove().proof()


def test_a_problem_says_what_it_asks():
    def asked(problem):
        return problem.family, problem.goal, problem.strategy, problem.query, problem.question

    walk = Problem.parse("(STRATEGY INNERMOST) (RULES a -> 1 : a || 1 : b)", "ptrs").with_goal("sast")
    assert asked(walk) == ("rewriting", "sast", "innermost", None, None) and walk.sources is None
    assert asked(Problem.load("examples/rewriting/largest.ari"))[:3] == ("constrained", "equivalence", "full")
    assert asked(Problem.parse("p(0).", "prolog", query="p(i)")) == ("logic", "termination", None, "p(i)", None)
    assert walk.difference(walk) is None and "strategy" in walk.difference(walk.with_strategy("full"))

    reference, other = Source("int f(int x) { return x; }"), Source("int f(int y) { return y + 0; }")
    pair = nestrel.compare(reference, other, "f", assume="x > 0", int_model="wrap")
    assert asked(pair) == ("functions", "equivalence", None, None, nestrel.Question("f", "x > 0", "wrap"))
    assert nestrel.compare(*pair.sources, **vars(pair.question)).is_same(pair)
    assert nestrel.compare(other, reference, "f").question.assume is None


def test_statistics_name_the_techniques_that_were_tried():
    outcome = Problem.load("examples/rewriting/quicksort.trs").prove(without="loops")
    tried = outcome.statistics
    assert all(entry.attempts >= max(entry.successes, 1) and entry.fault is None for entry in tried)
    assert any(entry.successes and entry.work > entry.attempts and entry.seconds > 0 for entry in tried)
    assert all(entry.name and not entry.name.startswith("loops") for entry in tried)
    assert nestrel.check_certificate(outcome.certificate())[1].statistics == ()


def test_goals_and_queries():
    walk = Problem.parse("(VAR x) (RULES g(s(x)) -> 1 : g(x) || 1 : g(s(s(x))))", "ptrs")
    assert [walk.with_goal(goal).prove().verdict for goal in ("ast", "past", "termination")] == ["YES", "NO", "NO"]
    program = "%query: nat(i).\nnat(0). nat(s(X)) :- nat(X)."
    assert [Problem.parse(program, "prolog", query=q).prove().verdict for q in (None, "nat(o)")] == ["YES", "NO"]


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        (lambda s, f, x: None, ")"),
        (lambda s, f, x: s.add_rule(f, f, weak=True), " f(x, x) ->= f(x, x))"),
        (lambda s, f, x: s.add_rule(f, f, oriented=[(f, x)]), " f(x, x) -> f(x, x) | f(x, x) -> x)"),
        (lambda s, f, x: s.add_rule(f, f, joins=[(f, x)]), " f(x, x) -> f(x, x) | f(x, x) -><- x)"),
        (lambda s, f, x: s.add_theory("f", "ac"), ") (THEORY (AC f))"),
        (lambda s, f, x: s.add_equation(f, s.term("g", x)), ") (THEORY (EQUATIONS f(x, x) == g(x)))"),
        (lambda s, f, x: s.set_replacement_map("f", 2, [2]), ") (STRATEGY CONTEXTSENSITIVE (f 2))"),
    ],
)
def test_a_built_system_is_the_written_one(edit, text):
    system = nestrel.Rewriting()
    x = system.variable("x")
    system.add_rule(system.term("f", x, x), x)
    plain = system.build()
    edit(system, system.term("f", x, x), x)
    assert system.build().is_same(Problem.parse("(VAR x) (RULES f(x, x) -> x" + text, "trs"))
    assert system.build().is_same(plain) == (text == ")")


def test_a_built_probabilistic_system_is_the_written_one():
    system = nestrel.Rewriting()
    system.add_probabilistic_rule(system.term("a"), [(1, system.term("a")), (2, system.term("b"))])
    written = Problem.parse("(STRATEGY INNERMOST) (STARTTERM BASIC) (RULES a -> 1 : a || 2 : b)", "ptrs")
    assert system.build("innermost", constructor_based=True).is_same(written)
    assert not system.build("innermost").is_same(written)


def test_a_constrained_system():
    system = nestrel.Constrained()
    for symbol in "down", "start":
        system.declare(symbol, ["Int"], "Int")
    x = system.term("x")
    down = system.term("down", x)
    system.add_rule(down, system.term("down", system.term("+", x, -1)), system.term("distinct", x, 0))
    system.add_rule(down, 7, system.term("=", x, 0))
    system.add_rule(system.term("start", x), down, system.term(">=", x, 0))
    assert system.build().prove().verdict == "NO"
    system.set_entry_point("start")
    assert system.build().prove().verdict == "YES"
    system.add_equation(down, x, system.term("=", x, 3))
    assert system.build().prove().counterexample == {"x": "3"}


def test_a_constrained_term_may_be_smt_lib_text():
    system = nestrel.Constrained()
    system.declare("f", ["Int"], "Int")
    with pytest.raises(nestrel.ParseError) as caught:
        system.parse_term("(f\n  1) 2")
    assert (caught.value.line, caught.value.column) == (2, 6)
    system.add_rule(system.term("f", system.term("n")), *map(system.parse_term, ["(f (- n 1))", "(> n 0)"]))
    assert system.build().is_same(Problem.parse("SIGNATURE f RULES f(k) -> f(k - 1) [k > 0]", "ctrs"))


def test_a_term_serves_only_its_own_system():
    first, second = nestrel.Rewriting(), nestrel.Rewriting()
    native, foreign = first.term("a"), second.term("b")
    with pytest.raises(nestrel.ArgumentError, match="another system"):
        first.add_rule(native, native, joins=[(native, foreign)])
    assert first.build().prove().verdict == "YES"


def test_equiv_and_translate_are_those_of_the_command():
    outcome = nestrel.equiv(REFERENCE, CLASS / "submission-04.c", "largest", assume=ASSUMPTION)
    assert outcome.proof() == command("equiv", REFERENCE, CLASS / "submission-04.c", *QUESTION)
    assert outcome.witness.line == 5 and "largest(" in outcome.witness.call
    converted = command("convert", REFERENCE, "--function", "largest", "--to", "ari")
    assert nestrel.translate(REFERENCE).to_text("ari") == converted


def test_the_question_about_c_functions_counts():
    reference = Source("int f(int x) { return x + 1 > x; }")
    other = Source(b'/* \xe9 */\n#include "one.h"\nint f(int x) { return ONE; }', includes={"one.h": "#define ONE 1\n"})
    assert nestrel.equiv(reference, other, "f").verdict == "YES"
    assert nestrel.equiv(reference, other, "f", int_model="wrap", assume="x < 5").verdict == "YES"
    witness = nestrel.equiv(reference, other, "f", int_model="wrap").witness
    assert str(2**31 - 1) in witness.call and "0" in witness.expected and "1" in witness.actual
    unsupported = Source("int f(int x) { long double y = x; return y; }")
    assert "long double" in nestrel.equiv(reference, unsupported, "f").remarks[0]
    with pytest.raises(nestrel.ArgumentError, match="no input"):
        nestrel.equiv(reference, other, "f", assume="x != x")


def test_an_edge_gives_a_finding_until_it_is_ignored():
    pair = Source("int f(int x) { return x; }"), Source("int f(int x) { return x + 1 - 1; }")
    strict = nestrel.equiv(*pair, "f", ignore="null")
    assert strict.verdict == "NO" and strict.finding.startswith("right, except")
    for waived in "overflow", ["null", "overflow"], "all":
        assert nestrel.equiv(*pair, "f", ignore=waived).verdict == "YES"
    assert nestrel.compare(*pair, "f", ignore="all").question.ignore == typing.get_args(Edge)
    with pytest.raises(nestrel.ArgumentError, match="is no edge"):
        nestrel.compare(*pair, "f", ignore="overflw")
    assert Problem.parse("(RULES a -> b)", "trs").prove().finding is None

    for waived, verdict in ((), "NO"), ("overflow", "YES"):
        grading = nestrel.Grading(pair[0], "f", ignore=waived, timeout=None)
        grading.add(pair[1])
        grading.run()
        (grade,) = grading.grades()
        assert (grade.verdict, grade.finding) == (verdict, grading.outcome(0).finding)


def test_a_program_has_folders_macros_and_several_files(tmp_path):
    main, part = "#include <part.h>\nint g(int x) { return part(x); }", "int part(int x) { return x / PARTS; }"
    (tmp_path / "headers").mkdir()
    for name, text in ("main.c", main), ("part.c", part), ("headers/part.h", "int part(int);"):
        (tmp_path / name).write_text(text)
    reference = Source("int f(int x) { return x / 4; }")
    for parts, verdict in (4, "YES"), (5, "NO"):
        define = f"PARTS={parts}"
        for other in [
            Source(main, headers={"part.h": "int part(int);"}, define=[define], link=[Source(part)]),
            Source.load(tmp_path / "main.c", tmp_path / "part.c", include_folders=tmp_path / "headers", define=define),
        ]:
            assert nestrel.equiv(reference, other, "f", other_function="g").verdict == verdict


def test_a_question_reads_back():
    source = Source("int f(int x) { return x; } int g(int x) { return x; }")
    assert nestrel.compare(source, source, "f").question == nestrel.Question("f", None, "c", (), None, "compiled")
    asked = nestrel.Question("f", "x > 0", "unbounded", ("overflow", "bad-input"), "g", "lenient")
    assert nestrel.compare(source, source, **vars(asked)).question == asked


def test_grades_are_those_of_the_command(tmp_path):
    files, heard = [CLASS / f"{name}.c" for name in ("submission-03", "submission-04", "submission-07")], []
    command("grade", REFERENCE, *files, *QUESTION, "--report", tmp_path / "grades.csv")
    grading = nestrel.Grading(REFERENCE, "largest", assume=ASSUMPTION, timeout=None)
    for submission in [*files, "missing.c", Source(files[0].read_bytes(), file="copy.c")]:
        grading.add(submission)
    assert grading.grades()[0].verdict == "UNGRADED" and grading.outcome(0) is None
    with pytest.raises(ZeroDivisionError):
        grading.run(progress=lambda finished, total: 1 / 0)
    grading.run(jobs=2, progress=lambda *counts: heard.append(counts))

    def untimed(report):
        return [row[:-3] + row[-2:] for row in csv.reader(io.StringIO(report))]

    assert untimed(grading.report("csv"))[:4] == untimed((tmp_path / "grades.csv").read_text())
    grades = grading.grades()
    assert [grade.verdict for grade in grades] == ["NO", "NO", "ERROR", "ERROR", "NO"]
    assert grades[1].witness == grading.outcome(1).witness and grades[4].same_as == str(files[0])
    assert heard[-1] == (5, 5) and grading.warnings == ()
    with pytest.raises(nestrel.ParseError) as caught:
        grading.outcome(2)
    assert caught.value.line == 4


def test_a_grading_says_how_far_it_is():
    grading = nestrel.Grading(Source("int f(int x) { return x; }"), "f")
    grading.add(Source("int f(int x) { return 0; }", file="zero.c"))
    grading.add_unreadable("lost.c", "the upload failed")
    assert (grading.progress, grading.is_complete) == ((1, 2), False)
    grading.run()
    assert (grading.progress, grading.is_complete) == ((2, 2), True)
    assert [grading.name(row) for row in range(2)] == ["zero.c", "lost.c"]
    with pytest.raises(nestrel.FileError, match="the upload failed"):
        grading.outcome(1)


def test_a_formula_holds_or_has_a_model():
    assert nestrel.check_formula("(=> (> x 0) (>= x 1))") == nestrel.Validity("YES", {})
    refuted = nestrel.check_formula("(=> (= (+ x y) 1000) (distinct (- x y) 2))")
    assert refuted == nestrel.Validity("NO", {"x": "501", "y": "499"})
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(refuted)
    with pytest.raises(nestrel.ParseError, match=":1:2: "):
        nestrel.check_formula("(+ x 1)")
    with nestrel.Context(timeout=0), pytest.raises(nestrel.DeadlineError):
        nestrel.check_formula("true")


COUNTDOWN = "SIGNATURE f RULES f(x, y) -> f(x - 1, y + 1) [x > y] QUERY termination"


def test_a_certificate_gives_its_queries_unless_it_is_rejected():
    certificate = Problem.parse(COUNTDOWN, "ctrs").prove().certificate()
    script = nestrel.certificate_queries(certificate)
    assert script.count("(check-sat)") == script.count("(reset)") > 0
    with pytest.raises(nestrel.InvalidWitnessError):
        nestrel.certificate_queries(certificate.replace('"YES"', '"NO"'))


def test_a_lack_of_memory_is_a_stop_reason():
    problem = Problem.parse(COUNTDOWN, "ctrs")
    with nestrel.Context(max_memory_bytes=1 << 20):
        assert problem.prove().stop_reason == "memory_limit"
    assert problem.prove().stop_reason == "decided"


def test_an_exercise_gives_the_marks_of_the_command_line(tmp_path):
    folder = Path("examples/grading/pass-mark")
    command("grade", folder / "exercise.toml", folder / "class", "--report", tmp_path / "grades.json")
    rows = json.loads((tmp_path / "grades.json").read_text())["submissions"]
    exercise = nestrel.Exercise.load(folder / "exercise.toml")
    assert exercise.question.ignore_prompts
    assert "int points[n]" in exercise.question.input
    grading = nestrel.Grading.of_exercise(exercise)
    for row in rows:
        grading.add(exercise.load_submission(row["name"]))
    assert grading.mark(0) is None
    grading.run()
    assert [grading.mark(index) for index in range(len(rows))] == [row["mark"] for row in rows]
    assert json.loads(grading.feedback(0, "gradescope"))["score"] == rows[0]["mark"]


def test_a_description_and_prompts_narrow_the_question():
    read = '#include <stdio.h>\nint main(void) { int n; %s scanf("%%d", &n); printf("%%d", %s); return 0; }'
    reference, other = Source(read % ("", "n < 0 ? -n : n")), Source(read % ('printf("Number: ");', "n"))
    for described, ignores, verdict in [
        ("int n: n > 0", True, "YES"),
        ("int n", True, "NO"),
        ("int n: n > 0", False, "NO"),
    ]:
        assert nestrel.equiv(reference, other, "main", input=described, ignore_prompts=ignores).verdict == verdict
    grading = nestrel.Grading(reference, "main", input="int n: n > 0")
    grading.add_test("negative", "-1\n")
    assert "negative" in grading.warnings[0]
    grading.set_mark("wrong", 0.5)
    grading.add(other)
    grading.run()
    assert grading.mark(0) == 0.5


def test_a_witness_has_its_bytes_and_a_class_its_advice():
    echo = "#include <stdio.h>\nint main(void) { if (getchar() == 200) putchar(%d); return 0; }"
    read, expected, actual = nestrel.equiv(Source(echo % 254), Source(echo % 255), "main").streams
    assert (read[:1], expected, actual) == (b"\xc8", b"\xfe", b"\xff")
    grading = nestrel.Grading(Source("int f(int n) { return n > 0; }"), "f")
    for number in (1, 2, 3):
        grading.add(Source(f"int f(int n) {{ return n > 0 ? 1 : {number}; }}"))
    grading.run()
    assert "n > 0" in grading.advice[0]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("itrs", "(VAR x) (RULES f(x) -> f(x SIGN 1) :|: x > 0)"),
        ("koat", "(STARTTERM (FUNCTIONSYMBOLS f)) (VAR x) (RULES f(x) -> Com_1(f(x SIGN 1)) :|: x > 0)"),
        ("lctrs", "f :: Int -> Int\nf(x) -> f(x SIGN 1) | x > 0\n"),
        (
            "smt2",
            """(declare-sort Loc 0) (declare-const a Loc)
            (define-fun cfg_init ((pc Loc) (src Loc) (rel Bool)) Bool (and (= pc src) rel))
            (define-fun cfg_trans2 ((p Loc) (s Loc) (q Loc) (d Loc) (r Bool)) Bool (and (= p s) (= q d) r))
            (define-fun init_main ((pc Loc) (x Int)) Bool (cfg_init pc a true))
            (define-fun next_main ((pc Loc) (x Int) (pc1 Loc) (y Int)) Bool
              (or (cfg_trans2 pc a pc1 a (and (> x 0) (= y (SIGN x 1))))))""",
        ),
    ],
)
def test_integer_programs_of_other_tools_count_down_but_not_up(format, text):
    assert [Problem.parse(text.replace("SIGN", sign), format).prove().verdict for sign in "-+"] == ["YES", "NO"]
