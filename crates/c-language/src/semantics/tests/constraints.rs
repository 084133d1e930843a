//! What is refused, and where.

use super::*;

/// Each line is a file, in which `\n` ends a line.
fn disagreements(cases: &str, is_valid: bool) -> Vec<String> {
    let judge = |case: &str| {
        let text = case.replace("\\n", "\n");
        let (ours, theirs) = (check(&text), gcc(&["-fsyntax-only", "-w"], text.as_bytes()));
        let is_placed = |error: &Error| {
            error.kind() == ErrorKind::Parse && error.place().is_some_and(|place| place.line > 0)
        };
        let is_right = theirs.is_ok() == is_valid
            && ours.as_ref().map_or_else(|error| !is_valid && is_placed(error), |()| is_valid);
        (!is_right).then(|| format!("{case}\n  ours: {ours:?}\n  gcc: {theirs:?}"))
    };
    cases.lines().filter_map(judge).collect()
}

#[test]
fn what_gcc_refuses_is_an_error() {
    let faults = disagreements(include_str!("refused.txt"), false);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_gcc_accepts_is_accepted() {
    let faults = disagreements(include_str!("accepted.txt"), true);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_error_has_its_line_and_column() {
    let error =
        check("int f(void) { return 0; }\nint g(const int x) {\n  return 1 + (x = 2);\n}").unwrap_err();
    let place = error.place().unwrap();
    assert_eq!(
        (place.line, place.column, error.message()),
        (3, 15, "`x` is `const`, and cannot be assigned to")
    );
}

#[test]
fn large_types_and_initialisers_meet_a_limit() {
    let chain = |link: &dyn Fn(usize) -> String| {
        (0..200).map(link).fold("typedef int t0;".to_string(), |all, next| all + &next)
    };
    let texts = [
        chain(&|n| format!("typedef t{n} *t{};", n + 1)),
        chain(&|n| format!("typedef struct {{ t{n} a; }} t{};", n + 1)),
        chain(&|n| format!("typedef void (*t{})(t{n}, t{n});", n + 1)),
        "struct {} a[1L << 40] = {[0 ... (1L << 40) - 1] = {}};".into(),
    ];
    for text in texts {
        assert_eq!(check(&text).unwrap_err().kind(), ErrorKind::InputLimit, "{text:.80}");
    }
}

#[test]
fn long_flat_code_needs_no_deep_tree() {
    let commas = "x++, ".repeat(30_000);
    check(&format!("int f(int x) {{ return {commas} x; }}")).unwrap();
    let pointers: String = (0..5000).map(|n| format!("int *const p{} = p{n} + 0;", n + 1)).collect();
    check(&format!("int x, *const p0 = &x; {pointers}")).unwrap();
}

#[test]
fn the_lenient_dialect_minds_only_the_bodies_that_are_asked_for() {
    let text = "const int n = 2; int table[n]; int broken(void) { return 1 +; }
        size_t f(const int x) { bool a[n] = {0}; x = later(x); return x; } long later(char c) { return c; }";
    assert!(check(text).is_err());
    let request = Request { function: "f", dialect: Dialect::Lenient, ..Request::default() };
    let verdicts = read(text, request, |analysis| {
        assert_eq!(global(analysis, "table").kind.size(), Some(8));
        [0, 1, 2].map(|function| analysis.body(FunctionId(function)).is_ok())
    });
    assert_eq!(verdicts.unwrap(), Ok([false, true, true]));
}

#[test]
fn a_fault_within_a_standard_header_is_placed_at_its_include() {
    for before in ["int", "int x =", "int size_t;", "struct _IO_FILE { int a; };", "int f(void) { return"] {
        let end = if before.contains("return") { "}" } else { "" };
        let error = check(&format!("#include <limits.h>\n{before}\n#include <stdio.h>\n{end}")).unwrap_err();
        assert_eq!(error.place().map(|place| (place.line, place.column)), Some((3, 1)), "{error}");
        assert!(error.message().starts_with("in this header, "), "{error}");
    }
}
