//! Reading and writing definitions, words and drawings.

use std::collections::BTreeSet;

use nestrel::format::{ats, dot};
use nestrel::nwa::{Alphabet, Automaton, Builder, Kind, Lasso, Letter, Run, StackTop, State};
use nestrel::{Context, ErrorKind, Result};

use crate::script::{BALANCED, finite, printed, run_under, written};
use crate::support::model::{Model, alphabet_of};
use crate::support::random::for_each_case;

const AWKWARD: [&str; 27] = [
    "",
    "_",
    "0",
    "q0",
    "q1",
    "q01",
    "q1_1",
    "q2_2",
    "q999999999999",
    "q500",
    "9th",
    "return",
    "states",
    "a b",
    "\"",
    "\\",
    "\\n",
    "\n",
    "\r\t\u{8}\u{c}",
    "\0",
    "'",
    "// c",
    "/*",
    "}",
    "a<",
    "größe ⊥",
    "\u{feff}",
];

fn read(text: impl AsRef<[u8]>, alphabet: Option<&Alphabet>) -> Result<Vec<(String, Automaton)>> {
    ats::read_automata(text.as_ref(), "test.ats", alphabet, &Context::new())
}

/// Everything but the names of states and the numbers of letters.
fn content(automaton: &Automaton) -> impl PartialEq + std::fmt::Debug {
    let (model, alphabet) = (Model::of(automaton), automaton.alphabet());
    let spell = |letter| (alphabet.name(letter).unwrap(), alphabet.kind(letter).unwrap());
    let letters: BTreeSet<_> = alphabet.letters().map(|entry| spell(entry.0)).collect();
    let transitions: BTreeSet<_> = model
        .transitions
        .iter()
        .map(|step| (step.source, step.top, spell(step.letter), step.target))
        .collect();
    (letters, model.initial, model.is_final, transitions)
}

#[test]
fn random_automata_with_awkward_names_read_back_whole() {
    for_each_case(150, |case| {
        case.alphabet = Alphabet::new();
        for kind in [Kind::Return, Kind::Internal, Kind::Call, Kind::Return, Kind::Internal] {
            case.alphabet.intern(case.random.choice(AWKWARD).unwrap(), kind)?;
        }
        let (model, mut builder) = (case.model(7), Builder::new(&case.alphabet));
        for &is_final in &model.is_final {
            let state = match case.random.choice(AWKWARD).filter(|_| case.random.u8(..3) > 0) {
                Some(name) => builder.add_named_state(name)?,
                None => builder.add_state()?,
            };
            builder.set_final(state, is_final)?;
            builder.set_initial(state, model.initial.contains(&state))?;
        }
        builder.add_transitions(&model.transitions)?;
        let original = builder.build(&case.context)?;

        let (name, copy) = read(written(&original, "nwa"), None)?.remove(0);
        assert_eq!((name.as_str(), content(&copy)), ("nwa", content(&original)));
        let mut seen = BTreeSet::new();
        for state in original.states() {
            if let Some(name) = original.state_name(state).filter(|&name| seen.insert(name)) {
                assert_eq!(copy.state_name(state), Some(name));
            }
        }
        Ok(())
    });
}

#[test]
fn a_definition_is_written_in_the_long_form() -> Result<()> {
    let alphabet = alphabet_of("a c< >return");
    let mut builder = Builder::new(&alphabet);
    let (first, second) = (builder.add_state()?, builder.add_named_state("_")?);
    builder.set_initial(first, true)?;
    builder.add_return(first, StackTop::BOTTOM, Letter(2), second)?;
    builder.add_return(first, second, Letter(2), first)?;
    let expected = r#"NestedWordAutomaton A = (
  callAlphabet = {c},
  internalAlphabet = {a},
  returnAlphabet = {"return"},
  states = {q0 "_"},
  initialStates = {q0},
  finalStates = {},
  callTransitions = {},
  internalTransitions = {},
  returnTransitions = {
    (q0 "_" "return" q0)
    (q0 _ "return" "_")
  }
);
"#;
    let automaton = builder.build(&Context::new())?;
    assert_eq!(written(&automaton, "A"), expected);
    for name in ["", "a b", "7", "while"] {
        let refusal = ats::write_automaton(&automaton, name, &mut Vec::new(), &Context::new()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::InvalidArgument);
    }
    Ok(())
}

#[test]
fn numbered_states_are_told_apart_in_any_order() -> Result<()> {
    let mut names: Vec<_> =
        (0..400).flat_map(|n| [format!("s{}", n * n), format!("s0{n}"), format!("t{n}")]).collect();
    names.extend(["s".into(), "s1x".into(), "s18446744073709551617".into()]);
    for seed in 0..10 {
        fastrand::Rng::with_seed(seed).shuffle(&mut names);
        let chain: String = names.windows(2).map(|pair| format!("({} a {})", pair[0], pair[1])).collect();
        let (_, automaton) = read(finite("A", &names.join(" "), "", &chain), None)?.remove(0);
        let steps = automaton.transitions(Kind::Internal).map(|step| (step.source.0, step.target.0));
        assert!(steps.eq((1..names.len() as u32).map(|id| (id - 1, id))));
    }
    Ok(())
}

