//! The items of logic programs.

use super::*;
use crate::format::prolog;

fn outcome(query: &str, clauses: &str, only: &[&str]) -> Outcome {
    let problem = prolog::read_problem(clauses.as_bytes(), "test", Some(query), &Context::new()).unwrap();
    problem.prove(&options(only), &Context::new()).unwrap()
}

fn size(norm: &[Item], term: &Term) -> f64 {
    let arguments: Vec<_> = term.arguments.iter().map(|argument| size(norm, argument)).collect();
    norm.iter().find(|item| item.at == term.name).map_or(0.0, |item| call(item, &arguments)[0])
}

/// The terms of the last item at the atom's predicate, at the sizes of its arguments.
fn at(outcome: &Outcome, kind: Kind, atom: &str) -> Vec<f64> {
    let (atom, items, mut norm) = (parse(atom), found(outcome, kind), found(outcome, Kind::Interpretation));
    let item = items
        .iter()
        .rfind(|item| item.at.starts_with(&format!("{}[", atom.name)))
        .unwrap_or_else(|| panic!("{}", text(outcome)));
    norm.retain(|part| part.goal == item.goal);
    call(item, &Vec::from_iter(atom.arguments.iter().map(|argument| size(&norm, argument))))
}

#[test]
fn the_rank_falls_along_a_derivation_given_the_relations() {
    let clauses = "less(0, s(X)). less(s(X), s(Y)) :- less(X, Y).  down(Z, X) :- less(Y, X), down(Z, Y).";
    let outcome = outcome("down(o,i)", clauses, &["modes-plain", "norms"]);
    let ranks = ["down(0,s(s(s(0))))", "down(s(0),s(0))", "down(s(s(0)),0)"]
        .map(|atom| at(&outcome, Kind::RankingFunction, atom)[0]);
    assert!(ranks[0] > ranks[1] && ranks[1] > ranks[2] && ranks[2] >= 0.0, "{ranks:?}");
    assert!(!at(&outcome, Kind::Lemma, "less(s(0),s(s(s(0))))").contains(&0.0));
    assert!(at(&outcome, Kind::Lemma, "less(s(0),s(0))").contains(&0.0));
}

#[test]
fn a_norm_has_the_filtered_arguments_too() {
    let clauses = "len(nil). len(c(H, T)) :- len(T).  go(T) :- len(c(X, T)).";
    let outcome = outcome("go(i)", clauses, &["modes-voids", "modes-elements", "norms"]);
    assert!(text(&outcome).contains("argument 1 of c/2"), "{}", text(&outcome));
    let rank = |atom| at(&outcome, Kind::RankingFunction, atom)[0];
    assert!(rank("len(c(a,c(a,nil)))") > rank("len(c(c(a,c(a,nil)),nil))"));
}

#[test]
fn a_rank_that_leaves_a_cycle_is_no_ranking_function() {
    let clauses = "p(s(X), Y) :- p(X, s(s(Y))).  p(X, s(Y)) :- p(X, Y), q. q.  p(s(X), Y) :- p(X, d(Y, Y)).";
    let outcome = outcome("p(i,i)", clauses, &["modes-plain", "norms-size"]);
    let (rankings, others) = (found(&outcome, Kind::RankingFunction), found(&outcome, Kind::Interpretation));
    let [last] = &rankings[..] else { panic!("{}", text(&outcome)) };
    assert!(others.iter().any(|item| item.at == last.at && item.goal < last.goal));
}

#[test]
fn the_counterexample_is_the_query() {
    let outcome = outcome("p(i,o)", "p(a, b). p(s(b), f(Y)) :- p(s(b), Y).", &[]);
    let [item] = &found(&outcome, Kind::Counterexample)[..] else { panic!("{}", text(&outcome)) };
    assert_eq!(
        (&*item.at, item.parameters.len(), &item.terms[0], item.terms[1].head),
        ("p", 2, &parse("s(b)"), Head::Variable)
    );
}

#[test]
fn maybe_names_what_kept_techniques_away() {
    let outcome = outcome("p", "p :- q.", &["modes-plain", "loops"]);
    assert_eq!(outcome.verdict(), Verdict::Maybe);
    assert!(text(&outcome).contains("q/0, which has no clauses"), "{}", text(&outcome));
}
