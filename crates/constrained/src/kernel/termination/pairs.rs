//! From rules to transitions: their dependency pairs, on the values that arguments end up with. (Kop, Termination of
//! LCTRSs, 2013.)
//!
//! A nested call may give any value that its summary allows. A variable outside the guard may hold one, and unless calls have one result each,
//! its copies may end up different.

use std::sync::Arc;

use nestrel_proof::{Effort, Halt, require, require_room};

use super::summaries::{self, Summaries, positive_weights};
use super::{Transitions, division, ends, inlining};
use crate::kernel::coverage::{functions, parameters};
use crate::kernel::induction::solved;
use crate::kernel::simplification::{MAX_FOOTPRINT, Positions, Purpose, Simplified, Simplify, footprint};
use crate::problem::ProblemData;
use crate::system::{Rule, System, distinct_name};
use crate::terms::{Expr, Head, Sort, Symbol};

/// What is known of a symbol's arguments and result, given as one list.
type Known<'a> = &'a dyn Fn(Symbol, &[Expr]) -> Option<Expr>;

/// The transitions for a proof. Every infinite rewrite sequence, from the entry point if there is one, gives an infinite
/// sequence of them.
pub fn of(
    problem: &ProblemData,
    entry: Option<Symbol>,
    simplify: &dyn Simplify,
    effort: &Effort,
) -> Result<(Transitions, Positions), Halt> {
    summarised(problem, entry, &Summaries::new(), simplify, effort)
}

/// The rules that the entry point reaches, on values, and whether they are a transition system.
fn on_values(problem: &ProblemData, entry: Option<Symbol>) -> Result<(System, bool), Halt> {
    let system = entry.map_or_else(|| problem.system(), |entry| problem.system().restricted([entry]));
    // Arguments are taken as their values, which a pattern that tells `1 + 1` from `2` would not respect.
    require!(!system.all_rules().any(Rule::has_operator_on_left), "a left side has an operator");
    let has_nested_calls = system.all_rules().any(|rule| rule.rhs.arguments().iter().any(Expr::has_call));
    let is_transition_system = entry.is_some() && !has_nested_calls;
    let rules = system.all_rules().map(|rule| division::overapproximated(rule, is_transition_system));
    Ok((System::new(system.signature.clone(), &rules.collect::<Result<Vec<_>, _>>()?), is_transition_system))
}

/// For each rule of a symbol of which something is known, facts from which that must follow. It is for innermost runs.
pub(crate) fn obligations(
    problem: &ProblemData,
    known: Known,
    effort: &Effort,
) -> Result<Vec<(Vec<Expr>, Expr)>, Halt> {
    let mut obligations = Vec::new();
    for rule in on_values(problem, None)?.0.all_rules() {
        effort.spend(20 * rule.size())?;
        let is_shared = vec![true; rule.sorts.len()];
        let mut abstraction = Abstraction::new(rule, &is_shared, known);
        let terms = [abstraction.side(&rule.lhs).arguments(), &[abstraction.argument(&rule.rhs)]].concat();
        let facts = rule.guard.conjuncts().into_iter().chain(abstraction.all_facts()).collect();
        obligations.extend(
            known(rule.lhs.as_call().expect("a left side is a call"), &terms).map(|wanted| (facts, wanted)),
        );
    }
    Ok(obligations)
}

/// The same as [`of`], with summaries that have been [checked](summaries::check).
pub(crate) fn summarised(
    problem: &ProblemData,
    entry: Option<Symbol>,
    summaries: &Summaries,
    simplify: &dyn Simplify,
    effort: &Effort,
) -> Result<(Transitions, Positions), Halt> {
    let (system, is_transition_system) = on_values(problem, entry)?;
    let known = |symbol, terms: &[Expr]| summaries::instance(summaries, symbol, terms);
    // Toyama's counterexample: copies of a variable are equal only if it holds a value, or a term with one result.
    // In an innermost sequence it holds a normal form.
    let mut copies_agree = is_transition_system || problem.is_innermost;
    if !copies_agree {
        let all: Vec<_> = (0..system.rules.len()).collect();
        copies_agree = !functions(&solved(&system, effort)?, &all, effort)?.contains(&false);
    }
    // If no rule gives a theory sort, only calculations rewrite a term of one.
    let is_pure = |sort: &Sort| {
        sort.is_theory()
            && (0..system.rules.len()).all(|symbol| {
                system.rules[symbol].is_empty() || !system.signature.symbols[symbol].result.is_theory()
            })
    };
    let mut pairs = Pairs::default();
    for rule in system.all_rules() {
        effort.spend(rule.sorts.len() * system.rules.len() / 16)?;
        let is_logical = rule.logical_variables().into_iter().zip(&rule.sorts);
        let is_shared: Vec<_> =
            is_logical.map(|(is_logical, sort)| copies_agree || is_logical || is_pure(sort)).collect();
        for (label, call) in labelled_calls(rule) {
            effort.spend(20 * rule.size())?;
            let mut abstraction = Abstraction::new(rule, &is_shared, &known);
            let [lhs, rhs] = [&rule.lhs, call].map(|side| abstraction.side(side));
            if !summaries.is_empty() {
                abstraction.rule.guard =
                    Expr::all([rule.guard.clone()].into_iter().chain(abstraction.all_facts()));
                require_room!(abstraction.rule.guard.is_within_limits(), "a summary is too large");
            }
            pairs.add(&Rule { lhs, rhs, label, ..abstraction.rule }, &system)?;
        }
    }
    finished(&system, &pairs.rules, entry, simplify, effort)
}