#[test]
fn the_later_definition_counts_and_statements_are_passed_over() -> Result<()> {
    let [old, other, new] =
        [("A", "p"), ("B", "p"), ("A", "p q")].map(|(name, states)| finite(name, states, "", ""));
    let automata =
        read(format!("{old} parseAutomata(\"none\"); if (false) {{ {other} }} unknown([a]); {new}"), None)?;
    let sizes: Vec<_> =
        automata.iter().map(|(name, automaton)| (name.as_str(), automaton.state_count())).collect();
    assert_eq!(sizes, [("B", 1), ("A", 2)]);
    Ok(())
}

#[test]
fn automata_share_an_alphabet_just_if_they_have_the_same_letters() -> Result<()> {
    let text = ["a b", "b \"a\" b", "a"].map(|letters| {
        finite(&format!("A{}", letters.len()), "p", "", "").replace("{a b}", &format!("{{{letters}}}"))
    });
    let automata = read(text.concat(), None)?;
    automata[0].1.alphabet().intern("new", Kind::Call)?;
    assert_eq!([0, 1, 2].map(|index| automata[index].1.alphabet().len()), [3, 3, 1]);

    let given = alphabet_of("z b");
    let (_, automaton) = read(finite("A", "p", "", "(p b p)"), Some(&given))?.remove(0);
    assert_eq!(given.len(), 3);
    assert_eq!(automaton.transitions(Kind::Internal).next().unwrap().letter, Letter(1));
    Ok(())
}

#[test]
fn epsilon_transitions_are_printed_and_count_in_operations() {
    let text = BALANCED.replace("\n);", ", epsilonTransitions = {(top inside)});");
    let once = printed(format!("{text} print(balanced);"));
    assert!(once.starts_with("EpsilonNestedWordAutomaton balanced = ("));
    assert!(once.ends_with("  },\n  epsilonTransitions = {\n    (top inside)\n  }\n);\n"));
    assert_eq!(printed(format!("{once} print(balanced);")), once);
    let checks =
        "NestedWordAutomaton plain = balanced; print(accepts(plain, [c< >r a]), accepts(plain, [a c< >r]));";
    let text = text.replace("finalStates = {top}", "finalStates = {inside}");
    assert_eq!(printed(format!("{text} {checks}")), "true\ntrue\n");
    assert_eq!(read(text, None).unwrap()[0].1.initial_states().len(), 2);
}

#[test]
fn line_ends_marks_and_legacy_comments_change_neither_results_nor_places() {
    let clean =
        format!("// größe\n{BALANCED}/* two\nlines */ print(balanced);\n\n\t/* ä */ assert(false); // end");
    let latin1: Vec<u8> = clean.chars().map(|character| character as u8).collect();
    let expected = printed(format!("{BALANCED} print(balanced);"));
    let variants =
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}"), clean];
    for text in variants.map(String::into_bytes).into_iter().chain([latin1]) {
        let (out, report) = run_under(text, &Context::new()).unwrap();
        assert_eq!(out, expected);
        assert_eq!(report.failures[0].place.to_string(), "test.ats:12:10");
    }
}

#[test]
fn runs_and_lassos_are_written_as_literals() -> Result<()> {
    let (context, alphabet) = (Context::new(), alphabet_of("f< x:=\"1\" >if"));
    let run = |length| {
        Run::new(&alphabet, (0..length).map(Letter).collect(), vec![State(0); length as usize + 1], &context)
    };
    let (mut word, mut lasso) = (Vec::new(), Vec::new());
    ats::write_run(&run(3)?, &mut word, &context)?;
    ats::write_lasso(&Lasso::new(run(0)?, run(1)?), &mut lasso, &context)?;
    for (text, expected) in [(word, r#"[f< "x:=\"1\"" >"if"]"#), (lasso, "[, f<]")] {
        assert_eq!(text, expected.as_bytes());
        assert_eq!(printed(format!("print({expected});")).trim_end(), expected);
    }
    Ok(())
}

#[test]
fn a_drawing_keeps_names_as_text() -> Result<()> {
    let text = r#"NestedWordAutomaton A = (callAlphabet = {c}, internalAlphabet = {"\"]; x [\\N&lt;\n\t"},
        returnAlphabet = {r}, states = {p q}, initialStates = {p}, finalStates = {q}, callTransitions = {(p c q)},
        internalTransitions = {(q "\"]; x [\\N&lt;\n\t" q)}, returnTransitions = {(q p r p) (q _ r q)});"#;
    let mut drawing = Vec::new();
    dot::write_automaton(&read(text, None)?[0].1, "a\"b", &mut drawing, &Context::new())?;
    let expected = r#"digraph "a\"b" {
  rankdir=LR;
  0 [label="p"];
  1 [label="q", peripheries=2];
  start0 [shape=point];
  start0 -> 0;
  1 -> 1 [label="\"]; x [\\N&amp;lt;\n\\t"];
  0 -> 1 [label="c<", style=dashed];
  1 -> 0 [label=">r / p", style=dotted];
  1 -> 1 [label=">r / ⊥", style=dotted];
}
"#;
    assert_eq!(String::from_utf8(drawing).unwrap(), expected);
    Ok(())
}
