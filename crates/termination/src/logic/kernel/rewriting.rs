//! From the calls of a well-moded program to dependency pairs.
//!
//! A clause `h :- b1, ..., bn` becomes the rules `h(in) -> u1(b1(in), x)`, `u1(b1.out(out), x) -> u2(b2(in), y)` and so
//! on up to `h.out(out)`, where `x` and `y` are the bound variables that are still needed. If a ground atom follows from
//! the program, its call rewrites to its answer by innermost steps. The same construction from a head to a call in its
//! body gives pairs, and an infinite sequence of calls gives an innermost chain. (Ohlebusch, Termination of Logic
//! Programs: Transformational Methods Revisited, 2001.)

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nestrel_proof::term::{Rule, Signature, Symbol, Term};
use nestrel_proof::{Effort, Halt, require, require_room};

use super::calls::{Atom, Calls, ModedProgram};
use crate::trs::kernel::PairProblem;

const CALL: &str = "";
const ANSWER: &str = ".out";
const MARKED: &str = "#";

struct Translation<'a> {
    program: &'a ModedProgram,
    signature: Signature,
    /// By predicate and suffix.
    roots: BTreeMap<(usize, &'static str), Symbol>,
    links: usize,
    size: usize,
    effort: &'a Effort<'a>,
}

pub(super) fn translate(goal: &Calls, effort: &Effort) -> Result<PairProblem, Halt> {
    let program = &*goal.program;
    effort.spend(program.signature.len())?;
    let signature = program.signature.clone();
    let mut translation =
        Translation { program, signature, roots: BTreeMap::new(), links: 0, size: 0, effort };
    let (mut pairs, mut rules) = (Vec::new(), Vec::new());
    for &call in &goal.calls {
        let (head, before, callee) = program.parts(call);
        let (from, to) = (translation.term(head, MARKED), translation.term(callee, MARKED));
        translation.chain(from, before, to, MARKED, &mut pairs)?;
    }
    // Only the atoms before a call are solved between two pairs, so only their predicates need rules.
    for clause in goal.helpers().into_iter().flat_map(|helper| program.definition(helper)) {
        let (from, to) = (translation.term(&clause.head, CALL), translation.term(&clause.head, ANSWER));
        translation.chain(from, &clause.body, to, CALL, &mut rules)?;
    }
    Ok(PairProblem {
        signature: Arc::new(translation.signature),
        pairs,
        normal_forms: rules.iter().map(|rule| rule.lhs.clone()).collect(),
        rules: rules.into(),
        frozen: Arc::default(),
        is_innermost: true,
        // An atom that succeeds may have an infinite derivation too.
        is_minimal: false,
    })
}

impl Translation<'_> {
    fn term(&mut self, atom: &Atom, suffix: &'static str) -> Term {
        let arguments = if suffix == ANSWER { &atom.outputs } else { &atom.inputs };
        let root = self.roots.entry((atom.predicate, suffix)).or_insert_with(|| {
            let name = self.program.predicates[atom.predicate].name(&self.program.signature) + suffix;
            self.signature.add(&name, arguments.len())
        });
        Term::apply(*root, arguments.iter().cloned())
    }

    /// Adds rules that lead from one term to another by solving the atoms.
    fn chain(
        &mut self,
        mut from: Term,
        atoms: &[Atom],
        to: Term,
        suffix: &str,
        rules: &mut Vec<Rule>,
    ) -> Result<(), Halt> {
        let mut last_uses = BTreeMap::new();
        for (index, atom) in atoms.iter().enumerate() {
            last_uses
                .extend(atom.inputs.iter().flat_map(Term::variables).map(|variable| (variable, 2 * index)));
            let outputs = atom.outputs.iter().flat_map(Term::variables);
            last_uses.extend(outputs.map(|variable| (variable, 2 * index + 1)));
        }
        last_uses.extend(to.variables().map(|variable| (variable, usize::MAX)));
        for (index, atom) in atoms.iter().enumerate() {
            // Each bound variable that is used later is carried along.
            let is_needed = |variable: &_| last_uses.get(variable).is_some_and(|&last| last > 2 * index);
            let kept: BTreeSet<_> = from.variables().filter(is_needed).collect();
            self.links += 1;
            let link = self.signature.add(&format!("u${}{suffix}", self.links), 1 + kept.len());
            let [waiting, resumed] = [CALL, ANSWER].map(|suffix| {
                Term::apply(
                    link,
                    [self.term(atom, suffix)].into_iter().chain(kept.iter().copied().map(Term::variable)),
                )
            });
            rules.push(self.rule(std::mem::replace(&mut from, resumed), waiting)?);
        }
        rules.push(self.rule(from, to)?);
        Ok(())
    }

    fn rule(&mut self, lhs: Term, rhs: Term) -> Result<Rule, Halt> {
        let rule = Rule { lhs, rhs, is_weak: false };
        self.effort.spend(3 * rule.size() + rule.variable_bound() as usize / 8)?;
        self.size += rule.size();
        let is_small = self.size <= Term::MAX_SIZE && rule.sides().into_iter().all(Term::is_within_limits);
        require_room!(is_small, "the rewrite system is too large");
        // Tests have no rules, so none may be what binds a variable.
        let bound: BTreeSet<_> = rule.lhs.variables().collect();
        require!(
            rule.rhs.variables().all(|variable| bound.contains(&variable)),
            "only a test binds a variable"
        );
        Ok(rule.normalized())
    }
}
