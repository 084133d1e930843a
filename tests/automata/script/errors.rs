//! Each error names its cause and its place.

use nestrel::script::Script;
use nestrel::{Context, ErrorKind};

use crate::script::{BALANCED, error_under, finite, run_under};

/// `§` marks the place of the error.
#[track_caller]
fn assert_error(marked: &str, kind: ErrorKind, cause: &str) {
    let before = marked.split_once('§').expect("a marked place").0;
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = error_under(marked.replace('§', ""), &Context::new());
    assert_eq!((error.to_string(), error.kind()), (format!("test.ats:{line}:{column}: {cause}"), kind));
}

#[test]
fn malformed_statements() {
    for (text, cause) in [
        ("print(1)§", "expected `;`, found the end of the file"),
        ("print(1 §2);", "expected `,` or `)`, found `2`"),
        ("print(\"é\", §);", "expected an expression, found `)`"),
        ("print(§\"a);\nprint(\"b\");", "this string is not closed on its line"),
        ("print(\"a§\\q\");", "unknown escape; write a backslash as `\\\\`"),
        ("int i = 1 §/* open", "expected `;`, found a comment that is never closed"),
        (
            "print(§“a”);",
            "expected an expression, found the character U+201C, which can stand only in quotes",
        ),
        ("print(§2147483648);", "this number does not fit in 32 bits"),
        ("print([a §7]);", "a bare name needs a letter; write \"7\" in quotes"),
        ("print([a >§]);", "expected a letter, found `]`"),
        ("print([a, b§, c]);", "expected `]`, found `,`"),
        ("int i§;", "expected `=` and an initial value for `i`, found `;`"),
        ("int §while = 1;", "expected a name, found `while`"),
        ("§bool b = true;", "unknown type `bool`; the nearest is `boolean`"),
        ("int i = 0; §i == 1;", "expected a statement, found a value that is not used"),
        ("if (true) §print(1);", "expected `{`, found `print`"),
        ("while (true) {\n§", "expected `}`, found the end of the file"),
        ("parseAutomata(§other);", "expected a file name in quotes, found `other`"),
    ] {
        assert_error(text, ErrorKind::Parse, cause);
    }
}

#[test]
fn malformed_bodies() {
    for (right, wrong, cause) in [
        ("callAlphabet", "§calAlphabet", "expected `callAlphabet` or `alphabet`, found `calAlphabet`"),
        ("initialStates", "§finalStates", "expected `initialStates`, found `finalStates`"),
        ("{top inside}", "{top inside §\"top\"}", "the state `top` is declared twice"),
        ("{top inside}", "{top§, inside}", "expected a state or `}`, found `,`"),
        ("{top inside}", "{top §_}", "a bare name needs a letter; write \"_\" in quotes"),
        ("finalStates = {top}", "finalStates = {§end}", "the state `end` is not declared"),
        ("(inside a inside)", "(inside a §out)", "the state `out` is not declared"),
        ("(inside a inside)", "(inside §c top)", "the internal letter `c` is not declared"),
        ("(inside a inside)", "§(inside a)", "this transition must have the form `(source letter target)`"),
        (
            "(inside a inside)",
            "§(top _ a top)",
            "this transition must have the form `(source letter target)`",
        ),
        ("(inside a inside)", "§inside", "expected `(source letter target)` or `}`, found `inside`"),
        (
            "(inside top r top)",
            "§(top r top)",
            "this transition must have the form `(source caller letter target)`",
        ),
        ("(inside top r top)", "(top §_x r top)", "the state `_x` is not declared"),
    ] {
        assert_error(&BALANCED.replace(right, wrong), ErrorKind::Parse, cause);
    }
}

#[test]
fn names_and_types() {
    for (text, cause) in [
        ("§Assert(true);", "unknown operation `Assert`; the nearest is `assert`"),
        ("§removeDeadEnd(balanced);", "unknown operation `removeDeadEnd`; the nearest is `removeDeadEnds`"),
        (
            "§buchiDiference(balanced);",
            "unknown operation `buchiDiference`; the nearest is `buchiDifference`",
        ),
        (
            "§buchiDeterminize(balanced);",
            "unknown operation `buchiDeterminize`; the manual of scripts lists those that Nestrel has",
        ),
        (
            "§buchiComplementNCSB();",
            "`buchiComplementNCSB` takes 1 argument (NestedWordAutomaton) or 2 arguments (NestedWordAutomaton, boolean), not 0",
        ),
        ("print(§balnced);", "unknown name `balnced`; the nearest is `balanced`"),
        ("if (true) { int i = 0; } §i++;", "unknown name `i`; the nearest is `balanced`"),
        ("§isEmpty();", "`isEmpty` takes 1 argument (NestedWordAutomaton), not 0"),
        ("accepts(balanced, §[a, a]);", "expected a value of type NestedWord, found NestedLassoWord"),
        ("assert(§1);", "expected a value of type boolean, found int"),
        ("while (§\"\") {}", "expected a value of type boolean, found String"),
        ("int i = 0; i += §\"x\";", "expected a value of type int, found String"),
        ("print(1 §&& true);", "expected a value of type boolean, found int"),
        ("print(true §< false);", "`<` cannot combine boolean and boolean"),
        ("print(balanced §== balanced);", "`==` cannot combine NestedWordAutomaton and NestedWordAutomaton"),
        ("print(§print(1));", "`print` has no value, and must be a statement of its own"),
        ("§break;", "`break` must be inside a loop"),
        (
            "print(§incrementalInclusion(balanced));",
            "an IncrementalInclusion cannot be printed; print its `getRemainder`",
        ),
    ] {
        assert_error(&format!("{BALANCED}{text}"), ErrorKind::Parse, cause);
    }
    let epsilon = format!("{BALANCED}EpsilonNestedWordAutomaton E = §balanced;");
    let cause = "expected a value of type EpsilonNestedWordAutomaton, found NestedWordAutomaton";
    assert_error(&epsilon, ErrorKind::Parse, cause);
}

