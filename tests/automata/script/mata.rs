//! Mata's format.

use fastrand::Rng;
use nestrel::format::{mata, read_automata, unite_alphabets};
use nestrel::nwa::{Automaton, Builder, Kind, Semantics, State};
use nestrel::{Context, ErrorKind, Result};

use super::{assert_placed, call_free_model, for_each_script_case};
use crate::support::model::{Model, alphabet_of, word};
use crate::support::simulator::Machine;

fn read(text: &str) -> Result<Automaton> {
    Ok(mata::read_automata(text.as_bytes(), "test.mata", &Context::new())?.remove(0).1)
}

fn written(automaton: &Automaton) -> Result<String> {
    let mut text = Vec::new();
    mata::write_automaton(automaton, &mut text, &Context::new())?;
    Ok(String::from_utf8(text).unwrap())
}

#[test]
fn explicit_automata_read_back_with_their_ids() {
    for_each_script_case(20, |case| {
        let automaton = call_free_model(case).build();
        let (model, copy) = (Model::of(&automaton), Model::of(&read(&written(&automaton).unwrap()).unwrap()));
        assert_eq!(
            (copy.initial, copy.is_final, copy.transitions),
            (model.initial, model.is_final, model.transitions)
        );
    });
}

#[test]
fn any_name_without_a_line_break_reads_back() -> Result<()> {
    let names = ["", "a b", "#x", "%Final", "@NFA", "(p,q)", "\\true", "\"", "a\\", "é", "!", "t"];
    let mut builder = Builder::new(&Default::default());
    for name in names {
        let (state, letter) =
            (builder.add_named_state(name)?, builder.alphabet().intern(name, Kind::Internal)?);
        builder.set_final(state, true).and_then(|()| builder.add_internal(state, letter, State(0)))?;
    }
    let copy = read(&written(&builder.build(&Context::new())?)?)?;
    assert!(copy.states().filter_map(|state| copy.state_name(state)).eq(names));
    assert!(
        copy.alphabet().letters().map(|letter| letter.1).eq(names) && copy.transition_count() == names.len()
    );
    builder.add_named_state("two\nlines")?;
    assert!(written(&builder.build(&Context::new())?).unwrap_err().message().contains("line break"));
    assert!(written(&Model::parse(&alphabet_of("c<"), &[0], &[], "0 c< 0").build()).is_err());
    Ok(())
}

/// A formula over three bits, and its truth table.
fn formula(random: &mut Rng, depth: u32) -> (String, u8) {
    let choice = if depth == 0 { random.usize(..4) } else { random.usize(3..7) };
    let mut operand = || formula(random, depth - 1);
    match choice {
        0..3 => (format!("a{choice}"), [0xaa, 0xcc, 0xf0][choice]),
        3 => [("\\true".into(), 0xff), ("\\false".into(), 0)][usize::from(depth > 0)].clone(),
        4 => Some(operand()).map(|(text, table)| (format!("!{text}"), !table)).unwrap(),
        _ => {
            let [first, second, third] = [(); 3].map(|()| operand());
            (format!("({} | {}&{})", first.0, second.0, third.0), first.1 | second.1 & third.1)
        }
    }
}

#[test]
fn a_label_over_bits_reads_the_valuations_that_satisfy_it() -> Result<()> {
    let (context, mut random) = (Context::new(), Rng::with_seed(1));
    // Each state has one transition, on the valuation that is its number.
    let literal = |valuation: usize, bit: usize| format!("{}a{bit}", ["!", ""][valuation >> bit & 1]);
    let lines = (0..8)
        .map(|it| format!("v{it} {} & {} & {} v{it}\n", literal(it, 0), literal(it, 1), literal(it, 2)));
    let valuations = read(&format!("@NFA-bits\n{}", lines.collect::<String>()))?;
    for _ in 0..60 {
        let labels = [(); 3].map(|()| formula(&mut random, 3));
        let lines =
            labels.iter().enumerate().map(|(state, label)| format!("q{state} {} q{state}\n", label.0));
        let automaton = read(&format!("@NFA-bits\n{}", lines.collect::<String>()))?;
        for automaton in [read(&written(&automaton)?)?, automaton] {
            let [united, probe] = unite_alphabets(&automaton, &valuations, &context)?;
            let mut tables = [0u8; 3];
            for taken in united.transitions(Kind::Internal) {
                let valuation =
                    probe.transitions(Kind::Internal).find(|it| it.letter == taken.letter).unwrap().source;
                tables[taken.source.0 as usize] |= 1 << valuation.0;
            }
            assert_eq!(tables, labels.each_ref().map(|label| label.1), "{labels:?}");
        }
    }
    Ok(())
}

#[test]
fn keys_comments_and_continued_lines() -> Result<()> {
    let text = "\u{feff}# two\r\n@NFA\r\np a \\\r\n q # joined\r\nq e r\r\nr b r\r\n%Epsilon e\r\n%Initial p | x\r\n\
                %Final !p & !q\r\n%Alphabet a b c\r\n\r\n@NFA-explicit\r\n%Initial\r\n%Final \\true\r\np & p";
    let automata = read_automata(text.as_bytes(), "two.txt", &Context::new())?;
    assert!(automata.iter().map(|entry| &entry.0).eq(["two", "two_2"]));
    let (model, other) = (Model::of(&automata[0].1), Model::of(&automata[1].1));
    for (text, is_accepted) in [("", true), ("a", true), ("a b b", true), ("b", false), ("a c", false)] {
        assert_eq!(model.accepts(&word(&model.alphabet, text), Semantics::Open), is_accepted, "{text}");
    }
    assert_eq!((model.alphabet.len(), other.initial.len(), other.is_final), (3, 0, vec![true]));
    Ok(())
}

#[test]
fn faults_are_refused_at_their_place() {
    for (text, cause) in [
        ("§", "expected a line `@NFA-explicit`"),
        ("§@AFA-bits\nq0 a1 & q1", "expected a line `@NFA-explicit`"),
        ("@NFA-explicit\np a q\n§@NFA-intervals", "expected a line `@NFA-explicit`"),
        ("@NFA-explicit\n§p q", "`source label target`"),
        ("@NFA-explicit\np §a b q", "one letter"),
        ("@NFA-explicit\n§%Alias a b", "unknown key `%Alias`"),
        ("@NFA-explicit\n%Alphabet-auto §a", "takes no value"),
        ("@NFA-explicit\n%Initial p §& q", "expected states"),
        ("@NFA-explicit\n%Final !p §| !q", "expected states"),
        ("@NFA-explicit\n%Final !p §q", "expected states"),
        ("@NFA-explicit\n%States-enum p\np a §q", "the state `q` is not among"),
        ("@NFA-explicit\np §b p\n%Alphabet-enum a", "the letter `b` is not among"),
        ("@NFA-explicit\np §\"a q\nq \" p", "no end"),
        ("@NFA-explicit\np §\\min q", "a backslash"),
        ("@NFA-bits\np a1 q\np §a1 & q", "not a Boolean formula"),
        ("@NFA-bits\np §a1 a2 q", "not a Boolean formula"),
        ("@NFA-bits\np (a1 & a2§)", "expected a state"),
        ("@NFA-bits\np §true q", "write `\\true`"),
        ("@NFA-bits\n§%Epsilon a1", "only with explicit letters"),
    ] {
        assert_placed(text, ErrorKind::Parse, cause, read);
    }
    let deep = format!("@NFA-bits\np §{}a{} q", "(".repeat(101), ")".repeat(101));
    assert_placed(&deep, ErrorKind::InputLimit, "nest at most", read);
}