/// The transitions for a disproof. Each sequence of them gives a rewrite sequence that is at least as long. A location
/// may have fewer arguments than its symbol.
pub fn exact(
    problem: &ProblemData,
    simplify: &dyn Simplify,
    effort: &Effort,
) -> Result<(Transitions, Positions), Halt> {
    let (system, mut pairs) = (problem.system(), Pairs::default());
    // A pair is a real step from values to values only if its rule matches values and its call waits for no other.
    for rule in system.all_rules().filter(|rule| rule.is_plain()) {
        // Certificates of full rewriting name the transitions that there are without inlining.
        let is_usable = |call: &Expr| problem.is_innermost || !call.arguments().iter().any(Expr::has_call);
        for (label, call) in labelled_calls(rule).filter(|(_, call)| is_usable(call)) {
            effort.spend(20 * rule.size())?;
            for pair in
                inlining::flattened(Rule { rhs: call.clone(), label, ..rule.clone() }, &system, effort)?
            {
                pairs.add(&division::underapproximated(pair, problem.entry_point.is_some())?, &system)?;
            }
        }
    }
    finished(&system, &pairs.rules, problem.entry_point, simplify, effort)
}

/// Dependency pairs as transitions. Each call of a rule gets a copy of its guard, so they can outgrow the problem.
#[derive(Default)]
struct Pairs {
    rules: Vec<Rule>,
    footprint: usize,
}

impl Pairs {
    fn add(&mut self, pair: &Rule, system: &System) -> Result<(), Halt> {
        let rule = transition(pair, system);
        self.footprint += footprint(&rule);
        require_room!(self.footprint <= MAX_FOOTPRINT, "the dependency pairs are too large");
        self.rules.push(rule);
        Ok(())
    }
}

fn finished(
    system: &System,
    rules: &[Rule],
    entry: Option<Symbol>,
    simplify: &dyn Simplify,
    effort: &Effort,
) -> Result<(Transitions, Positions), Halt> {
    let Simplified { system, positions } = simplify.simplified(
        &System::new(system.signature.clone(), rules),
        entry.as_slice(),
        Purpose::Termination,
        effort,
    )?;
    // No infinite sequence enters a location that nothing leaves.
    let rules: Vec<_> =
        system.all_rules().filter(|rule| !system.rules[ends(rule)[1]].is_empty()).cloned().collect();
    let context = entry.map(|entry| (entry, rules.clone().into()));
    Ok((Transitions { signature: system.signature, context, rules }, positions))
}

/// The same pair with its patterns in the guard.
fn transition(pair: &Rule, system: &System) -> Rule {
    let (signature, [from, _]) = (&system.signature, ends(pair));
    let (arguments, mut names) = (parameters(signature, from), system.parameters(from));
    let (conditions, images) = pair.applied_to(&arguments, signature, |index, sort| {
        names.push(distinct_name(&pair.names[index], &names));
        Expr::variable(names.len() - 1, sort.clone())
    });
    Rule::new(
        [&signature.apply(from, arguments), &pair.rhs.substitute(&images), &Expr::all(conditions)],
        &names,
    )
    .labelled(pair.label.clone())
}

/// The calls of the right side, each with the label of its pair: the rule's, and for all but the first their number.
fn labelled_calls(rule: &Rule) -> impl Iterator<Item = (Arc<str>, &Expr)> {
    let label =
        |number| if number == 1 { rule.label.clone() } else { format!("{}/{number}", rule.label).into() };
    rule.rhs.calls().zip(1..).map(move |((_, call), number): (_, usize)| (label(number), call))
}

/// Replaces each nested call, and each copy of a variable that may end up different, by a new variable.
struct Abstraction<'a> {
    /// It gains the new variables.
    rule: Rule,
    /// For each variable, whether all its copies end up the same.
    is_shared: &'a [bool],
    is_used: Vec<bool>,
    known: Known<'a>,
    /// What is known of the new variables.
    facts: Vec<Expr>,
}

impl<'a> Abstraction<'a> {
    fn new(rule: &Rule, is_shared: &'a [bool], known: Known<'a>) -> Self {
        Self { rule: rule.clone(), is_shared, is_used: Vec::new(), known, facts: Vec::new() }
    }

    fn all_facts(&self) -> Vec<Expr> {
        self.facts.iter().cloned().chain(positive_weights(&self.rule.variables())).collect()
    }

    fn side(&mut self, side: &Expr) -> Expr {
        self.is_used = vec![false; self.is_shared.len()];
        Expr::new(
            side.head().clone(),
            side.arguments().iter().map(|argument| self.argument(argument)).collect(),
            side.sort().clone(),
        )
    }

    fn argument(&mut self, term: &Expr) -> Expr {
        match *term.head() {
            Head::Variable(variable)
                if self.is_shared[variable] || !std::mem::replace(&mut self.is_used[variable], true) =>
            {
                term.clone()
            }
            Head::Variable(_) | Head::Call(_) => {
                self.rule.names.push(distinct_name("any", &self.rule.names));
                self.rule.sorts.push(term.sort().clone());
                let result = Expr::variable(self.rule.sorts.len() - 1, term.sort().clone());
                let with_result = |arguments: &[Expr]| [arguments, std::slice::from_ref(&result)].concat();
                if let Some(symbol) = term
                    .as_call()
                    .filter(|&symbol| (self.known)(symbol, &with_result(term.arguments())).is_some())
                {
                    let arguments =
                        Vec::from_iter(term.arguments().iter().map(|argument| self.argument(argument)));
                    self.facts.extend((self.known)(symbol, &with_result(&arguments)));
                }
                result
            }
            _ => Expr::new(
                term.head().clone(),
                term.arguments().iter().map(|argument| self.argument(argument)).collect(),
                term.sort().clone(),
            ),
        }
    }
}
