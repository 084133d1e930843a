"""AutomataScript."""

import io

import pytest
from support import Model, command, language

import nestrel

EXAMPLE = "examples/scripts/refinement.ats"


def test_automata_read_back(tmp_path):
    model = Model.random(3)
    path = tmp_path / "two automata é.ats"
    path.write_text(model.build().to_ats("first") + model.build().to_ats(), encoding="utf-8-sig", newline="\r\n")
    shared = nestrel.Alphabet(["earlier"])
    read = nestrel.load_ats(path, alphabet=shared)
    assert list(read) == ["first", "A"] and len(shared) == 5 and "earlier" in read["A"].alphabet
    assert set(read["A"].transitions()) == set(model.moves) and language(read["first"]) == model.language()


def test_the_writers_and_a_script_print_what_the_command_prints(capsys):
    program = nestrel.load_ats(EXAMPLE)["program"]
    assert program.to_dot("program") == command("convert", EXAMPLE, "--automaton", "program", "--to", "dot")
    assert program.to_ats("program") == command("convert", EXAMPLE, "--automaton", "program", "--to", "ats")
    report = nestrel.Script.load(EXAMPLE).run()
    assert capsys.readouterr().out == command("ats", EXAMPLE)
    assert (report.held, report.failed, report.failures) == (3, 0, ())


def test_the_report_has_places_and_figures():
    definition = Model.random(3).build().to_ats().replace("\n", " ")
    script = nestrel.Script.parse(definition + "\nfor (int i = 0; i < 2; i++) {\n  assert(isEmpty(A));\n}")
    report = script.run()
    assert (report.held, report.failed, report.failures) == (0, 2, (nestrel.ScriptReport.Failure(3, 3, 2),))
    (operation,) = report.operations
    assert (operation.name, operation.line, operation.column, operation.calls) == ("isEmpty", 3, 10, 2)
    assert operation.seconds > 0 and script.warnings == ()
    assert len(nestrel.Script.parse("// nothing").warnings) == 1


def test_output_survives_being_cut_inside_characters_and_its_failure_comes_out():
    script, output = nestrel.Script.parse(f'print("{"€" * 9000}");'), io.StringIO()
    script.run(output)
    assert output.getvalue() == "€" * 9000 + "\n"
    output.close()
    with pytest.raises(ValueError, match="closed file"):
        script.run(output)