#[test]
fn what_ultimate_and_java_read_differently_is_refused() {
    let assignment = "an assignment must be a statement of its own; to compare, write `==`";
    let hiding = |name| {
        format!(
            "`{name}` is already declared outside this block; choose another name, or leave out the type to assign to it"
        )
    };
    for (text, cause) in [
        ("boolean b = false; assert(§b = true);", assignment),
        ("int i = 0, j = 1; i = §j = 2;", assignment),
        ("int i = 3; while ((§i -= 1) > 0) {}", assignment),
        ("int i = 1; i += §2 * i++;", "the right side of `+=` must not change `i`"),
        ("int x = 1; if (true) { int §x = 2; } assert(x == 1);", &hiding("x")),
        ("for (int i = 0; i < 2; i++) { for (int §i = 0; i < 2; i++) {} }", &hiding("i")),
        ("if (true) { NestedWordAutomaton §balanced = complement(balanced); }", &hiding("balanced")),
    ] {
        assert_error(&format!("{BALANCED}{text}"), ErrorKind::Parse, cause);
    }
}

#[test]
fn no_operation_with_another_meaning_is_suggested() {
    for name in ["buchiUnion", "buchiIsUniversal", "isNonEmpty", "notEmpty"] {
        let cause = format!("unknown operation `{name}`; the manual of scripts lists those that Nestrel has");
        assert_error(&format!("§{name}(1);"), ErrorKind::Parse, &cause);
    }
}

#[test]
fn failing_operations() {
    use ErrorKind::*;
    let definitions = BALANCED.to_owned() + &finite("none", "p", "", "");
    for (text, kind, cause) in [
        ("print(1 §/ 0);", InvalidArgument, "division by zero"),
        ("§accepts(balanced, [c< r]);", InvalidId, "the automaton has no internal letter `r`"),
        ("§buchiAccepts(balanced, [c<, b]);", InvalidId, "the automaton has no internal letter `b`"),
        (
            "§union(balanced, none);",
            AlphabetMismatch,
            "the alphabets differ: only the first operand has the call letter `c`",
        ),
        (
            "§length(getAcceptedWord(none));",
            InvalidArgument,
            "`length` was given null: the search for that word found none",
        ),
        ("§isDeadState(none, \"q\");", InvalidId, "the automaton has no state `q`"),
        ("§reduceWithBudget(none, -1);", InvalidArgument, "a budget cannot be negative"),
        (
            "§gameQuotient(none, \"fair\");",
            InvalidArgument,
            r#"a simulation is "direct", "buchiDirect" or "delayed", not "fair""#,
        ),
        (
            "String s = \"x\"; while (true) { §s += s; }",
            InputLimit,
            "a joined string holds at most 1048576 bytes",
        ),
    ] {
        assert_error(&format!("{definitions}{text}"), kind, cause);
    }
}

#[test]
fn other_encodings_are_named() {
    let message = |text: &[u8]| error_under(text, &Context::new()).to_string();
    assert_eq!(
        message(b"print([\"\xe4\"]);"),
        "test.ats:1:8: this string is not UTF-8; save the file as UTF-8"
    );
    assert_eq!(message(b"\xff\xfe;\0"), "test.ats:1:1: the file is in UTF-16; save it as UTF-8");
    assert_eq!(
        message(b"print(\xe4);"),
        "test.ats:1:7: expected an expression, found a byte that is not UTF-8"
    );
}

#[test]
fn an_error_keeps_what_happened_before_it() {
    let text = "assert(true); assert(false); print(1); print(1 / 0); print(2);";
    let (out, report) = run_under(text, &Context::new()).unwrap();
    assert_eq!((out.as_str(), report.assertions_held, report.assertions_failed()), ("1\n", 1, 1));
    assert!(report.error.is_some());
}

#[test]
fn a_damaged_script_is_read_or_refused_with_a_place() {
    let (clean, context) = (include_bytes!("../../../examples/scripts/refinement.ats"), Context::new());
    let mut random = fastrand::Rng::with_seed(0);
    let mut refused = 0;
    for _ in 0..3000 {
        let (mut text, at) = (clean.to_vec(), random.usize(..clean.len()));
        match random.u8(..3) {
            0 => text.truncate(at),
            1 => text[at] = *random.choice(b"\"\\/*(){}[],;=_<>0\r\n\xc3").unwrap(),
            _ => drop(text.drain(at..clean.len().min(at + random.usize(..20)))),
        }
        if let Err(error) = Script::parse(&text, "test.ats", &context) {
            assert!(error.place().is_some(), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 1500);
}
