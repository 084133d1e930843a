//! Prolog as people write it.

use crate::logic::support::{APPEND, MERGESORT, read, try_read};

#[test]
fn other_spellings_are_the_same_program() {
    for (plain, other) in [
        ("p(a) :- q(X, X).", "'p'('a') :- /* why */ q( Y , Y ) . % done"),
        ("p(f(X, Y)).", "p(f(_, _))."),
        ("p([a|[b|[]]]).", "p([a, b])."),
        ("p(-(-(a, b), *(c, d))).", "p(a - b - c * d)."),
        ("p(^(a, ^(b, c))).", "p(a ^ b ^ c)."),
        ("p(then(a, then(b, c))).", ":- op(700, xfy, then). p(a then b then c)."),
        ("p(:(a, +(b, c))).", "p(a : b + c)."),
        ("p('|'(;(a, b), c)).", "p((a ; b | c))."),
        ("p('|'(a, b)).", ":- op(1100, xfy, '|'). p((a | b))."),
        ("p(f(-(table, a), -(table, a))).", "p(f(table - a, (table - a)))."),
        ("p(done(table)).", ":- op(200, xf, done). p((table done))."),
        ("p(table(-(a))).", ":- op(200, fy, table). p(table - a)."),
        ("p(f(=(-, a), -(-(a)), -(=(a)))).", "p(f(- = a, - - a, - =(a)))."),
        ("p(f(-(-, a), =(-, a), -(-(a)))).", "p(f(('-') - a, '-' = a, '-'(- a)))."),
        ("p(->(=(a, -), -(b))).", "p((a = - -> - b))."),
        ("p(~(-1)).", ":- op(100, fy, ~). p(~ -1)."),
        ("p(+(a, +(b, c))).", ":- module(m, [p/1, op(500, xfy, +)]). p(a + b + c)."),
        ("p(+(+(a, b), c)).", ":- module(m, [p/1, f(op(500, xfy, +))]). p(a + b + c)."),
        ("p(a).", ":- dynamic p/1, q/2. p(a)."),
        ("p(f(-1, -(1), -(2, 1), -(-1))).", "p(f(- 1, - (1), 2 - 1, - - 1))."),
        ("p([97, 98]).", "p(\"ab\")."),
        ("p(97).", "p(0'a)."),
        ("p(#=(X, +(Y, 1))).", ":- use_module(library(clpfd)). p(X #= Y + 1)."),
        ("p('it''s').", "p('it\\'s')."),
    ] {
        let shown = |clauses| {
            let problem = read("p(i)", &format!("{clauses}\nq(X, X)."));
            let outcome = crate::logic::support::prove_within(&problem, &[], 1);
            crate::proving::answers::text(&outcome).replace('_', "")
        };
        assert_eq!(shown(plain), shown(other), "{other}");
    }
}

#[test]
fn untidy_files_are_the_same_problem() {
    for untidy in [
        MERGESORT.replace('\n', "\r\n"),
        format!("\u{feff}{MERGESORT}"),
        MERGESORT.trim_end().replace("    ", "\t"),
        MERGESORT.replace("%query:", "\n% Query:"),
    ] {
        assert_eq!(read("", &untidy).difference(&read("", MERGESORT)), None, "{untidy}");
    }
}

#[test]
fn the_mode_letters_of_other_tools_are_i_and_o() {
    assert_eq!(read("app(g,b,f)", APPEND).query(), "app(i,i,o)");
    assert_eq!(read("app(a,i,o)", APPEND).query(), "app(o,i,o)");
}

#[test]
fn a_given_query_replaces_that_of_the_file() {
    assert_eq!(read("", MERGESORT).query(), "mergesort(i,o)");
    assert_eq!(read("deal(o, i, i).", MERGESORT).query(), "deal(o,i,i)");
}

#[test]
fn two_queries_must_agree_however_they_are_spelt() {
    for other in ["%query: app(o,o,o).", "% query: app(o,o,o).", "%Query : app(o,o,o)"] {
        for lines in [["%query: app(i,i,o).", other], [other, "%query: app(i,i,o)."]] {
            let error = try_read("", &format!("{}\n{APPEND}", lines.join("\n"))).unwrap_err().to_string();
            assert!(error.starts_with("test:2:") && error.contains("differs"), "{error}");
        }
    }
    for harmless in ["% Query: app(i,i,o)", "% Query: it's app", "% Query: below", "%%query: app(o,o,o)."] {
        assert_eq!(read("", &format!("{harmless}\n%query: app(i,i,o).\n{APPEND}")).query(), "app(i,i,o)");
    }
}

#[test]
fn what_systems_read_differently_is_refused() {
    for (declaration, clause, place, cause) in [
        ("", "p('-' - a).", "test:2:3", "two operators"),
        ("", "p('-'-1).", "test:2:3", "two operators"),
        ("", "p(\\+ = - a).", "test:2:3", "two operators"),
        (":- op(200, xf, done).", "p(- done).", "test:2:3", "two operators"),
        (":- op(200, xf, done).", "p(\\+ = done).", "test:2:3", "two operators"),
        (":- op(900, fy, no).", "no :- p(a).", "test:2:1", "two operators"),
        (":- op(1000, xfy, '|').", "p(_) :- fail, true | p(a).", "test:1:1", "above 1000"),
        (":- op(1100, fy, '|').", "p(a).", "test:1:1", "infix"),
        (":- op(200, xfy(x), -).", "p(a - b - c).", "test:1:1", "a kind such as xfy"),
    ] {
        let error = try_read("p(i)", &format!("{declaration}\n{clause}")).unwrap_err().to_string();
        assert!(error.starts_with(place) && error.contains(cause), "{clause}: {error}");
    }
}

#[test]
fn a_bad_query_lists_the_predicates() {
    for query in ["", "app(i,o)", "append(i,i,o)"] {
        let error = try_read(query, APPEND).unwrap_err().to_string();
        assert!(error.contains("the program defines app/3"), "{error}");
    }
    assert!(try_read("app(i,x,o)", APPEND).unwrap_err().to_string().contains("such as p(i,o)"));
}

#[test]
fn an_error_has_its_place() {
    for (clauses, place) in [
        ("p(a).\np(b)", "test:2:5"),
        ("p(a).\np(b c).", "test:2:5"),
        ("p(a).\n  X :- p(a).", "test:2:3"),
        ("p(a). /* open", "test:1:7"),
        ("p(a).\nq --> [a|_].", "test:2:1"),
        ("p(a).\n1 --> q.", "test:2:1"),
        ("p('a).", "test:1:3"),
    ] {
        let error = try_read("p(i)", clauses).unwrap_err().to_string();
        assert!(error.starts_with(place), "{error}");
    }
}

#[test]
fn a_term_past_the_limit_is_refused() {
    let nested = |depth| format!("p({}a{}).", "s(".repeat(depth), ")".repeat(depth));
    read("p(i)", &nested(9000));
    let error = try_read("p(i)", &nested(200_000)).unwrap_err();
    assert_eq!(error.kind(), nestrel::ErrorKind::InputLimit, "{error}");
}
