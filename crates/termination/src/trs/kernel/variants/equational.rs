//! Rewriting modulo equations.
//!
//! Rules terminate modulo equations if they do relative to those equations, read in both directions.
//!
//! Associativity and commutativity allow dependency pairs. Call a term minimal if it does not terminate and its
//! arguments do. The pairs of the axioms, which are weak, lead from a minimal term to one whose whole class is minimal.
//! A step from that class is at the root, and gives a pair of its rule; or it is inside the nest of an associative
//! root `f`, and is a step at the root by an extension `f(l, z) -> f(r, z)`; or it is below the nest, where the terms
//! terminate, so that this cannot go on for ever. Hence a minimal chain has infinitely many pairs of rules or, from
//! some point on, has none and infinitely many extensions. (After Giesl, Kapur, Dependency Pairs for Equational
//! Rewriting, 2001; and Yamada, Sternagel, Thiemann, Kusakari, AC Dependency Pairs Revisited, 2016.)

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use nestrel_proof::term::{Rule, Signature, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt};

use crate::trs::kernel::pairs::dependency::{Marking, NewPairs, require_proper};
use crate::trs::kernel::{Goal, PairProblem, System};
use crate::trs::{ProblemData, Theory};

/// The claim that the rules terminate modulo the theories.
#[derive(Clone, Debug)]
pub struct Equational {
    pub(crate) signature: Arc<Signature>,
    /// Normalized, and not weak.
    pub(crate) rules: Vec<Rule>,
    pub(crate) theories: Arc<BTreeMap<Symbol, Theory>>,
}

/// The goal that the system terminates modulo the problem's equations. These can move a term out of a frozen argument.
pub(super) fn modulo(system: System, problem: &ProblemData) -> Goal {
    if !problem.has_equations() {
        return Goal::Terms(system);
    }
    let is_relative = system.is_relative();
    let System { signature, mut rules, .. } = system;
    // The dependency pairs below are only for strict rules modulo A, C and AC. All else is relative termination.
    if problem.equations.is_empty() && !is_relative {
        return Goal::Equational(Equational {
            signature,
            rules,
            theories: Arc::new(problem.theories.clone()),
        });
    }
    rules.extend(equations(problem));
    Goal::Terms(System::full(signature, rules))
}

/// Weak rules by which two terms rewrite to each other if and only if they are equal in the problem.
pub(crate) fn equations(problem: &ProblemData) -> impl Iterator<Item = Rule> {
    let both_ways = |[first, second]: &[Term; 2]| [weak(first, second), weak(second, first)];
    axioms(&problem.theories).chain(problem.equations.iter().flat_map(both_ways))
}

/// Beside commutativity, one direction of associativity gives the other.
fn axioms(theories: &BTreeMap<Symbol, Theory>) -> impl Iterator<Item = Rule> {
    theories.iter().flat_map(|(&symbol, theory)| {
        let f = |first: &Term, second: &Term| Term::apply(symbol, [first.clone(), second.clone()]);
        let [x, y, z] = &[0, 1, 2].map(|index| Term::variable(Variable(index)));
        let (swap, left, right) = (weak(&f(x, y), &f(y, x)), f(&f(x, y), z), f(x, &f(y, z)));
        match theory {
            Theory::A => vec![weak(&left, &right), weak(&right, &left)],
            Theory::C => vec![swap],
            Theory::Ac => vec![swap, weak(&left, &right)],
        }
    })
}

fn weak(lhs: &Term, rhs: &Term) -> Rule {
    Rule { lhs: lhs.clone(), rhs: rhs.clone(), is_weak: true }.normalized()
}

impl Equational {
    /// The same claim, with the axioms as weak rules.
    pub(crate) fn relative(&self) -> System {
        System::full(
            self.signature.clone(),
            self.rules.iter().cloned().chain(axioms(&self.theories)).collect(),
        )
    }

    /// Those of the rules, and those of their extensions.
    pub(super) fn dependency_pairs(&self, effort: &Effort) -> Result<[PairProblem; 2], Halt> {
        let system = self.relative();
        // As for plain dependency pairs, each new call must be spelled out by a right side.
        require_proper(&system)?;
        let marking = Marking::new(&self.signature, &self.rules, effort)?;
        let (mut calls, mut extensions) = (NewPairs::default(), NewPairs::default());
        for rule in &system.rules {
            effort.spend(rule.size())?;
            let known: HashSet<_> = rule.lhs.subterms().skip(1).collect();
            let made = rule.rhs.subterms().filter(|call| !known.contains(call));
            for pair in made.filter_map(marking.pairs_from(&rule.lhs, rule.is_weak)) {
                calls.add(&pair, effort)?;
                // The pairs of the axioms lead through a class in both sorts of chain.
                if rule.is_weak {
                    extensions.add(&pair, effort)?;
                }
            }
        }
        for extension in self.rules.iter().flat_map(|rule| self.extensions(rule)) {
            extensions
                .add(&extension.map_sides(|side| marking.mark(side).expect("its root is defined")), effort)?;
        }
        let rules: Arc<[Rule]> = system.rules.into();
        Ok([calls, extensions].map(|pairs| PairProblem {
            signature: marking.signature.clone(),
            pairs: pairs.finish(),
            rules: rules.clone(),
            normal_forms: Arc::default(),
            frozen: Arc::default(),
            is_innermost: false,
            is_minimal: true,
        }))
    }

    pub(crate) fn extensions(&self, rule: &Rule) -> Vec<Rule> {
        let Some((&root, theory)) = rule.lhs.symbol().and_then(|root| self.theories.get_key_value(&root))
        else {
            return Vec::new();
        };
        let [first, last] = [0, 1].map(|offset| Term::variable(Variable(rule.variable_bound() + offset)));
        let after = |rule: &Rule| rule.map_sides(|side| Term::apply(root, [side.clone(), last.clone()]));
        let before = rule.map_sides(|side| Term::apply(root, [first.clone(), side.clone()]));
        // A redex may be a part of a nest of its associative root. Commutativity brings the rest of the nest to the
        // right.
        match theory {
            Theory::A => vec![after(rule), after(&before), before],
            Theory::C => Vec::new(),
            Theory::Ac => vec![after(rule)],
        }
    }
}
